/* The solid cells of one grid, as runs along its rows. */
#ifndef ENGINE_LEVELS_LATTICE_H
#define ENGINE_LEVELS_LATTICE_H

#include "levels/reader.h"

/* The solid cells of a row from column `begin` up to, but not including, column `end`. */
typedef struct cell_run {
    int32_t row, begin, end;
} cell_run;

/* Layers whose cells have the same size and line up share a lattice, so that their cells merge. */
typedef struct lattice {
    sl_vec cell, origin;
    READER_LIST(cell_run) runs;
} lattice;

static inline sl_vec lattice_point(const lattice *cells, int32_t column, int32_t row)
{
    return (sl_vec){cells->origin.x + column * cells->cell.x,
                    cells->origin.y + row * cells->cell.y};
}

#endif
