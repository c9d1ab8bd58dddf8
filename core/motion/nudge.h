/* The tiny moves to try, smallest first, when rounding has left a body overlapping. */
#ifndef SL_MOTION_NUDGE_H
#define SL_MOTION_NUDGE_H

#include <float.h>

#include "geometry/vector.h"

/* The largest nudge is this many times what a sweep lets a body sink in by. */
#define SL_NUDGE_TOLERANCES 4

typedef struct sl_nudges {
    sl_vec position;
    sl_vec hint;   /* the way to try first */
    sl_vec motion; /* the next way is back against this */
    double step, largest;
    size_t way;
} sl_nudges;

/* `reach` is the body's, and `tolerance` is that between the body and what is near it. */
static inline sl_nudges sl_nudges_from(sl_vec position, double reach, double tolerance, sl_vec hint,
                                       sl_vec motion)
{
    double largest = SL_NUDGE_TOLERANCES * tolerance;
    double least = sl_max((sl_magnitude(position) + reach) * DBL_EPSILON, largest / 4096);
    return (sl_nudges){position, hint, motion, least + SL_TINY_LENGTH, largest, 0};
}

/* Returns false once all have been tried. */
static inline bool sl_next_nudge(sl_nudges *nudges, sl_vec *nudged)
{
    static const sl_vec COMPASS[] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                     {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    if (nudges->way == 2 + sizeof COMPASS / sizeof *COMPASS) {
        bool would_skip_largest =
            nudges->step < nudges->largest && 4 * nudges->step > nudges->largest;
        nudges->step = would_skip_largest ? nudges->largest : 4 * nudges->step;
        nudges->way = 0;
    }
    sl_vec way = nudges->hint;
    if (nudges->way > 0) {
        way = nudges->way == 1 ? sl_unit(sl_negate(nudges->motion)) : COMPASS[nudges->way - 2];
    }
    nudges->way++;
    *nudged = sl_advance(nudges->position, way, nudges->step);
    return nudges->step <= nudges->largest;
}

#endif
