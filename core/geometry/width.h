/* How narrow a shape is, which sets how far a body may be pushed by default. */
#ifndef SL_GEOMETRY_WIDTH_H
#define SL_GEOMETRY_WIDTH_H

#include "geometry/shape.h"

/* The least distance between two parallel lines that hold the shape between them. */
double sl_least_width(sl_context *context, const sl_shape *shape);

#endif
