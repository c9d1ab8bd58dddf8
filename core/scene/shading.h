/*
 * Sorts out many targets for one eye at once. Walls are taken from the eye outwards, and a target
 * is dropped as soon as one of them surely hides it, so far walls meet only the few that are left.
 */
#ifndef SL_SCENE_SHADING_H
#define SL_SCENE_SHADING_H

#include "index/shade.h"
#include "scene/eye.h"

typedef SL_LIST(const sl_edge *) sl_edge_pointers;

typedef struct sl_shading {
    sl_context *context;
    const sl_eye *eye;
    const sl_shade_kernels *kernels;
    sl_sector sector;
    sl_discs targets; /* those left */
    sl_shaded shaded;
    sl_edge_pointers edges; /* one for each lane of the shadows */
    SL_LIST(sl_shadows) shadows;
    float error;
    bool has_round_walls;
    bool is_complete; /* the shadows are all that can hide any part of the targets left */
} sl_shading;

/* Takes over the list of targets. The eye must not be in or on a polygon. */
void sl_shade_targets(sl_shading *shading, sl_context *context, const sl_eye *eye, sl_discs targets,
                      double largest_radius);

/* Whether no wall can hide the centre of one of the targets left. */
static inline bool sl_center_is_lit(const sl_shading *shading, size_t target)
{
    return shading->is_complete && shading->shaded.depth[target] < -shading->error;
}

/* Replaces the list's items with the edges that may hide part of one of the targets left. */

void sl_edges_shading(const sl_shading *shading, size_t target, sl_edge_pointers *edges);

#endif
