/*
 * Solid cells, gathered from any number of layers and then merged. They are kept as runs along
 * rows, so the cost follows what is solid and not how far apart it lies.
 */
#ifndef SERVER_LEVELS_CELLS_H
#define SERVER_LEVELS_CELLS_H

#include "levels/lattice.h"

/* A layer's place on one of the reader's lattices. */
typedef struct cell_layer {
    size_t lattice;
    int64_t first_column, first_row;
} cell_layer;

/* `corner` is the least corner of the layer's cell (0, 0). */
bool cells_find_layer(level_reader *reader, sl_vec cell, sl_vec corner, cell_layer *layer);

/* Cells may come in any order and more than once, but row by row is cheapest. */
bool cells_add(level_reader *reader, const cell_layer *layer, int64_t column, int64_t row);

/* Adds a wall for each region of the cells gathered so far. */
bool cells_merge(level_reader *reader);

/* Adds the walls of a whole grid, merged or not. */
bool cells_read_grid(level_reader *reader, const level_grid *grid);

#endif
