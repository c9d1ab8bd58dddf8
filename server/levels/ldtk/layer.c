#include "levels/ldtk/layer.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "levels/cells.h"
#include "levels/figure.h"
#include "levels/walls.h"
#include "json/tree.h"

typedef struct placed_layer {
    level_reader *reader;
    solid_rules *rules;
    const ldtk_layer *layer;
    sl_vec corner;
    double cell;
    rule_set taken;
} placed_layer;

/* Reads a pair that is written as a list, such as "px": [8, 16]. */
static sl_vec read_pair(level_reader *reader, node parent, const char *name)
{
    const json_t *pair = node_child(parent, name).json;
    sl_vec read = {json_number_value(json_array_get(pair, 0)),
                   json_number_value(json_array_get(pair, 1))};
    if (json_is_number(json_array_get(pair, 0)) && json_is_number(json_array_get(pair, 1)) &&
        fabs(read.x) <= SL_MAX_MAGNITUDE && fabs(read.y) <= SL_MAX_MAGNITUDE) {
        return read;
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

/* Lists them as "1: dirt". Returns how many there are. */
static size_t list_values(const placed_layer *placed, catalogue *names)
{
    size_t count = 0;
    node_cursor values = node_items(placed->layer->definition, "intGridValues", NULL);
    for (node item; reader_spend(placed->reader, 10) && node_next(&values, &item); count++) {
        const char *name = node_text(item, "identifier", "");
        char text[sizeof(excerpt)];
        (void)snprintf(text, sizeof text, "%u%s%s", node_whole(placed->reader, item, "value", 0),
                       *name ? ": " : "", name);
        catalogue_add(names, text);
    }
    return count;
}

/* Ladders and water often share a layer with the walls. */
static void warn_of_values(const placed_layer *placed)
{
    level_reader *reader = placed->reader;
    catalogue values = {0};
    if (placed->rules->conventional && list_values(placed, &values) > 1) {
        reader_place place = reader->place;
        reader->place = (reader_place){.layer = place.layer};
        reader_warn(reader, "all of the values %s are taken as solid; choose with value:N",
                    values.text);
        reader->place = place;
    }
}

static bool find_cells(const placed_layer *placed, cell_layer *cells)
{
    sl_vec cell = {placed->cell, placed->cell};
    return cells_find_layer(placed->reader, cell, placed->corner, cells);
}

/* NULL fails the read. */
static const uint32_t *read_values(const placed_layer *placed, uint64_t count)
{
    level_reader *reader = placed->reader;
    level_text text = document_bulk(placed->layer->file, placed->layer->source, "intGridCsv");
    if (text.length == 0) {
        reader_fail(reader, ERROR_INVALID,
                    "there is no intGridCsv list; save the project with LDtk 0.8 or later");
        return NULL;
    }
    /* Each value takes two bytes of the text, so this is enough whatever the size claims. */
    uint32_t *values =
        reader_allocate(reader, count < text.length ? count : text.length, sizeof *values);
    bool read = values && reader_spend(reader, text.length / 2) &&
                document_read_numbers(reader, text, values, count);
    return read ? values : NULL;
}

static bool add_int_grid(const placed_layer *placed)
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
    cell_layer cells;
    if (!values || !find_cells(placed, &cells)) {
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
            cells_add(reader, &cells, (int64_t)(i % columns), (int64_t)(i / columns));
        }
    }
    return !reader->failed;
}

static bool add_tiles(const placed_layer *placed, const char *list_name)
{
    level_reader *reader = placed->reader;
    level_text text = document_bulk(placed->layer->file, placed->layer->source, list_name);
    cell_layer cells;
    if (!placed->taken || text.length == 0 || !find_cells(placed, &cells)) {
        return !reader->failed;
    }
    problem cause;
    const json_t *list =
        tree_parse(reader->context, text.text, text.length, reader->limits->nesting, &cause);
    if (!list) {
        return reader_fail_with(reader, &cause);
    }
    node_cursor tiles = {.array = list};
    for (node tile; reader_spend(reader, 1) && node_next(&tiles, &tile);) {
        sl_vec at = read_pair(reader, tile, "px");
        placed->rules->used |= placed->taken;
        cells_add(reader, &cells, (int64_t)floor(at.x / placed->cell),
                  (int64_t)floor(at.y / placed->cell));
    }
    return !reader->failed;
}

/* An entity has no name of its own, so a field called "name" or "id" stands in, or else its iid. */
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

static bool add_entity(const placed_layer *placed, node entity)
{
    level_reader *reader = placed->reader;
    verdict judged = {0};
    const char *name = judge_entity(placed->rules, entity, &judged);
    if (!placed->taken && !judged.granted) {
        return true;
    }
    reader->place.object = name;
    figure box = {.size = node_vector(reader, entity, "width", "height", (sl_vec){0, 0})};
    sl_vec at = read_pair(reader, entity, "px");
    sl_vec pivot = read_pair(reader, entity, "__pivot");
    sl_vec corner = {placed->corner.x + at.x - pivot.x * box.size.x,
                     placed->corner.y + at.y - pivot.y * box.size.y};
    size_t first = reader->walls.count;
    placed->rules->used |= placed->taken | judged.granted;
    bool added =
        figure_add(reader, &box, transform_shift(corner)) && walls_name(reader, first, name);
    reader->place.object = NULL;
    return added;
}

static bool add_entities(const placed_layer *placed)
{
    node_cursor entities = node_items(placed->layer->source, "entityInstances", NULL);
    for (node entity; reader_spend(placed->reader, 1) && node_next(&entities, &entity);) {
        add_entity(placed, entity);
    }
    return !placed->reader->failed;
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
        return add_entities(&placed);
    }
    if (node_text_is(source, "__type", "Tiles")) {
        return add_tiles(&placed, "gridTiles");
    }
    /* Automatic tiles are art, whatever their layer is called, unless the user asks for them. */
    return rules->conventional || add_tiles(&placed, "autoLayerTiles");
}
