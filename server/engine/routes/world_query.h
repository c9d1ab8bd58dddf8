/* One state of a world as the source of queries' scenes. */
#ifndef ENGINE_ROUTES_WORLD_QUERY_H
#define ENGINE_ROUTES_WORLD_QUERY_H

#include "queries/query.h"
#include "registry/stored_world.h"

typedef struct world_source {
    scene_source source;
    const stored_world *world;
    const sl_world *state;
} world_source;

/* The result borrows the world and the state, and takes no references. */
world_source world_source_of(const stored_world *world, const sl_world *state);

/* Refuses an epoch, given as `json`, that is not the world's. */
bool world_check_epoch(decoder *in, const value *json, const world_source *source, sl_id epoch);

/* Adds the world's tick to the conflict just refused. Returns false. */
bool world_conflict(decoder *in, const sl_world *state);

#endif
