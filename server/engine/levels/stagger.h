/*
 * Grids of hexagons or diamonds, in which every other row is shifted by half a cell. Their cells
 * are merged on a square lattice: a diamond is a square turned by 45 degrees, and a hexagon has the
 * same neighbours as a brick two squares wide. The merged outlines are then moved into place.
 */
#ifndef ENGINE_LEVELS_STAGGER_H
#define ENGINE_LEVELS_STAGGER_H

#include "levels/reader.h"

/* A zeroed stagger stands for a grid of rectangles. The sizes are those of an untransposed grid. */
typedef struct stagger {
    double half_width;
    double slope_height; /* of the slanted edges */
    double side_height;  /* of the vertical edges; 0 for diamonds */
    bool shifts_even;    /* the even rows are shifted, and not the odd ones */
    bool transposed;     /* x and y are swapped, so that columns are shifted */
} stagger;

/* A cell's squares on the lattice, which lie side by side. */
typedef struct stagger_squares {
    int64_t column, row, count;
} stagger_squares;

static inline bool stagger_exists(const stagger *grid)
{
    return grid->half_width > 0;
}

bool stagger_equal(const stagger *a, const stagger *b);

/* Returns the minimum corner of the box round a cell. */
sl_vec stagger_corner(const stagger *grid, int64_t column, int64_t row);

stagger_squares stagger_squares_of(const stagger *grid, int64_t column, int64_t row);

/* Makes the polygon that an outline of unit squares stands for, and moves it by `offset`. */
bool stagger_place(level_reader *reader, const stagger *grid, sl_vec offset,
                   const sl_outline *squares, sl_shape *polygon);

#endif
