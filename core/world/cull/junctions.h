/*
 * A junction: the straight edges that block sight and pass through a vertex. One viewer's barriers
 * keep ending at the same few corners, so the junctions that it has looked up are cached.
 */
#ifndef SL_WORLD_CULL_JUNCTIONS_H
#define SL_WORLD_CULL_JUNCTIONS_H

#include "scene/walls.h"

enum { SL_MAX_JUNCTION_EDGES = 12, SL_CACHED_JUNCTIONS = 32 };

typedef struct sl_junction {
    size_t count; /* 0 if there are too many */
    const sl_edge *edges[SL_MAX_JUNCTION_EDGES];
} sl_junction;

typedef struct sl_junction_cache {
    sl_context *context;
    const sl_scene *scene;
    const sl_vec *vertices[SL_CACHED_JUNCTIONS];
    sl_junction junctions[SL_CACHED_JUNCTIONS];
} sl_junction_cache;

void sl_begin_junction_cache(sl_junction_cache *cache, sl_context *context, const sl_scene *scene);

/* `vertex` points into an edge of the scene. The edges are in no order, and last until the next
 * call. */
const sl_junction *sl_junction_at(sl_junction_cache *cache, const sl_vec *vertex);

#endif
