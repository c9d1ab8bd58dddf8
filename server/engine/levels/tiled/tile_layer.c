/* Turns each cell of a Tiled tile layer into a solid cell, or into its tile's collision shapes. */
#include "levels/tiled/tile_layer.h"

#include <math.h>

#include "levels/cells.h"
#include "levels/tiled/gids.h"
#include "levels/tiled/tileset.h"

/* What to add for each cell that holds a given gid. */
typedef struct stamp {
    uint32_t gid;
    bool solid;
    const tile_shape *shapes; /* with no shapes, the whole cell is solid */
    size_t shape_count;
    transform fit; /* from the tile's picture to a cell whose minimum corner is the origin */
} stamp;

typedef struct painter {
    tiled_map *map;
    const tiled_layer *layer;
    cell_layer cells;
    stamp current; /* cached, because neighbouring cells often hold the same gid */
} painter;

static bool choose_stamp(painter *paint, uint32_t gid)
{
    tiled_map *map = paint->map;
    verdict layer = paint->layer->judged;
    rule_set taken = rules_for_cell(map->rules, layer.granted, gid & GID_NUMBER, NULL);
    bool refine = rules_refine(map->rules);
    bool needs_tile = taken ? refine : rules_inspect_items(map->rules);
    tiled_tile tile = {0};
    if ((needs_tile || rules_inspect_items(map->rules)) &&
        !tiled_find_tile(map, &map->tilesets, gid, &tile)) {
        return false;
    }
    if (needs_tile && tile.missing_tileset &&
        !tiled_handle_missing(map, tile.missing_tileset, false)) {
        return false;
    }
    taken |= tiled_rules_for_tile(map->rules, &tile, (verdict){0}, layer);
    map->rules->used |= taken;

    transform fit = tiled_fit_tile(&tile, gid, tile.style.fills_cell ? map->cell : tile.size);
    fit.origin.y += map->cell.y;
    paint->current = (stamp){gid, taken != 0, tile.shapes, refine ? tile.shape_count : 0, fit};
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
static bool add_shape(painter *paint, const tile_shape *shape, sl_vec cell_corner)
{
    level_reader *reader = paint->map->reader;
    transform placed = transform_then(shape->placement, paint->current.fit);
    sl_vec corner;
    sl_vec size;
    if (!is_slab(&shape->drawn, placed, paint->map->cell, &corner, &size)) {
        return editor_shape_add(reader, &shape->drawn,
                                transform_then(placed, transform_shift(cell_corner)));
    }
    cell_layer slabs;
    corner = (sl_vec){corner.x + cell_corner.x, corner.y + cell_corner.y};
    return cells_find_layer(reader, size, corner, &slabs) && cells_add(reader, &slabs, 0, 0);
}

static bool paint_cell(painter *paint, uint32_t gid, int64_t column, int64_t row)
{
    if (gid != paint->current.gid && !choose_stamp(paint, gid)) {
        return false;
    }
    const stamp *current = &paint->current;
    if (!current->solid) {
        return true;
    }
    if (current->shape_count == 0) {
        return cells_add(paint->map->reader, &paint->cells, column, row);
    }
    sl_vec corner = {paint->layer->offset.x + (double)column * paint->map->cell.x,
                     paint->layer->offset.y + (double)row * paint->map->cell.y};
    for (size_t i = 0; i < current->shape_count; i++) {
        if (!add_shape(paint, &current->shapes[i], corner)) {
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

bool tiled_add_cells(tiled_map *map, const tiled_layer *layer)
{
    if (!rules_want_cells(map->rules, layer->judged.granted) && !rules_inspect_items(map->rules)) {
        return true;
    }
    painter paint = {.map = map, .layer = layer};
    if (!cells_find_layer(map->reader, map->cell, layer->offset, &paint.cells)) {
        return false;
    }
    node data = layer->source.xml ? node_child(layer->source, "data") : layer->source;
    if (!map->infinite && !node_exists(node_child(data, data.xml ? "chunk" : "chunks"))) {
        return paint_block(&paint, layer->source, data, data, 0, 0);
    }
    node_cursor chunks = node_items(data, "chunks", "chunk");
    for (node chunk; !map->reader->failed && node_next(&chunks, &chunk);) {
        int64_t first_column = node_integer(map->reader, chunk, "x", 0);
        int64_t first_row = node_integer(map->reader, chunk, "y", 0);
        paint_block(&paint, chunk, data, chunk, first_column, first_row);
    }
    return !map->reader->failed;
}
