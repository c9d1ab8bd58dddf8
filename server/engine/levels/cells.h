/*
 * Gathers solid cells from any number of layers and turns them into walls. Cells are stored as runs
 * along rows, so the cost depends on how many are solid and not on how far apart they lie.
 */
#ifndef ENGINE_LEVELS_CELLS_H
#define ENGINE_LEVELS_CELLS_H

#include "levels/lattice.h"

/* Which of the reader's lattices a layer lies on, and where the layer's first cell is. */
typedef struct cell_layer {
    size_t lattice;
    int64_t first_column, first_row;
} cell_layer;

/* Finds or creates the lattice for a layer. `corner` is the minimum corner of the cell (0, 0). */
bool cells_find_layer(level_reader *reader, sl_vec cell, sl_vec corner, wall_options options,
                      cell_layer *layer);

/* The same for a layer of hexagons or diamonds. */
bool cells_find_staggered_layer(level_reader *reader, const stagger *grid, sl_vec corner,
                                wall_options options, cell_layer *layer);

/* Marks a cell solid. Cells may come in any order and more than once; row by row is cheapest. */
bool cells_add(level_reader *reader, const cell_layer *layer, int64_t column, int64_t row);

/* Adds a wall for each region of the cells gathered so far. */
bool cells_merge(level_reader *reader);

/* Adds the walls of a whole grid, as merged outlines or as one box for each cell. */
bool cells_read_grid(level_reader *reader, const level_grid *grid);

#endif
