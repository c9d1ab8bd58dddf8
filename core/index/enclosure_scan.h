/*
 * The code of the kernel that shows a point to be outside every polygon. It starts from the
 * polygons around the centre of the point's cell, and counts crossings from there in floats.
 */
#ifndef SL_INDEX_ENCLOSURE_SCAN_H
#define SL_INDEX_ENCLOSURE_SCAN_H

#include "index/ray_block.h"

enum { MAX_ENCLOSING = 8 };

typedef struct enclosing_polygons {
    uint32_t count;
    uint32_t owners[MAX_ENCLOSING];
} enclosing_polygons;

SL_ALWAYS_INLINE bool toggle_polygon(enclosing_polygons *around, uint32_t owner)
{
    for (uint32_t i = 0; i < around->count; i++) {
        if (around->owners[i] == owner) {
            around->owners[i] = around->owners[--around->count];
            return true;
        }
    }
    if (around->count == MAX_ENCLOSING) {
        return false;
    }
    around->owners[around->count++] = owner;
    return true;
}

SL_ALWAYS_INLINE bool cross_block(const sl_edge_grid *index, uint32_t block, const float_ray *ray,
                                  enclosing_polygons *around)
{
    block_hits hits = test_block(&index->blocks[block], ray);
    for (unsigned lanes = hits.may_meet & index->block_infos[block].lanes; lanes;
         lanes &= lanes - 1) {
        const sl_edge *edge = sl_edge_in_lane(index, block, lanes);
        bool is_sure = hits.crosses & lanes & -lanes;
        if (edge->boundary && !(is_sure && toggle_polygon(around, edge->owner))) {
            return false;
        }
    }
    return true;
}

static bool is_surely_outside(const sl_edge_grid *index, sl_vec point)
{
    const sl_grid *grid = index->grids;
    if (!sl_bounds_contain(grid->bounds, point)) {
        return true;
    }
    int32_t column = sl_grid_column(grid, point.x);
    int32_t row = sl_grid_row(grid, point.y);
    uint32_t cell = sl_grid_cell(grid, column, row);
    sl_vec move = sl_sub(sl_grid_point(grid, column + 0.5, row + 0.5), point);
    const uint32_t *listed = &index->enclosing[index->cell_enclosing[cell]];
    uint32_t first_block = index->block_starts[cell];
    uint32_t end_block = index->block_starts[cell + 1];
    if ((grid->has_finer_grids && index->cells[cell].count == SL_SUBGRID) ||
        end_block - first_block > MAX_ENCLOSING || listed[0] > MAX_ENCLOSING ||
        !sl_can_walk(index, point, move)) {
        return false;
    }
    enclosing_polygons around = {listed[0], {0}};
    /* Most lists have one polygon or none, and a branch on which would be mispredicted. */
    around.owners[0] = listed[around.count > 0];
    for (uint32_t i = 1; i < around.count; i++) {
        around.owners[i] = listed[i + 1];
    }
    const float_ray ray = make_float_ray(grid, point, move, 1);
    for (uint32_t block = first_block; block < end_block; block++) {
        if (!cross_block(index, block, &ray, &around)) {
            return false;
        }
    }
    return around.count == 0;
}

#endif
