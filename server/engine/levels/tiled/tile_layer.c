/* Turns each cell of a Tiled tile layer into a solid cell, or into its tile's collision shapes. */
#include "levels/tiled/tile_layer.h"

#include <math.h>

#include "levels/cells.h"
#include "levels/survey.h"
#include "levels/tiled/classes.h"
#include "levels/tiled/gids.h"
#include "levels/tiled/tileset.h"

/* What to add for each cell that holds a given gid. */
typedef struct stamp {
    uint32_t gid;
    bool solid;
    bool is_refined; /* the shapes are solid, in place of the whole cell */
    const tile_shape *shapes;
    size_t shape_count;
    transform fit; /* from the tile's picture to a cell whose minimum corner is the origin */
    wall_options options;
    cell_layer cells;
} stamp;

/* A layer holds few distinct gids, so each is usually judged once. */
enum { STAMP_CACHE_SIZE = 61 };

typedef struct painter {
    tiled_map *map;
    const tiled_layer *layer;
    int64_t first_column, first_row;
    layer_survey survey;
    stamp stamps[STAMP_CACHE_SIZE];
} painter;

static bool find_cells(const painter *paint, wall_options options, cell_layer *cells)
{
    level_reader *reader = paint->map->reader;
    const tiled_grid *grid = &paint->map->grid;
    sl_vec corner = paint->layer->offset;
    return stagger_exists(&grid->staggered)
               ? cells_find_staggered_layer(reader, &grid->staggered, corner, options, cells)
               : cells_find_layer(reader, grid->cell, corner, options, cells);
}

/* A tileset may be missing or malformed if its tiles can give no more than options. */
static bool find_tile(const painter *paint, uint32_t gid, tiled_tile *tile)
{
    tiled_map *map = paint->map;
    bool taken =
        rules_for_cell(map->rules, &paint->layer->judged, &(verdict){0}, gid & GID_NUMBER, NULL);
    bool needs_tile = taken ? rules_refine(map->rules) : rules_inspect_items(map->rules);
    if (!needs_tile && !rules_inspect_items(map->rules)) {
        return !taken || tiled_find_optional_tile(map, gid, tile);
    }
    if (!tiled_find_tile(map, &map->tilesets, gid, tile)) {
        return false;
    }
    tiled_note_missing(map, tile->missing_tileset);
    return !needs_tile || !tile->missing_tileset ||
           tiled_handle_missing(map, tile->missing_tileset, false);
}

static transform fit_in_cell(const tiled_grid *grid, const tiled_tile *tile, uint32_t gid)
{
    transform fit =
        tiled_fit_tile(grid, tile, gid, tile->style.fills_cell ? grid->tile : tile->size);
    fit.origin.x += grid->picture_anchor.x;
    fit.origin.y += grid->picture_anchor.y;
    return tiled_placement_in_map(grid, fit);
}

static bool make_stamp(painter *paint, uint32_t gid, stamp *made)
{
    solid_rules *rules = paint->map->rules;
    const verdict *layer = &paint->layer->judged;
    tiled_tile tile = {0};
    if (!find_tile(paint, gid, &tile)) {
        return false;
    }
    rule_set taken = rules_for_cell(rules, layer, &tile.judged, gid & GID_NUMBER, NULL) |
                     tiled_rules_for_shapes(rules, &tile, layer, &tile.judged);
    tiled_check_class(paint->map, layer, &tile.judged, taken);
    *made = (stamp){.gid = gid, .solid = taken != 0};
    if (!taken) {
        return true;
    }
    rules->used |= taken;
    made->options = rules_options(rules, layer, &tile.judged, taken);
    made->is_refined = tile.is_shaped && rules_refine(rules);
    if (survey_item(&paint->survey, layer, &tile.judged, taken) && !made->is_refined) {
        survey_value(&paint->survey, gid & GID_NUMBER, NULL);
    }
    if (!made->is_refined) {
        return find_cells(paint, made->options, &made->cells);
    }
    made->shapes = tile.shapes;
    made->shape_count = tile.shape_count;
    made->fit = fit_in_cell(&paint->map->grid, &tile, gid);
    for (size_t i = 0; i < tile.shape_count; i++) {
        survey_properties(&paint->survey, &tile.shapes[i].judged);
    }
    return true;
}

static bool is_whole(sl_vec v)
{
    return v.x == floor(v.x) && v.y == floor(v.y);
}

/*
 * Whether the shape is a slab: an axis-aligned box on whole pixels, as wide or as high as a cell.
 */
