/* A uniform grid in which each cell lists some numbers. */
#ifndef SL_NAVIGATION_CELL_GRID_H
#define SL_NAVIGATION_CELL_GRID_H

#include "base/list.h"
#include "geometry/vector.h"

/* Some consecutive numbers. */
typedef struct sl_span {
    uint32_t first, count;
} sl_span;

typedef struct sl_cell_grid {
    sl_vec origin;
    double cells_per_unit;
    uint32_t columns, rows;
    uint32_t
        *starts; /* for each cell, row by row, where its list begins; and where the last ends */
    uint32_t *items;
} sl_cell_grid;

/* A grid is built in this order: lay it out, count each item, make room, and add each item. */
void sl_lay_out_grid(sl_context *context, sl_arena *arena, sl_cell_grid *grid, sl_bounds bounds,
                     double cell_count);
void sl_count_in_cells(sl_cell_grid *grid, sl_indices cells);
void sl_make_room_in_grid(sl_context *context, sl_arena *arena, sl_cell_grid *grid);
void sl_add_to_cells(sl_context *context, sl_cell_grid *grid, sl_indices cells, uint32_t item);

static inline size_t sl_cell_count(const sl_cell_grid *grid)
{
    return (size_t)grid->columns * grid->rows;
}

/* In these coordinates, the grid starts at the origin and a cell is 1 wide. */
static inline sl_vec sl_in_cells(const sl_cell_grid *grid, sl_vec point)
{
    return sl_scale(sl_sub(point, grid->origin), grid->cells_per_unit);
}

/* Those of `count` rows or columns that meet a range of those coordinates. */
static inline sl_span sl_cells_between(double low, double high, uint32_t count)
{
    uint32_t first = (uint32_t)sl_clamp(low, 0, count);
    uint32_t end = (uint32_t)sl_clamp(high + 1, first, count);
    return (sl_span){first, end - first};
}

/* The lists of some cells of one row, end to end. */
static inline sl_indices sl_items_in_row(const sl_cell_grid *grid, uint32_t row, sl_span columns)
{
    const uint32_t *starts = &grid->starts[(size_t)row * grid->columns + columns.first];
    return (sl_indices){.items = &grid->items[starts[0]],
                        .count = starts[columns.count] - starts[0]};
}

/*
 * Appends the cells within a margin of a triangle, all in the grid's coordinates. It skips
 * those that it has given since the last sl_begin_visit.
 */
void sl_append_triangle_cells(sl_context *context, const sl_cell_grid *grid,
                              const sl_vec corners[3], double margin, sl_indices *cells);

#endif
