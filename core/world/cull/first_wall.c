/* Traces a ray through the viewer's wall graph if it has one, and otherwise through the index. */
#include "world/cull/first_wall.h"

#include "world/cull/graph_search.h"

typedef struct wall_search {
    sl_ray_search hits;
    sl_indices ignored;
} wall_search;

static double keep_unless_ignored(void *state, const sl_edge *edge)
{
    wall_search *search = state;
    for (size_t i = 0; i < search->ignored.count; i++) {
        if (search->ignored.items[i] == edge->owner) {
            return search->hits.limit;
        }
    }
    return sl_keep_first_hit(&search->hits, edge);
}

static const sl_edge *first_wall(const sl_viewer *viewer, unsigned channel, sl_vec from, sl_vec to,
                                 sl_indices ignored)
{
    if (sl_vec_equal(from, to)) {
        return NULL;
    }
    const sl_ray ray = {from, to, false};
    wall_search search = {{viewer->scene, &ray, channel, .limit = 1}, ignored};
    if (SL_USES_WALL_GRAPHS && viewer->graph) {
        sl_walk_graph(viewer, channel, &ray, keep_unless_ignored, &search);
    } else {
        sl_walk_walls(viewer->context, viewer->scene, &ray, keep_unless_ignored, &search);
    }
    return search.hits.first.exposed.edge;
}

const sl_edge *sl_wall_in_sight(const sl_viewer *viewer, sl_vec from, sl_vec to)
{
    return first_wall(viewer, SL_SIGHT, from, to, (sl_indices){0});
}

const sl_edge *sl_wall_on_move(const sl_viewer *viewer, sl_vec from, sl_vec to, sl_indices around)
{
    return first_wall(viewer, SL_MOTION, from, to, around);
}
