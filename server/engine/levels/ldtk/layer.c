/* Reads LDtk's IntGrid, tile and entity layers. */
#include "levels/ldtk/layer.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "levels/cells.h"
#include "levels/editor_shape.h"
#include "levels/walls.h"

typedef struct placed_layer {
    level_reader *reader;
    solid_rules *rules;
    const ldtk_layer *layer;
    sl_vec corner;
    double cell;
    rule_set taken;
    cell_layer cells; /* set by find_cells */
} placed_layer;

static bool is_coordinate(node item)
{
    return item.json->kind == VALUE_NUMBER && fabs(item.json->number) <= SL_MAX_MAGNITUDE;
}

/* Reads a pair that is written as a list, such as "px": [8, 16]. */
static sl_vec read_pair(level_reader *reader, node parent, const char *name)
{
    node_cursor items = node_items(parent, name, NULL);
    node x;
    node y;
    if (node_next(&items, &x) && node_next(&items, &y) && is_coordinate(x) && is_coordinate(y)) {
        return (sl_vec){x.json->number, y.json->number};
    }
    reader_fail(reader, ERROR_INVALID, "%s must be a list of two numbers", name);
    return (sl_vec){0, 0};
}

static const char *name_of_value(const placed_layer *placed, uint32_t value)
{
    node_cursor values = node_items(placed->layer->definition, "intGridValues", NULL);
    for (node item; reader_spend(placed->reader, 1) && node_next(&values, &item);) {
        if (node_number(placed->reader, item, "value", 0) == value) {
            return node_text(item, "identifier", NULL);
        }
    }
    return NULL;
}

/* Lists the layer's IntGrid values in the form "1: dirt", and returns how many there are. */
static size_t list_values(const placed_layer *placed, name_list *names)
{
    size_t count = 0;
    node_cursor values = node_items(placed->layer->definition, "intGridValues", NULL);
    for (node item; reader_spend(placed->reader, 10) && node_next(&values, &item); count++) {
        const char *name = node_text(item, "identifier", "");
        char text[2 * sizeof(excerpt)];
        (void)snprintf(text, sizeof text, "%u%s%s", node_whole(placed->reader, item, "value", 0),
                       *name ? ": " : "", excerpt_of(name).text);
        name_list_add(names, text);
    }
    return count;
}

/* Warns when several values are all taken as solid, since some may be ladders or water. */
static void warn_of_values(const placed_layer *placed)
{
    level_reader *reader = placed->reader;
    name_list values = {0};
    if (placed->rules->conventional && list_values(placed, &values) > 1) {
        reader_place place = reader->place;
        reader->place = (reader_place){.layer = place.layer};
        reader_warn(reader, "all of the values %s are taken as solid; choose with value:N",
                    values.text);
        reader->place = place;
    }
}

static bool find_cells(placed_layer *placed)
{
    sl_vec cell = {placed->cell, placed->cell};
    return cells_find_layer(placed->reader, cell, placed->corner, &placed->cells);
}

/* Reads the cells of an IntGrid layer. Returns NULL if the read has failed. */
static const uint32_t *read_values(const placed_layer *placed, uint64_t count)
{
    level_reader *reader = placed->reader;
    level_text text = document_unread_list(reader, placed->layer->source, "intGridCsv");
    if (text.length == 0) {
        reader_fail(reader, ERROR_INVALID,
                    "there is no intGridCsv list; save the project with LDtk 0.8 or later");
        return NULL;
    }
    /* Each value takes at least a byte of the text, so this is enough whatever size is claimed. */
    uint32_t *values =
        reader_allocate(reader, count < text.length ? count : text.length, sizeof *values);
    return values && document_read_numbers(reader, text, values, count) ? values : NULL;
}

static bool add_int_grid(placed_layer *placed)
{
    level_reader *reader = placed->reader;
    list_values(placed, &placed->rules->values);
    if (!rules_want_cells(placed->rules, placed->taken)) {
        return true;
    }
    warn_of_values(placed);
    uint64_t columns = node_whole(reader, placed->layer->source, "__cWid", 0);
    uint64_t count = columns * node_whole(reader, placed->layer->source, "__cHei", 0);
    const uint32_t *values = read_values(placed, count);
    if (!values || !find_cells(placed)) {
        return false;
    }
    rule_set taken = 0;
    for (uint64_t i = 0; i < count && !reader->failed; i++) {
        if (i == 0 || values[i] != values[i - 1]) {
            taken = values[i] ? rules_for_cell(placed->rules, placed->taken, values[i],
                                               name_of_value(placed, values[i]))
                              : 0;
            placed->rules->used |= taken;
        }
        if (taken) {
            cells_add(reader, &placed->cells, (int64_t)(i % columns), (int64_t)(i / columns));
        }
    }
    return !reader->failed;
}

