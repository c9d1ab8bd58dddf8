/*
 * A fence: a round wall, a straight edge, or a few edges that bulge towards the mover, that holds
 * back the viewer's move or the target's. It need not block sight. A move runs along a radius of
 * its disc, so the fence shades a part of the disc, and an arc of its rim. A line that meets the
 * disc only in that shade is no line of sight.
 */
#ifndef SL_WORLD_CULL_FENCE_H
#define SL_WORLD_CULL_FENCE_H

#include "world/cull/barrier.h"

typedef struct sl_fence {
    sl_vec spokes[2]; /* from the disc's centre to the ends of the arc, anticlockwise */
    double side;      /* 1 if the lines that it stops pass above the centre, and -1 if below */
    sl_barrier barrier;
} sl_fence;

/* Returns false unless a fence through the edge shades all of the sample's chord in that disc. */
bool sl_find_fence(const sl_beam_search *search, sl_funnel_disc disc, sl_line sample,
                   const sl_edge *edge, sl_fence *fence);

/* Whether the fence's barrier holds for every line of the beam. That depends on their slopes. */
bool sl_fence_covers(const sl_fence *fence, const sl_beam *beam);

#endif
