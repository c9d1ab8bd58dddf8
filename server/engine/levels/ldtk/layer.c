/* Reads LDtk's IntGrid, tile and entity layers. */
#include "levels/ldtk/layer.h"

#include <math.h>

#include "levels/cells.h"
#include "levels/ldtk/entity.h"

enum { MAX_TAGS = MAX_RULES };

/* The tiles that have an enum tag, and the rules that name the tag. */
typedef struct wanted_tag {
    node_cursor tile_ids;
    rule_set rules;
} wanted_tag;

typedef struct tile_walk {
    placed_layer *placed;
    rule_set by_layer;
    wanted_tag tags[MAX_TAGS];
    size_t tag_count;
} tile_walk;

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

/* Lists the layer's IntGrid values, so that an error can offer them. */
static void list_values(const placed_layer *placed)
{
    node_cursor values = node_items(placed->layer->definition, "intGridValues", NULL);
    for (node item; reader_spend(placed->reader, 10) && node_next(&values, &item);) {
        name_list_add_value(&placed->rules->values, node_whole(placed->reader, item, "value", 0),
                            node_text(item, "identifier", NULL));
    }
}

/* Finds the lattice for cells that these rules take, and that lie `shift` off the layer's grid. */
static bool find_cells(const placed_layer *placed, rule_set taken, sl_vec shift, cell_layer *cells)
{
    sl_vec corner = {placed->corner.x + shift.x, placed->corner.y + shift.y};
    wall_options options = rules_options(placed->rules, &placed->judged, &(verdict){0}, taken);
    return cells_find_layer(placed->reader, (sl_vec){placed->cell, placed->cell}, corner, options,
                            cells);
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

/* Returns whether cells with this value are solid, and if so, finds their lattice. */
static bool take_value(placed_layer *placed, uint32_t value, cell_layer *cells)
{
    const verdict no_tile = {0};
    const char *name = name_of_value(placed, value);
    rule_set taken = rules_for_cell(placed->rules, &placed->judged, &no_tile, value, name);
    if (!taken) {
        return false;
    }
    placed->rules->used |= taken;
    if (survey_item(&placed->survey, &placed->judged, &no_tile, taken)) {
        survey_value(&placed->survey, value, name);
    }
    return find_cells(placed, taken, (sl_vec){0, 0}, cells);
}

static void add_int_grid(placed_layer *placed)
{
    level_reader *reader = placed->reader;
    list_values(placed);
    if (!rules_want_cells(placed->rules, placed->judged.granted)) {
        return;
    }
    uint64_t columns = node_whole(reader, placed->layer->source, "__cWid", 0);
    uint64_t count = columns * node_whole(reader, placed->layer->source, "__cHei", 0);
    const uint32_t *values = read_values(placed, count);
    cell_layer cells;
    if (!values || !find_cells(placed, 0, (sl_vec){0, 0}, &cells)) {
        return;
    }
    uint32_t last_value = 0;
    bool solid = false;
    for (uint64_t i = 0; i < count && !reader->failed; i++) {
        if (values[i] && values[i] != last_value) {
            last_value = values[i];
            solid = take_value(placed, last_value, &cells);
        }
        if (values[i] && solid) {
            cells_add(reader, &cells, (int64_t)(i % columns), (int64_t)(i / columns));
        }
    }
}

static void find_tags(tile_walk *walk)
{
    const placed_layer *placed = walk->placed;
    node_cursor tags = node_items(placed->layer->tileset, "enumTags", NULL);
    for (node tag; reader_spend(placed->reader, 10) && node_next(&tags, &tag);) {
        rule_set rules = rules_for_tag(placed->rules, node_text(tag, "enumValueId", ""));
        if (rules && walk->tag_count < MAX_TAGS) {
            walk->tags[walk->tag_count++] = (wanted_tag){node_items(tag, "tileIds", NULL), rules};
        }
    }
}

static rule_set rules_by_tag(const tile_walk *walk, node tile)
{
    level_reader *reader = walk->placed->reader;
    rule_set found = 0;
    for (const wanted_tag *tag = walk->tags; tag < walk->tags + walk->tag_count; tag++) {
        double tile_id = node_number(reader, tile, "t", -1);
        node_cursor ids = tag->tile_ids;
        reader_spend(reader, 1 + ids.items_left / 8);
        for (node id; node_next(&ids, &id);) {
            found |= id.json->kind == VALUE_NUMBER && id.json->number == tile_id ? tag->rules : 0;
        }
    }
    return found;
}

/* An automatic tile may be drawn off the grid. It is solid where it is drawn. */
static void add_tile(void *state, node tile)
{
    const tile_walk *walk = state;
    const placed_layer *placed = walk->placed;
    rule_set taken = walk->by_layer | rules_by_tag(walk, tile);
    if (!taken) {
        return;
    }
    placed->rules->used |= taken;
    sl_vec at = node_pair(placed->reader, tile, "px");
    sl_vec cell = {floor(at.x / placed->cell), floor(at.y / placed->cell)};
    sl_vec shift = {at.x - cell.x * placed->cell, at.y - cell.y * placed->cell};
    cell_layer cells;
    if (find_cells(placed, taken, shift, &cells)) {
        cells_add(placed->reader, &cells, (int64_t)cell.x, (int64_t)cell.y);
    }
}

static void add_tiles(placed_layer *placed, const char *list_name, rule_set by_layer)
{
    tile_walk walk = {.placed = placed, .by_layer = by_layer};
    find_tags(&walk);
    cell_layer plain;
    if ((by_layer || walk.tag_count > 0) && find_cells(placed, 0, (sl_vec){0, 0}, &plain)) {
        document_visit(placed->reader, placed->layer->file, placed->layer->source, list_name, NULL,
                       add_tile, &walk);
    }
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
        .judged = judged,
    };
    reader->cell_size = reader->cell_size > 0 ? fmin(reader->cell_size, placed.cell) : placed.cell;

    if (node_text_is(source, "__type", "IntGrid")) {
        add_int_grid(&placed);
        add_tiles(&placed, "autoLayerTiles", 0);
    } else if (node_text_is(source, "__type", "Entities")) {
        document_visit(reader, layer->file, source, "entityInstances", NULL, ldtk_add_entity,
                       &placed);
    } else if (node_text_is(source, "__type", "Tiles")) {
        add_tiles(&placed, "gridTiles", judged.granted);
    } else {
        /* Automatic tiles are decoration, whatever their layer is called, unless a rule asks. */
        add_tiles(&placed, "autoLayerTiles", rules->conventional ? 0 : judged.granted);
    }
    survey_report(reader, &placed.survey);
    return !reader->failed;
}
