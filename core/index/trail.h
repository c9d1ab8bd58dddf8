/*
 * A segment's way through the leaf cells of the index, in order (Amanatides and Woo, "A Fast Voxel
 * Traversal Algorithm"). Times are fractions of the segment. All of it is inline, so that each
 * kernel's file gets its own copy.
 */
#ifndef SL_INDEX_TRAIL_H
#define SL_INDEX_TRAIL_H

#include "index/kernel.h"

/* The way through one grid. Arrays are by axis. */
typedef struct sl_cursor {
    double next[2]; /* when it enters the next column or row */
    double step[2]; /* how long it takes to cross one */
    int32_t stride[2];
    int32_t steps_left[2];
    double leave;
    int32_t cell;
    sl_probe probe;
} sl_cursor;

typedef struct sl_trail {
    sl_cursor here;
    sl_cell leaf;
    uint32_t depth;
    sl_vec from, move;
    sl_cursor *outer; /* room for SL_DEEPEST_GRID */
} sl_trail;

/* Huge but finite along an axis that the segment does not move on, so that no time is NaN. */
SL_ALWAYS_INLINE double sl_inverse(double move)
{
    return 1 / (move + copysign(0x1p-800, move));
}

SL_ALWAYS_INLINE void sl_start_axis(sl_cursor *cursor, int axis, double low, double cell_size,
                                    double inverse, int32_t slot, int32_t slots, int32_t stride)
{
    int32_t forward = inverse > 0;
    cursor->next[axis] = (low + (slot + forward) * cell_size) * inverse;
    cursor->step[axis] = cell_size * fabs(inverse);
    cursor->stride[axis] = (2 * forward - 1) * stride;
    cursor->steps_left[axis] = slot + forward * (slots - 1 - 2 * slot);
}

/* Returns false if the segment misses the grid before `limit`. */
SL_ALWAYS_INLINE bool sl_enter_grid(sl_trail *trail, const sl_grid *grid, double limit)
{
    sl_vec inverse = {sl_inverse(trail->move.x), sl_inverse(trail->move.y)};
    sl_vec low = sl_sub(grid->bounds.min, trail->from);
    sl_vec high = sl_sub(grid->bounds.max, trail->from);
    sl_bounds times = sl_bounds_of((sl_vec){low.x * inverse.x, low.y * inverse.y},
                                   (sl_vec){high.x * inverse.x, high.y * inverse.y});
    double leave = sl_min(sl_min(times.max.x, times.max.y), limit);
    sl_vec entry = trail->from;
    double time = sl_max(times.min.x, times.min.y);
    if (time > 0) {
        entry = sl_advance(entry, trail->move, sl_min(time, 1));
    }
    if (time > leave || leave < 0) {
        return false;
    }
    sl_cursor *here = &trail->here;
    int32_t column = sl_grid_column(grid, entry.x);
    int32_t row = sl_grid_row(grid, entry.y);
    sl_start_axis(here, 0, low.x, grid->cell_size.x, inverse.x, column, grid->columns, 1);
    sl_start_axis(here, 1, low.y, grid->cell_size.y, inverse.y, row, grid->rows, grid->columns);
    here->leave = leave;
    here->cell = (int32_t)sl_grid_cell(grid, column, row);
    here->probe = sl_make_probe(grid, trail->from, trail->move, leave);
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
