/* Builds the entity index that entity_grid.h describes. */
#ifndef SL_INDEX_ENTITY_GRID_BUILD_H
#define SL_INDEX_ENTITY_GRID_BUILD_H

#include "index/entity_grid.h"

/* About how much of its arena an index takes for each disc. */
enum { SL_GRID_BYTES_PER_DISC = sizeof(sl_disc) + 3 * sizeof(float) + sizeof(uint32_t) };

/* Reorders the discs given, and keeps a copy. */
bool sl_entity_grid_build(sl_context *context, sl_arena *arena, sl_entity_grid *index,
                          sl_disc *discs, size_t count);

#endif
