/* Quick searches of the walls around a move, for the usual case in which they are few. */
#ifndef SL_SCENE_FEW_WALLS_H
#define SL_SCENE_FEW_WALLS_H

#include "index/sweep_kernels.h"
#include "scene/scene.h"

typedef struct sl_few_edges {
    size_t count;
    sl_edge items[SL_FEW_EDGES];
} sl_few_edges;

/* For the two functions below. They are inline so that the path is written to memory only once. */
bool sl_sweep_wall_groups(sl_context *context, const sl_scene *scene, unsigned channel,
                          sl_edge_sweep *sweep, sl_few_edges *edges);

static inline void sl_aim_sweep(sl_edge_sweep *sweep, const sl_swept_box *swept, double radius,
                                bool stops_early)
{
    sweep->from = sl_f64x2_of(swept->from);
    sweep->to = sl_f64x2_of(swept->to);
    sweep->half = sl_f64x2_of(swept->half);
    sweep->radius = radius;
    sweep->stops_early = stops_early;
    sweep->share = 1;
}

/*
 * Lists the edges that may be within `radius` of the swept box, in the order of sl_walls_near.
 * Returns false if there are too many, and the caller must use that instead.
 */
static inline bool sl_few_walls_near(sl_context *context, const sl_scene *scene, unsigned channel,
                                     const sl_swept_box *swept, double radius, sl_few_edges *edges)
{
    sl_edge_sweep sweep;
    sl_aim_sweep(&sweep, swept, radius, false);
    return sl_sweep_wall_groups(context, scene, channel, &sweep, edges);
}

/*
 * The same for a disc that sweeps out the capsule `path`, but only to a little beyond its likely
 * first hit. Returns the share of the path that the list covers, which is 0 if there are too many.
 */
static inline double sl_first_walls_ahead(sl_context *context, const sl_scene *scene,
                                          unsigned channel, const sl_edge *path,
                                          sl_few_edges *edges)
{
    sl_edge_sweep sweep;
    sl_aim_sweep(&sweep, &(sl_swept_box){.from = path->a, .to = path->b}, path->radius, true);
    return sl_sweep_wall_groups(context, scene, channel, &sweep, edges) ? sweep.share : 0;
}

/* Whether the point is strictly inside a polygon. Quicker than sl_locate_point when it is not. */
bool sl_is_in_polygon(sl_context *context, const sl_scene *scene, unsigned channel, sl_vec point);

#endif
