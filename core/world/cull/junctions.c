/* Finds a junction with a very short ray, and keeps it in a direct-mapped cache. */
#include "world/cull/junctions.h"

#include "geometry/tolerance.h"

#include <string.h>

typedef struct junction_search {
    const sl_scene *scene;
    sl_vec vertex;
    sl_junction *found;
    bool is_too_large;
} junction_search;

void sl_begin_junction_cache(sl_junction_cache *cache, sl_context *context, const sl_scene *scene)
{
    cache->context = context;
    cache->scene = scene;
    memset(cache->vertices, 0, sizeof cache->vertices);
}

static bool passes_through(const sl_edge *edge, sl_vec vertex)
{
    return sl_vec_equal(edge->a, vertex) || sl_vec_equal(edge->b, vertex) ||
           sl_on_segment(edge->a, edge->b, vertex);
}

static double add_edge(void *state, const sl_edge *edge)
{
    junction_search *search = state;
    sl_junction *found = search->found;
    bool is_new = edge->radius == 0 && passes_through(edge, search->vertex) &&
                  sl_edge_blocks(search->scene, edge, SL_SIGHT);
    for (size_t i = 0; is_new && i < found->count; i++) {
        is_new = found->edges[i] != edge;
    }
    if (is_new && found->count == SL_MAX_JUNCTION_EDGES) {
        search->is_too_large = true;
    } else if (is_new) {
        found->edges[found->count++] = edge;
    }
    return 1;
}

/* It depends on the place and not the address, so that the work is the same in every run. */
static size_t slot_of(sl_vec vertex)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t bits[2];
    memcpy(bits, &vertex, sizeof bits);
    uint64_t mixed = (bits[0] >> 32 ^ bits[1] >> 24) * golden_ratio;
    return (size_t)((mixed >> 32) * SL_CACHED_JUNCTIONS >> 32);
}

const sl_junction *sl_junction_at(sl_junction_cache *cache, const sl_vec *vertex)
{
    size_t slot = slot_of(*vertex);
    sl_junction *junction = &cache->junctions[slot];
    if (cache->vertices[slot] && sl_vec_equal(*cache->vertices[slot], *vertex)) {
        return junction;
    }
    cache->vertices[slot] = vertex;
    junction->count = 0;
    junction_search search = {cache->scene, *vertex, junction, false};
    sl_vec step = {sl_tolerance(sl_magnitude(*vertex)), 0};
    sl_ray probe = {*vertex, sl_add(*vertex, step), true};
    sl_walk_walls(cache->context, cache->scene, &probe, add_edge, &search);
    junction->count = search.is_too_large ? 0 : junction->count;
    return junction;
}
