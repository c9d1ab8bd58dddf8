/*
 * Many ticks are followed by no query of the entities, so a tick may defer their index. It then
 * also leaves the projectiles that ended among the entities, since the next tick copies those
 * anyway, and can drop them at no cost.
 */
#ifndef SL_WORLD_DEFERRED_INDEX_H
#define SL_WORLD_DEFERRED_INDEX_H

#include "world/state.h"

/*
 * Whether the tick asks for this, and no sense or history needs the final entities. Until the
 * update has its new world, the answer is only a forecast.
 */
bool sl_may_defer_index(const sl_update *update);

/* The world's scene with its entities, which are indexed now if need be. NULL fails the call. */
const sl_scene *sl_indexed_scene(sl_context *context, const sl_world *world);

size_t sl_deferred_index_bytes(const sl_world_storage *storage);

#endif