static bool is_slab(const editor_shape *drawn, transform placed, sl_vec cell, sl_vec *corner,
                    sl_vec *size)
{
    bool upright = (placed.x.y == 0 && placed.y.x == 0) || (placed.x.x == 0 && placed.y.y == 0);
    sl_vec span = transform_vector(placed, drawn->size);
    *corner = (sl_vec){placed.origin.x + fmin(span.x, 0), placed.origin.y + fmin(span.y, 0)};
    *size = (sl_vec){fabs(span.x), fabs(span.y)};
    return drawn->kind == EDITOR_RECTANGLE && upright && is_whole(*corner) && is_whole(*size) &&
           size->x > 0 && size->y > 0 && (size->x == cell.x || size->y == cell.y);
}

/* Slabs become cells of their own size, so that a floor or a platform of them has no seams. */
static bool add_shape(const painter *paint, const stamp *current, const tile_shape *shape,
                      sl_vec cell_corner)
{
    level_reader *reader = paint->map->reader;
    transform placed = transform_then(shape->placement, current->fit);
    wall_options options = wall_options_over(shape->judged.options, current->options);
    sl_vec corner;
    sl_vec size;
    if (!is_slab(&shape->drawn, placed, paint->map->grid.cell, &corner, &size)) {
        return editor_shape_add(reader, &shape->drawn,
                                transform_then(placed, transform_shift(cell_corner)), options);
    }
    cell_layer slabs;
    corner = (sl_vec){corner.x + cell_corner.x, corner.y + cell_corner.y};
    return cells_find_layer(reader, size, corner, options, &slabs) &&
           cells_add(reader, &slabs, 0, 0);
}

static bool paint_cell(painter *paint, uint32_t gid, int64_t column, int64_t row)
{
    stamp *current = &paint->stamps[gid % STAMP_CACHE_SIZE];
    if (gid != current->gid && !make_stamp(paint, gid, current)) {
        return false;
    }
    if (!current->solid) {
        return true;
    }
    column += paint->first_column;
    row += paint->first_row;
    if (!current->is_refined) {
        return cells_add(paint->map->reader, &current->cells, column, row);
    }
    sl_vec corner = tiled_cell_corner(&paint->map->grid, column, row);
    corner = (sl_vec){paint->layer->offset.x + corner.x, paint->layer->offset.y + corner.y};
    for (size_t i = 0; i < current->shape_count; i++) {
        if (!add_shape(paint, current, &current->shapes[i], corner)) {
            return false;
        }
    }
    return true;
}

/* `extent` has the width and height, `settings` the encoding, and `block` the cells. */
static bool paint_block(painter *paint, node extent, node settings, node block,
                        int64_t first_column, int64_t first_row)
{
    level_reader *reader = paint->map->reader;
    uint32_t columns = node_whole(reader, extent, "width", 0);
    uint32_t rows = node_whole(reader, extent, "height", 0);
    const uint32_t *gids = tiled_decode_gids(paint->map, settings, block, (uint64_t)columns * rows);
    if (!gids) {
        return false;
    }
    for (int64_t row = 0; columns > 0 && row < rows; row++) {
        for (int64_t column = 0; column < columns; column++) {
            uint32_t gid = *gids++;
            if ((gid & GID_NUMBER) &&
                !paint_cell(paint, gid, first_column + column, first_row + row)) {
                return false;
            }
        }
    }
    return true;
}

static void paint_layer(painter *paint)
{
    level_reader *reader = paint->map->reader;
    node source = paint->layer->source;
    node data = source.xml ? node_child(source, "data") : source;
    if (!paint->map->infinite && !node_exists(node_child(data, data.xml ? "chunk" : "chunks"))) {
        paint_block(paint, source, data, data, 0, 0);
        return;
    }
    node_cursor chunks = node_items(data, "chunks", "chunk");
    for (node chunk; !reader->failed && node_next(&chunks, &chunk);) {
        int64_t first_column = node_integer(reader, chunk, "x", 0);
        int64_t first_row = node_integer(reader, chunk, "y", 0);
        paint_block(paint, chunk, data, chunk, first_column, first_row);
    }
}

bool tiled_add_cells(tiled_map *map, const tiled_layer *layer)
{
    if (!rules_want_cells(map->rules, layer->judged.granted) && !rules_inspect_items(map->rules)) {
        return true;
    }
    painter paint = {.map = map,
                     .layer = layer,
                     .first_column = node_integer(map->reader, layer->source, "x", 0),
                     .first_row = node_integer(map->reader, layer->source, "y", 0)};
    /* Walls are numbered by lattice, so making this one now keeps them in the order of layers. */
    cell_layer plain;
    if (find_cells(&paint, (wall_options){0}, &plain)) {
        paint_layer(&paint);
        survey_report(map->reader, &paint.survey);
    }
    return !map->reader->failed;
}
