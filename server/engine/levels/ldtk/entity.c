/* Reads an LDtk entity's box and fields. */
#include "levels/ldtk/entity.h"

#include <stdio.h>
#include <strings.h>

#include "levels/objects.h"
#include "levels/walls.h"
#include "json/writer.h"

enum { CHANNEL_LIST_SIZE = 64 };

/* A field called "blocks" may be an array of enum values, which the rules take as one text. */
static const char *join_channels(node field, char room[CHANNEL_LIST_SIZE])
{
    size_t length = 0;
    node_cursor items = node_items(field, "__value", NULL);
    for (node item; length < CHANNEL_LIST_SIZE && node_next(&items, &item);) {
        char number[NUMBER_TEXT_SIZE];
        length += (size_t)snprintf(room + length, CHANNEL_LIST_SIZE - length, "%s,",
                                   node_scalar(item.json, number));
    }
    return length > 0 ? room : "";
}

/* Applies the rules to an entity. Returns its field called "name" or "id", or else "". */
static const char *judge_entity(solid_rules *rules, node entity, verdict *judged)
{
    const char *name = "";
    rules_judge_class(rules, node_text(entity, "__identifier", ""), judged);
    node_cursor fields = node_items(entity, "fieldInstances", NULL);
    for (node field; node_next(&fields, &field);) {
        const char *key = node_text(field, "__identifier", "");
        node value = node_child(field, "__value");
        char number[NUMBER_TEXT_SIZE];
        char channels[CHANNEL_LIST_SIZE];
        bool lists_channels = node_is_list(value) && strcasecmp(key, "blocks") == 0;
        rules_judge_property(rules, key,
                             lists_channels ? join_channels(field, channels)
                                            : node_scalar(value.json, number),
                             judged);
        if ((strcasecmp(key, "name") == 0 || strcasecmp(key, "id") == 0) &&
            *node_text(field, "__value", "")) {
            name = node_text(field, "__value", "");
        }
    }
    return name;
}

/* A point becomes the centre of its cell in the map, and a reference becomes the entity's id. */
static void put_item(const placed_layer *placed, node value)
{
    level_reader *reader = placed->reader;
    if (node_exists(node_child(value, "cx"))) {
        sl_vec cell = node_vector(reader, value, "cx", "cy", (sl_vec){0, 0});
        put_vector(&reader->properties, NULL,
                   (sl_vec){placed->corner.x + (cell.x + 0.5) * placed->cell,
                            placed->corner.y + (cell.y + 0.5) * placed->cell});
    } else {
        node target = node_child(value, "entityIid");
        objects_put_json(reader, node_exists(target) ? target.json : value.json, 1);
    }
}

static void put_fields(const placed_layer *placed, node entity)
{
    buffer *out = objects_start_properties(placed->reader);
    node_cursor fields = node_items(entity, "fieldInstances", NULL);
    for (node field; node_next(&fields, &field);) {
        put_key(out, node_text(field, "__identifier", ""));
        node value = node_child(field, "__value");
        if (!node_is_list(value)) {
            put_item(placed, value);
            continue;
        }
        put_list(out, NULL);
        node_cursor items = node_items(field, "__value", NULL);
        for (node item; node_next(&items, &item);) {
            put_item(placed, item);
        }
        put_list_end(out);
    }
}

/* An entity's position is that of its pivot. */
static bool place_entity(const placed_layer *placed, node entity, object_draft *draft)
{
    level_reader *reader = placed->reader;
    sl_vec size = node_vector(reader, entity, "width", "height", (sl_vec){0, 0});
    sl_vec at = node_pair(reader, entity, "px");
    sl_vec pivot = node_pair(reader, entity, "__pivot");
    draft->position = (sl_vec){placed->corner.x + at.x, placed->corner.y + at.y};
    draft->drawn = (editor_shape){.kind = EDITOR_RECTANGLE, .size = size};
    draft->placement = transform_shift(
        (sl_vec){draft->position.x - pivot.x * size.x, draft->position.y - pivot.y * size.y});
    return !reader->failed;
}

static bool add_wall(placed_layer *placed, const object_draft *draft, const verdict *judged,
                     rule_set taken)
{
    level_reader *reader = placed->reader;
    placed->rules->used |= taken;
    survey_item(&placed->survey, &placed->judged, judged, taken);
    return editor_shape_add(reader, &draft->drawn, draft->placement,
                            rules_options(placed->rules, &placed->judged, judged, taken)) &&
           walls_name(reader, draft->first_wall, reader->place.object);
}

void ldtk_add_entity(void *state, node entity)
{
    placed_layer *placed = state;
    level_reader *reader = placed->reader;
    verdict judged = {0};
    const char *name = judge_entity(placed->rules, entity, &judged);
    const char *iid = node_text(entity, "iid", "");
    object_draft draft = {
        .id = *iid ? sl_id_text(iid, strlen(iid)) : (sl_id){0},
        .name = name,
        .class_name = judged.class_name,
        .layer = reader->place.layer,
        .level = placed->layer->level_name,
        .first_wall = reader->walls.count,
    };
    reader->place.object = *name ? name : iid;
    rule_set taken = rules_for_item(placed->rules, &placed->judged, &judged);
    bool is_placed = place_entity(placed, entity, &draft);
    /* A fault fails the read only if it changes the walls. */
    if (!taken || (is_placed && add_wall(placed, &draft, &judged, taken))) {
        put_fields(placed, entity);
        objects_add(reader, &draft);
        reader_forgive(reader, "the entity is left out of the map's objects");
    }
    reader->place.object = NULL;
}
