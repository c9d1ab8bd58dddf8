/* Builds the wall index that edge_grid.h describes. */
#ifndef SL_INDEX_EDGE_GRID_BUILD_H
#define SL_INDEX_EDGE_GRID_BUILD_H

#include "index/edge_grid.h"

/* Borrows the edges, in which each polygon has an owner of its own. */
bool sl_edge_grid_build(sl_context *context, sl_arena *arena, sl_edge_grid *index, sl_edges edges);

#endif
