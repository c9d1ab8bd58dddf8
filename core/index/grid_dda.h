/*
 * Steps a ray through the leaf cells of the wall index, in order (Amanatides and Woo, "A Fast Voxel
 * Traversal Algorithm"). Times are fractions of the ray.
 */
#ifndef SL_INDEX_GRID_DDA_H
#define SL_INDEX_GRID_DDA_H

#include "base/simd_f64x2.h"
#include "index/ray_block.h"

/* The traversal of one grid. Each pair holds a value for x and a value for y. */
typedef struct dda_level {
    sl_f64x2 next; /* when the ray enters the next column or row */
    sl_f64x2 step; /* how long the ray takes to cross one */
    sl_i32x2 stride;
    sl_i32x2 steps_left;
    double leave;
    int32_t cell;
    float_ray ray;
} dda_level;

/* The traversal of the current grid, and of the coarser grids around it. */
typedef struct grid_dda {
    dda_level here;
    sl_cell leaf;
    uint32_t depth;
    sl_vec from, move;
    dda_level *outer; /* room for SL_MAX_GRID_DEPTH */
} grid_dda;

/* Huge but finite on an axis along which the ray does not move, so that no time is NaN. */
SL_ALWAYS_INLINE sl_f64x2 reciprocal(sl_f64x2 move)
{
    const sl_f64x2 tiny = {SL_SMALLEST_TRUSTED, SL_SMALLEST_TRUSTED};
    sl_i64x2 signs = (sl_i64x2)move & INT64_MIN;
    return 1 / (move + (sl_f64x2)((sl_i64x2)tiny | signs));
}

/* Starts in the cell that holds `entry`. `low` is the grid's corner, from the ray's start. */
SL_ALWAYS_INLINE void start_level(dda_level *level, const sl_grid *grid, sl_f64x2 entry,
                                  sl_f64x2 low, sl_f64x2 inverse)
{
    sl_i32x2 last = (sl_i32x2){grid->columns, grid->rows} - 1;
    sl_f64x2 cells = (entry - sl_f64x2_of(grid->bounds.min)) * sl_f64x2_of(grid->cells_per_unit);
    cells = sl_f64x2_min(sl_f64x2_max(cells, (sl_f64x2){0, 0}),
                         __builtin_convertvector(last, sl_f64x2));
    sl_i32x2 cell = __builtin_convertvector(cells, sl_i32x2);
    sl_i32x2 back = __builtin_convertvector(inverse < 0, sl_i32x2); /* -1 or 0 */
    sl_f64x2 cell_size = sl_f64x2_of(grid->cell_size);
    level->next = (low + __builtin_convertvector(cell + 1 + back, sl_f64x2) * cell_size) * inverse;
    level->step = cell_size * sl_f64x2_abs(inverse);
    level->stride = ((sl_i32x2){1, grid->columns} ^ back) - back;
    level->steps_left = (cell & back) | ((last - cell) & ~back);
    level->cell = (int32_t)sl_grid_cell(grid, cell[0], cell[1]);
}

/* Returns false if the ray misses the grid before `limit`. */
SL_ALWAYS_INLINE bool enter_grid(grid_dda *dda, const sl_grid *grid, double limit)
{
    sl_f64x2 entry = sl_f64x2_of(dda->from);
    sl_f64x2 inverse = reciprocal(sl_f64x2_of(dda->move));
    sl_f64x2 low = sl_f64x2_of(grid->bounds.min) - entry;
    sl_f64x2 high = sl_f64x2_of(grid->bounds.max) - entry;
    sl_f64x2 enters = sl_f64x2_min(low * inverse, high * inverse);
    sl_f64x2 leaves = sl_f64x2_max(low * inverse, high * inverse);
    double leave = sl_min(sl_min(leaves[0], leaves[1]), limit);
    double time = sl_max(enters[0], enters[1]);
    if (time > 0) {
        entry += sl_f64x2_of(dda->move) * sl_min(time, 1);
    }
    if (time > leave || leave < 0) {
        return false;
    }
    start_level(&dda->here, grid, entry, low, inverse);
    dda->here.leave = leave;
    dda->here.ray = make_float_ray(grid, dda->from, dda->move, leave);
    return true;
}

SL_ALWAYS_INLINE double cell_exit(const dda_level *level)
{
    return sl_min(sl_min(level->next[0], level->next[1]), level->leave);
}

/* Moves to the next cell, or returns false if the ray leaves the grid or passes `limit` first.
 * There is no branch, because the axis of the next step is unpredictable. */
SL_ALWAYS_INLINE bool step_cell(dda_level *level, double limit)
{
    int axis = level->next[1] < level->next[0];
    int32_t goes_on = level->next[axis] <= sl_min(level->leave, limit);
    goes_on &= level->steps_left[axis]-- > 0;
    level->cell += level->stride[axis] & -goes_on;
    level->next[axis] += level->step[axis];
    return goes_on;
}

/* Descends into finer grids, and climbs out of finished ones, until the ray is in a leaf. */
SL_ALWAYS_INLINE bool find_leaf(grid_dda *dda, const sl_edge_grid *index, double limit,
                                bool in_grid)
{
    dda->leaf = index->cells[dda->here.cell];
    /* The first test is predictable, and spares a map without finer grids the second. */
    while (dda->depth + (dda->leaf.count == SL_SUBGRID) > 0 &&
           (in_grid ? dda->leaf.count == SL_SUBGRID : dda->depth > 0)) {
        if (in_grid) {
            assert(dda->depth < SL_MAX_GRID_DEPTH);
            dda->outer[dda->depth++] = dda->here;
            in_grid = enter_grid(dda, &index->grids[dda->leaf.first], limit);
        } else {
            dda->here = dda->outer[--dda->depth];
            in_grid = step_cell(&dda->here, limit);
        }
        dda->leaf = index->cells[dda->here.cell];
    }
    return in_grid;
}

/* These two return false when the ray has no more leaves before `limit`. */
SL_ALWAYS_INLINE bool first_leaf(grid_dda *dda, const sl_edge_grid *index, double limit)
{
    dda->depth = 0;
    return enter_grid(dda, index->grids, limit) && find_leaf(dda, index, limit, true);
}

SL_ALWAYS_INLINE bool next_leaf(grid_dda *dda, const sl_edge_grid *index, double limit)
{
    return find_leaf(dda, index, limit, step_cell(&dda->here, limit));
}

#endif
