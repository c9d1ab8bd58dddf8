/* The seamless outlines of solid cells. */
#ifndef SERVER_LEVELS_OUTLINES_H
#define SERVER_LEVELS_OUTLINES_H

#include "levels/lattice.h"

/*
 * Adds a polygon, with its holes, for each region of cells that share edges. The runs must be
 * sorted, and neither overlap nor meet within a row.
 */
bool outlines_add(level_reader *reader, const lattice *cells);

#endif
