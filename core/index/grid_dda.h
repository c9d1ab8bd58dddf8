/*
 * A segment's way through the leaf cells of the index, in order (Amanatides and Woo, "A Fast Voxel
 * Traversal Algorithm"). Times are fractions of the segment. All of it is inline, so that each
 * kernel's file gets its own copy.
 */
#ifndef SL_INDEX_GRID_DDA_H
#define SL_INDEX_GRID_DDA_H

#include "base/simd_f64x2.h"
#include "index/kernel.h"

/* The way through one grid. Each duo is by axis. */
typedef struct sl_cursor {
    sl_f64x2 next; /* when it enters the next column or row */
    sl_f64x2 step; /* how long it takes to cross one */
    sl_i32x2 stride;
    sl_i32x2 steps_left;
    double leave;
    int32_t cell;
    sl_probe probe;
} sl_cursor;

typedef struct sl_trail {
    sl_cursor here;
    sl_cell leaf;
    uint32_t depth;
    sl_vec from, move;
    sl_cursor *outer; /* room for SL_MAX_GRID_DEPTH */
} sl_trail;

/* Huge but finite along an axis that the segment does not move on, so that no time is NaN. */
SL_ALWAYS_INLINE sl_f64x2 sl_inverse(sl_f64x2 move)
{
    sl_i64x2 signs = (sl_i64x2)move & INT64_MIN;
    return 1 / (move + (sl_f64x2)((sl_i64x2)(sl_f64x2){0x1p-800, 0x1p-800} | signs));
}

/* Starts in the cell that holds `entry`. `low` is the grid's corner, from the segment's start. */
SL_ALWAYS_INLINE void sl_start_cursor(sl_cursor *cursor, const sl_grid *grid, sl_f64x2 entry,
                                      sl_f64x2 low, sl_f64x2 inverse)
{
    sl_i32x2 last = (sl_i32x2){grid->columns, grid->rows} - 1;
    sl_f64x2 cells = (entry - sl_f64x2_of(grid->bounds.min)) * sl_f64x2_of(grid->cells_per_unit);
    cells = sl_f64x2_min(sl_f64x2_max(cells, (sl_f64x2){0, 0}),
                         __builtin_convertvector(last, sl_f64x2));
    sl_i32x2 slot = __builtin_convertvector(cells, sl_i32x2);
    sl_i32x2 back = __builtin_convertvector(inverse < 0, sl_i32x2); /* -1 or 0 */
    sl_f64x2 cell_size = sl_f64x2_of(grid->cell_size);
    cursor->next = (low + __builtin_convertvector(slot + 1 + back, sl_f64x2) * cell_size) * inverse;
    cursor->step = cell_size * sl_f64x2_abs(inverse);
    cursor->stride = ((sl_i32x2){1, grid->columns} ^ back) - back;
    cursor->steps_left = (slot & back) | ((last - slot) & ~back);
    cursor->cell = (int32_t)sl_grid_cell(grid, slot[0], slot[1]);
}

/* Returns false if the segment misses the grid before `limit`. */
SL_ALWAYS_INLINE bool sl_enter_grid(sl_trail *trail, const sl_grid *grid, double limit)
{
    sl_f64x2 entry = sl_f64x2_of(trail->from);
    sl_f64x2 inverse = sl_inverse(sl_f64x2_of(trail->move));
    sl_f64x2 low = sl_f64x2_of(grid->bounds.min) - entry;
    sl_f64x2 high = sl_f64x2_of(grid->bounds.max) - entry;
    sl_f64x2 enters = sl_f64x2_min(low * inverse, high * inverse);
    sl_f64x2 leaves = sl_f64x2_max(low * inverse, high * inverse);
    double leave = sl_min(sl_min(leaves[0], leaves[1]), limit);
    double time = sl_max(enters[0], enters[1]);
    if (time > 0) {
        entry += sl_f64x2_of(trail->move) * sl_min(time, 1);
    }
    if (time > leave || leave < 0) {
        return false;
    }
    sl_start_cursor(&trail->here, grid, entry, low, inverse);
    trail->here.leave = leave;
    trail->here.probe = sl_make_probe(grid, trail->from, trail->move, leave);
    return true;
}

SL_ALWAYS_INLINE double sl_cell_exit(const sl_cursor *cursor)
{
    return sl_min(sl_min(cursor->next[0], cursor->next[1]), cursor->leave);
}

/* Returns false, and stays in its cell, when the grid holds no more of the segment up to `limit`.
 * It does not branch, because no processor could guess which way a ray turns. */
SL_ALWAYS_INLINE bool sl_step(sl_cursor *cursor, double limit)
{
    int axis = cursor->next[1] < cursor->next[0];
    int32_t goes_on = cursor->next[axis] <= sl_min(cursor->leave, limit);
    goes_on &= cursor->steps_left[axis]-- > 0;
    cursor->cell += cursor->stride[axis] & -goes_on;
    cursor->next[axis] += cursor->step[axis];
    return goes_on;
}

/* Goes down into finer grids, and back up out of finished ones, until it is in a leaf. */
SL_ALWAYS_INLINE bool sl_find_leaf(sl_trail *trail, const sl_edge_grid *index, double limit,
                                   bool in_grid)
{
    trail->leaf = index->cells[trail->here.cell];
    /* The first test spares a map without finer grids the unguessable second one. */
    while (trail->depth + (trail->leaf.count == SL_SUBGRID) > 0 &&
           (in_grid ? trail->leaf.count == SL_SUBGRID : trail->depth > 0)) {
        if (in_grid) {
            trail->outer[trail->depth++] = trail->here;
            in_grid = sl_enter_grid(trail, &index->grids[trail->leaf.first], limit);
        } else {
            trail->here = trail->outer[--trail->depth];
            in_grid = sl_step(&trail->here, limit);
        }
        trail->leaf = index->cells[trail->here.cell];
    }
    return in_grid;
}

/* These two return false when the segment has no more leaves before `limit`. */
SL_ALWAYS_INLINE bool sl_first_leaf(sl_trail *trail, const sl_edge_grid *index, double limit)
{
    trail->depth = 0;
    return sl_enter_grid(trail, index->grids, limit) && sl_find_leaf(trail, index, limit, true);
}

SL_ALWAYS_INLINE bool sl_next_leaf(sl_trail *trail, const sl_edge_grid *index, double limit)
{
    return sl_find_leaf(trail, index, limit, sl_step(&trail->here, limit));
}

#endif
