/*
 * Editors have no polygons with holes, so people draw a keyhole: one outline that goes in along a
 * seam, round the hole, and out along the same seam.
 */
#ifndef ENGINE_LEVELS_KEYHOLE_H
#define ENGINE_LEVELS_KEYHOLE_H

#include "levels/reader.h"

/* Makes a polygon with holes. Returns false if the outline is no keyhole or the read has failed. */
bool keyhole_fill(level_reader *reader, sl_ring outline, sl_shape *polygon);

#endif
