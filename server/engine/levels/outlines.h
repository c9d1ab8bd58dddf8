/* Traces the outlines of solid cells, so that a wall of many cells has no seams. */
#ifndef ENGINE_LEVELS_OUTLINES_H
#define ENGINE_LEVELS_OUTLINES_H

#include "levels/lattice.h"

/*
 * Adds a polygon, with its holes, for each region of cells that share edges. The runs must be
 * sorted, and neither overlap nor meet within a row.
 */
bool outlines_add(level_reader *reader, const lattice *cells);

#endif
