/* Copies objects and their properties into the context, where they count against its limit. */
#include "levels/objects.h"

#include "json/writer.h"

/* This leaves room for the map's document within the default limit on a request's nesting. */
enum { MAX_PROPERTY_DEPTH = 16 };

buffer *objects_start_properties(level_reader *reader)
{
    buffer *out = &reader->properties;
    out->length = 0;
    out->limit = reader->limits->request_bytes;
    put_object(out, NULL);
    return out;
}

bool objects_check_depth(level_reader *reader, size_t depth)
{
    return depth < MAX_PROPERTY_DEPTH ||
           reader_fail(reader, ERROR_INVALID, "a property is nested more than %d deep",
                       MAX_PROPERTY_DEPTH);
}

static void put_children(level_reader *reader, const level_value *json, size_t depth)
{
    buffer *out = &reader->properties;
    bool is_list = json->kind == VALUE_LIST;
    buffer_append_text(out, is_list ? "[" : "{");
    for (uint32_t i = 0; i < json->count && objects_check_depth(reader, depth); i++) {
        const level_value *child = &json->items[i];
        if (is_list) {
            objects_put_json(reader, child, depth + 1);
        } else if (level_value_member(json, child->key) == child) {
            put_key(out, child->key);
            objects_put_json(reader, child, depth + 1);
        }
    }
    put_closing(out, is_list ? ']' : '}');
}

void objects_put_json(level_reader *reader, const level_value *json, size_t depth)
{
    buffer *out = &reader->properties;
    switch (json ? json->kind : VALUE_NULL) {
    case VALUE_FLAG:
        put_flag(out, NULL, json->flag);
        break;
    case VALUE_NUMBER:
        put_number(out, NULL, json->number);
        break;
    case VALUE_TEXT:
        put_bare_string(out, json->text, json->count);
        break;
    case VALUE_LIST:
    case VALUE_OBJECT:
        put_children(reader, json, depth);
        break;
    default:
        put_null(out, NULL);
    }
}

static level_text borrow(const char *text)
{
    return (level_text){text, text ? strlen(text) : 0};
}

static level_text keep(level_reader *reader, level_text text)
{
    if (text.length == 0 || !reader_spend(reader, text.length / 16)) {
        return (level_text){0};
    }
    return (level_text){reader_copy(reader, text.text, text.length), text.length};
}

static level_text keep_properties(level_reader *reader)
{
    buffer *out = &reader->properties;
    bool is_empty = out->length == strlen("{");
    put_object_end(out);
    put_finish(out);
    if (out->state == BUFFER_OVER_LIMIT) {
        reader_fail(reader, ERROR_TOO_LARGE,
                    "the properties need more than the %zu bytes that a request may use",
                    out->limit);
    } else if (out->state != BUFFER_OK) {
        reader_run_out_of_memory(reader);
    }
    return keep(reader, (level_text){out->data, is_empty ? 0 : out->length});
}

/* The objects have a limit on edges of their own, since a solid one is counted as a wall too. */
static const sl_shape *keep_shape(level_reader *reader, const object_draft *draft)
{
    sl_shape shape;
    if (!editor_shape_place(reader, &draft->drawn, draft->placement, &shape) ||
        shape.kind == SL_POINT) {
        return NULL;
    }
    reader->object_edge_count += shape.outline ? shape.outline->point_count : 1;
    if (reader->object_edge_count > reader->limits->map_edges) {
        reader_fail(reader, ERROR_TOO_LARGE,
                    "the objects have at least %zu edges, but the limit for a map is %zu",
                    reader->object_edge_count, reader->limits->map_edges);
    }
    sl_shape *kept = reader_allocate(reader, 1, sizeof *kept);
    if (kept) {
        *kept = shape;
    }
    return kept;
}

bool objects_add(level_reader *reader, const object_draft *draft)
{
    map_object object = {
        .id = draft->id,
        .name = keep(reader, borrow(draft->name)),
        .class_name = keep(reader, borrow(draft->class_name)),
        .layer = borrow(draft->layer),
        .level = borrow(draft->level),
        .position = draft->position,
        .angle = draft->angle,
        .wall_count = reader->walls.count - draft->first_wall,
    };
    object.properties = keep_properties(reader);
    object.shape = editor_check_reach(reader, object.position) ? keep_shape(reader, draft) : NULL;
    if (object.id.kind == SL_ID_TEXT) {
        object.id.text = reader_copy(reader, object.id.text, object.id.length);
    }
    if (object.wall_count > 0) {
        object.walls = reader_allocate(reader, object.wall_count, sizeof *object.walls);
    }
    for (size_t i = 0; object.walls && i < object.wall_count; i++) {
        object.walls[i] = sl_id_number(draft->first_wall + i);
    }
    return reader_spend(reader, 1 + (object.layer.length + object.level.length) / 16) &&
           READER_PUSH(reader, &reader->objects, object);
}

void objects_name_walls(level_reader *reader)
{
    for (size_t i = 0; i < reader->objects.count; i++) {
        const map_object *object = &reader->objects.items[i];
        for (sl_id *id = object->walls; id && id < object->walls + object->wall_count; id++) {
            sl_id named = reader->walls.items[id->number].id;
            *id = named.kind == SL_ID_NONE ? *id : named;
        }
    }
}
