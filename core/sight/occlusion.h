/*
 * The second step of the sight cascade: classifies all of an observer's candidates at once, with
 * the kernels. Most targets that one wall hides are dropped. Among dense walls the search works
 * outwards from the eye, so that far walls meet only the few targets that are left.
 */
#ifndef SL_SIGHT_OCCLUSION_H
#define SL_SIGHT_OCCLUSION_H

#include "sight/candidates.h"

typedef struct sl_occlusion {
    sl_candidates *candidates;
    sl_shadows shadows; /* of the candidates' edges */
    uint8_t *classes;   /* an sl_target_class for each target */
    uint32_t *found;    /* see sl_find_occluders */
    bool is_complete;   /* the shadows are all that can hide any part of the targets */
} sl_occlusion;

/* Drops targets from the candidates. The eye must not be in or on a polygon. Returns false, having
 * done nothing, if the walls are too many to be worth it or the numbers too large. */
bool sl_classify_targets(sl_occlusion *occlusion, sl_candidates *candidates);

/* Lists in `found` the edges that may hide some of a target that is more than a point.
 * Returns how many. */
size_t sl_find_occluders(const sl_occlusion *occlusion, size_t target);

#endif
