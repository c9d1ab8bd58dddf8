/* Quick searches of the walls around a short move, for the usual case in which they are few. */
#ifndef SL_SCENE_FEW_WALLS_H
#define SL_SCENE_FEW_WALLS_H

#include "index/sweep_kernels.h"
#include "scene/scene.h"

typedef struct sl_few_edges {
    size_t count;
    sl_edge items[SL_FEW_EDGES];
} sl_few_edges;

/*
 * Lists the edges that may be within `radius` of the swept box, in the order of sl_walls_near.
 * Returns false if there are too many, and the caller must use that instead.
 */
bool sl_few_walls_near(sl_context *context, const sl_scene *scene, unsigned channel,
                       const sl_swept_box *swept, double radius, sl_few_edges *edges);

/* Whether the point is strictly inside a polygon. Quicker than sl_locate_point when it is not. */
bool sl_is_in_polygon(sl_context *context, const sl_scene *scene, unsigned channel, sl_vec point);

#endif
