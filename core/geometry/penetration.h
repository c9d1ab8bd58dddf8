/* How to part two shapes that overlap. */
#ifndef SL_GEOMETRY_PENETRATION_H
#define SL_GEOMETRY_PENETRATION_H

#include "geometry/edge.h"

typedef struct sl_push {
    double depth;
    sl_vec normal;
} sl_push;

/* Once `depth * normal` is added to the first shape's points in doubles, they no longer overlap. */
sl_push sl_penetration(sl_context *context, sl_edges first, sl_edges second, bool both_convex);

#endif
