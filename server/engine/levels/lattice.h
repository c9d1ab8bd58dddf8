/* The solid cells of one grid, as runs along its rows. */
#ifndef ENGINE_LEVELS_LATTICE_H
#define ENGINE_LEVELS_LATTICE_H

#include "levels/stagger.h"
#include "levels/wall_options.h"

/* The solid cells of a row from column `begin` up to, but not including, column `end`. */
typedef struct cell_run {
    int32_t row, begin, end;
} cell_run;

/* Layers whose cells line up and make the same kind of wall share a lattice, and so merge. */
typedef struct lattice {
    sl_vec cell, origin;
    wall_options options;
    stagger staggered; /* if it exists, the cells are its unit squares */
    sl_vec stagger_offset;
    READER_LIST(cell_run) runs;
} lattice;

static inline sl_vec lattice_point(const lattice *cells, int32_t column, int32_t row)
{
    return (sl_vec){cells->origin.x + column * cells->cell.x,
                    cells->origin.y + row * cells->cell.y};
}

#endif
