/* Traces a ray through the viewer's wall graph if it has one, and otherwise through the index. */
#include "world/cull/first_wall.h"

#include "world/cull/graph_search.h"

typedef struct wall_search {
    const sl_scene *scene;
    unsigned channel;
    sl_ray ray;
    sl_indices ignored;
    double limit;
    sl_first_ray_hit first;
} wall_search;

static double keep_first(void *state, const sl_edge *edge)
{
    wall_search *search = state;
    bool counts =
        edge != search->first.earliest.edge && sl_edge_blocks(search->scene, edge, search->channel);
    for (size_t i = 0; i < search->ignored.count; i++) {
        counts &= search->ignored.items[i] != edge->owner;
    }
    sl_ray_hit_kind kind = counts ? sl_ray_test_edge(&search->ray, edge) : SL_MISS;
    if (kind != SL_MISS) {
        sl_ray_hit hit = {kind, sl_ray_hit_fraction(&search->ray, edge, kind), edge};
        search->limit = sl_offer_ray_hit(&search->first, search->scene, &search->ray, &hit);
    }
    return search->limit;
}

static const sl_edge *first_wall(const sl_viewer *viewer, unsigned channel, sl_vec from, sl_vec to,
                                 sl_indices ignored)
{
    if (sl_vec_equal(from, to)) {
        return NULL;
    }
    wall_search search = {viewer->scene, channel, {from, to, false}, ignored, .limit = 1};
    if (SL_USES_WALL_GRAPHS && viewer->graph) {
        sl_walk_graph(viewer, channel, &search.ray, keep_first, &search);
    } else {
        sl_walk_walls(viewer->context, viewer->scene, &search.ray, keep_first, &search);
    }
    return search.first.exposed.edge;
}

const sl_edge *sl_wall_in_sight(const sl_viewer *viewer, sl_vec from, sl_vec to)
{
    return first_wall(viewer, SL_SIGHT, from, to, (sl_indices){0});
}

const sl_edge *sl_wall_on_move(const sl_viewer *viewer, sl_vec from, sl_vec to, sl_indices around)
{
    return first_wall(viewer, SL_MOTION, from, to, around);
}
