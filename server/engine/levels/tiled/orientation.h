/*
 * Where a Tiled map's cells, pictures and objects lie in the imported map. An isometric map comes
 * in the plane of its objects, where cells are square. Every other map comes in pixels as drawn.
 */
#ifndef ENGINE_LEVELS_TILED_ORIENTATION_H
#define ENGINE_LEVELS_TILED_ORIENTATION_H

#include "levels/node.h"
#include "levels/stagger.h"
#include "levels/transform.h"

typedef enum tiled_orientation {
    TILED_ORTHOGONAL,
    TILED_ISOMETRIC,
    TILED_STAGGERED,
    TILED_HEXAGONAL,
} tiled_orientation;

typedef struct tiled_grid {
    tiled_orientation orientation;
    sl_vec tile;           /* the size of a cell on screen */
    sl_vec cell;           /* the size of a cell in the map */
    sl_vec picture_anchor; /* on screen, from a cell's corner to the bottom left of its picture */
    stagger staggered;
} tiled_grid;

bool tiled_read_grid(level_reader *reader, node root, tiled_grid *grid);

/* Returns the minimum corner of a cell, or of the box round the cell. */
sl_vec tiled_cell_corner(const tiled_grid *grid, int64_t column, int64_t row);

/* Returns the transform from an isometric plane to the screen, for cells of this size on screen. */
transform tiled_project(sl_vec tile);

/* Converts a distance on screen to the map's coordinates. */
sl_vec tiled_offset_in_map(const tiled_grid *grid, sl_vec on_screen);

/* Converts a transform that ends on screen to one that ends in the map's coordinates. */
transform tiled_placement_in_map(const tiled_grid *grid, transform on_screen);

/* Returns the rotation of a shape in the map. Tiled turns a shape as the shape appears on screen.
 */
transform tiled_turn_in_map(const tiled_grid *grid, double degrees);

#endif