static bool visit_list(placed_layer *placed, const char *name, item_visitor *visit)
{
    return document_visit(placed->reader, placed->layer->file, placed->layer->source, name, NULL,
                          visit, placed);
}

static void add_tile(void *state, node tile)
{
    const placed_layer *placed = state;
    sl_vec at = read_pair(placed->reader, tile, "px");
    placed->rules->used |= placed->taken;
    cells_add(placed->reader, &placed->cells, (int64_t)floor(at.x / placed->cell),
              (int64_t)floor(at.y / placed->cell));
}

static bool add_tiles(placed_layer *placed, const char *list_name)
{
    return !placed->taken || (find_cells(placed) && visit_list(placed, list_name, add_tile));
}

/* Applies the rules to an entity. Returns its field called "name" or "id", or else its iid. */
static const char *judge_entity(solid_rules *rules, node entity, verdict *judged)
{
    const char *name = node_text(entity, "iid", "");
    rules_judge_class(rules, node_text(entity, "__identifier", ""), judged);
    node_cursor fields = node_items(entity, "fieldInstances", NULL);
    for (node field; node_next(&fields, &field);) {
        const char *key = node_text(field, "__identifier", "");
        char room[NUMBER_TEXT_SIZE];
        rules_judge_property(rules, key, node_scalar(node_child(field, "__value").json, room),
                             judged);
        if ((strcasecmp(key, "name") == 0 || strcasecmp(key, "id") == 0) &&
            *node_text(field, "__value", "")) {
            name = node_text(field, "__value", "");
        }
    }
    return name;
}

static void add_entity(void *state, node entity)
{
    const placed_layer *placed = state;
    level_reader *reader = placed->reader;
    verdict judged = {0};
    const char *name = judge_entity(placed->rules, entity, &judged);
    if (!placed->taken && !judged.granted) {
        return;
    }
    reader->place.object = name;
    editor_shape box = {.size = node_vector(reader, entity, "width", "height", (sl_vec){0, 0})};
    sl_vec at = read_pair(reader, entity, "px");
    sl_vec pivot = read_pair(reader, entity, "__pivot");
    sl_vec corner = {placed->corner.x + at.x - pivot.x * box.size.x,
                     placed->corner.y + at.y - pivot.y * box.size.y};
    size_t first = reader->walls.count;
    placed->rules->used |= placed->taken | judged.granted;
    if (editor_shape_add(reader, &box, transform_shift(corner))) {
        walls_name(reader, first, name);
    }
    reader->place.object = NULL;
}

bool ldtk_add_layer(level_reader *reader, solid_rules *rules, const ldtk_layer *layer)
{
    node source = layer->source;
    reader->place.layer = node_text(source, "__identifier", "");
    sl_vec offset =
        node_vector(reader, source, "__pxTotalOffsetX", "__pxTotalOffsetY", (sl_vec){0, 0});
    verdict judged = {0};
    rules_judge_layer(rules, reader->place.layer, &judged);
    placed_layer placed = {
        .reader = reader,
        .rules = rules,
        .layer = layer,
        .corner = {layer->level_position.x + offset.x, layer->level_position.y + offset.y},
        .cell = node_whole(reader, source, "__gridSize", 0),
        .taken = judged.granted,
    };
    reader->cell_size = reader->cell_size > 0 ? fmin(reader->cell_size, placed.cell) : placed.cell;

    if (node_text_is(source, "__type", "IntGrid")) {
        return add_int_grid(&placed);
    }
    if (node_text_is(source, "__type", "Entities")) {
        return visit_list(&placed, "entityInstances", add_entity);
    }
    if (node_text_is(source, "__type", "Tiles")) {
        return add_tiles(&placed, "gridTiles");
    }
    /*
     * Automatic tiles are decoration, whatever their layer is called, unless a rule asks for them.
     */
    return rules->conventional || add_tiles(&placed, "autoLayerTiles");
}
