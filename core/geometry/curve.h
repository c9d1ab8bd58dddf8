/* Where whole lines and circles cross, in rounded arithmetic. */
#ifndef SL_GEOMETRY_CURVE_H
#define SL_GEOMETRY_CURVE_H

#include "geometry/vector.h"

#include <stddef.h>

/* With a radius, the circle about `origin`. Without, the line through `origin` along `along`. */
typedef struct sl_curve {
    sl_vec origin;
    sl_vec along;
    double radius;
} sl_curve;

/* Returns the number of points written. Curves that coincide give none. */
size_t sl_curves_cross(const sl_curve *first, const sl_curve *second, sl_vec points[2]);

#endif
