/*
 * A segment's walk through the cells (Amanatides and Woo, "A Fast Voxel Traversal Algorithm").
 * It is inline so that each kernel's file gets a copy with that kernel compiled into it.
 */
#ifndef SL_INDEX_GRID_WALK_H
#define SL_INDEX_GRID_WALK_H

#include "index/kernel.h"

#define SL_ALWAYS_INLINE static inline __attribute__((always_inline))

SL_ALWAYS_INLINE void sl_scan_cell(sl_walk *walk, sl_probe *probe, sl_cell cell, sl_kernel *kernel)
{
    const sl_edge_grid *index = walk->index;
    size_t block = cell.first;
    walk->work++;
    for (uint32_t done = 0; done < cell.count; done += SL_LANES, block++) {
        uint32_t used = cell.count - done < SL_LANES ? cell.count - done : SL_LANES;
        unsigned lanes = kernel(&index->blocks[block], probe) & ((1U << used) - 1);
        walk->work++;
        for (; lanes; lanes &= lanes - 1) {
            uint32_t edge = index->lane_edges[block * SL_LANES + (unsigned)__builtin_ctz(lanes)];
            walk->limit = walk->visit(walk->state, &index->edges.items[edge]);
            walk->work += 2;
            if (walk->limit < 0) {
                return;
            }
            probe->limit = (float)sl_min(walk->limit, probe->limit);
        }
    }
}

/* The walk's progress along one axis of one grid. Times are fractions of the segment. */
typedef struct sl_axis_walk {
    double next; /* when it enters the next cell */
    double step; /* how long it takes to cross one */
    int32_t stride;
    int32_t cells_left;
} sl_axis_walk;

typedef struct sl_grid_cursor {
    sl_axis_walk x, y;
    double time, leave;
    int64_t cell;
    sl_probe probe;
} sl_grid_cursor;

/* Narrows the times to when the segment is between two bounds on one axis. */
SL_ALWAYS_INLINE void sl_clip_axis(sl_grid_cursor *cursor, double low, double high, double inverse)
{
    cursor->time = sl_max(sl_min(low * inverse, high * inverse), cursor->time);
    cursor->leave = sl_min(sl_max(low * inverse, high * inverse), cursor->leave);
}

SL_ALWAYS_INLINE sl_axis_walk sl_start_axis(double low, double cell_size, double inverse,
                                            int32_t slot, int32_t slots, int32_t stride)
{
    int32_t forward = inverse > 0;
    return (sl_axis_walk){
        .next = (low + (slot + forward) * cell_size) * inverse,
        .step = cell_size * fabs(inverse),
        .stride = (2 * forward - 1) * stride,
        .cells_left = slot + forward * (slots - 1 - 2 * slot),
    };
}

/* Returns false if the segment misses the grid between the cursor's two times. */
SL_ALWAYS_INLINE bool sl_enter_grid(const sl_walk *walk, const sl_grid *grid, sl_vec inverse,
                                    sl_grid_cursor *cursor)
{
    sl_vec low = sl_sub(grid->bounds.min, walk->from);
    sl_vec high = sl_sub(grid->bounds.max, walk->from);
    sl_clip_axis(cursor, low.x, high.x, inverse.x);
    sl_clip_axis(cursor, low.y, high.y, inverse.y);
    if (cursor->time > cursor->leave) {
        return false;
    }
    sl_vec entry = sl_advance(walk->from, walk->move, cursor->time);
    int32_t column = sl_grid_column(grid, entry.x);
    int32_t row = sl_grid_row(grid, entry.y);
    cursor->cell = sl_grid_cell(grid, column, row);
    cursor->x = sl_start_axis(low.x, grid->cell_size.x, inverse.x, column, grid->columns, 1);
    cursor->y = sl_start_axis(low.y, grid->cell_size.y, inverse.y, row, grid->rows, grid->columns);
    cursor->probe = sl_make_probe(grid, walk->from, walk->move, sl_min(cursor->leave, walk->limit));
    return true;
}

/* Returns false when the grid holds no more of the segment up to `limit`. */
SL_ALWAYS_INLINE bool sl_next_cell(sl_grid_cursor *cursor, double limit)
{
    double x_next = cursor->x.cells_left > 0 ? cursor->x.next : INFINITY;
    double y_next = cursor->y.cells_left > 0 ? cursor->y.next : INFINITY;
    int32_t sideways = x_next < y_next;
    cursor->time = sl_min(x_next, y_next);
    cursor->cell += sideways * cursor->x.stride + (1 - sideways) * cursor->y.stride;
    cursor->x.next += sideways * cursor->x.step;
    cursor->y.next += (1 - sideways) * cursor->y.step;
    cursor->x.cells_left -= sideways;
    cursor->y.cells_left -= 1 - sideways;
    return cursor->time <= sl_min(cursor->leave, limit);
}

/* Huge but finite along an axis that the segment does not move on, so that no time is NaN. */
SL_ALWAYS_INLINE double sl_inverse(double move)
{
    return 1 / (fabs(move) > 0x1p-800 ? move : 0x1p-800);
}

SL_ALWAYS_INLINE void sl_walk_grids(sl_walk *walk, sl_kernel *kernel)
{
    const sl_edge_grid *index = walk->index;
    sl_vec inverse = {sl_inverse(walk->move.x), sl_inverse(walk->move.y)};
    sl_grid_cursor outer[SL_DEEPEST_GRID];
    size_t depth = 0;
    sl_grid_cursor cursor;
    cursor.time = 0;
    cursor.leave = walk->limit;
    if (!sl_enter_grid(walk, index->grids, inverse, &cursor)) {
        return;
    }
    for (;;) {
        sl_cell cell = index->cells[cursor.cell];
        if (cell.count != SL_SUBGRID) {
            sl_scan_cell(walk, &cursor.probe, cell, kernel);
        } else {
            outer[depth++] = cursor;
            cursor.time = 0;
            if (sl_enter_grid(walk, &index->grids[cell.first], inverse, &cursor)) {
                continue;
            }
            cursor = outer[--depth];
        }
        while (walk->limit < 0 || !sl_next_cell(&cursor, walk->limit)) {
            if (walk->limit < 0 || depth == 0) {
                return;
            }
            cursor = outer[--depth];
        }
    }
}

#endif
