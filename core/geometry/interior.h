/* A point that stands for a whole shape: near its middle, and part of it even if it is concave. */
#ifndef SL_GEOMETRY_INTERIOR_H
#define SL_GEOMETRY_INTERIOR_H

#include "geometry/shape.h"

/* Strictly inside a solid, and on a line. For a symmetric convex shape it is the centre. */
sl_vec sl_interior_point(const sl_shape *shape);

#endif
