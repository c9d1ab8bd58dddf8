/* Turns a shape into one-way platforms, which stop only what comes from above. */
#ifndef ENGINE_LEVELS_TOP_EDGES_H
#define ENGINE_LEVELS_TOP_EDGES_H

#include "levels/reader.h"
#include "levels/wall_options.h"

/* Adds a wall for each run of top edges of a segment, a polyline or a polygon. y points down. */
bool top_edges_add(level_reader *reader, const sl_shape *shape, wall_options options);

#endif
