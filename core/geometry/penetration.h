/* The penetration depth and normal of two shapes that overlap. */
#ifndef SL_GEOMETRY_PENETRATION_H
#define SL_GEOMETRY_PENETRATION_H

#include "geometry/edge.h"

typedef struct sl_translation {
    double depth;
    sl_vec normal;
} sl_translation;

/* Once `depth * normal` is added to the first shape's points in doubles, they no longer overlap. */
sl_translation sl_penetration(sl_context *context, sl_edges first, sl_edges second,
                              bool both_convex);

#endif
