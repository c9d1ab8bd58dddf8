/* A quick search for the walls near a short move, which works only where they are few. */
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

#endif
