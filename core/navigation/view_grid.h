/*
 * A grid over the walls. Each cell lists the nodes from which a tangent may reach it, so a search
 * need not scan the walls around its start and its goal.
 */
#ifndef SL_NAVIGATION_VIEW_GRID_H
#define SL_NAVIGATION_VIEW_GRID_H

#include "navigation/link.h"

typedef struct sl_view_grid {
    sl_vec origin;
    double cell_size;
    uint32_t columns, rows;
    sl_span *cells; /* of `nodes`, row by row */
    uint32_t *nodes;
} sl_view_grid;

/* A grid is built in this order: lay it out, count every node, make room, and add every node. */
void sl_view_grid_lay_out(sl_context *context, sl_arena *arena, sl_view_grid *grid,
                          const sl_wall_tree *walls);

/* Returns the cells that a node's fan may reach, in scratch memory. */
sl_indices sl_view_grid_count(sl_context *context, sl_view_grid *grid, const sl_fan *fan);

void sl_view_grid_make_room(sl_context *context, sl_arena *arena, sl_view_grid *grid);
void sl_view_grid_add(sl_context *context, sl_view_grid *grid, uint32_t node, sl_indices cells);

/* A rectangle of cells. */
typedef struct sl_cell_block {
    sl_span columns, rows;
} sl_cell_block;

/* The cells that the bounds meet. There are none outside the grid. */
sl_cell_block sl_view_grid_cells(const sl_view_grid *grid, sl_bounds bounds);

static inline sl_indices sl_nodes_in_view(const sl_view_grid *grid, uint32_t column, uint32_t row)
{
    sl_span cell = grid->cells[(size_t)row * grid->columns + column];
    return (sl_indices){.items = &grid->nodes[cell.first], .count = cell.count};
}

#endif
