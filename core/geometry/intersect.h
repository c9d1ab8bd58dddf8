/* Whether, and how far apart, two shapes are. Each list holds edges of one shape, in ring order. */
#ifndef SL_GEOMETRY_INTERSECT_H
#define SL_GEOMETRY_INTERSECT_H

#include "geometry/edge.h"

/* Exact. */
sl_intersection sl_intersect_shapes(sl_context *context, sl_edges first, sl_edges second);

/*
 * The same when `part` is only those edges of a shape that come near `whole`. It cannot tell that
 * `whole` lies clear inside that shape: the caller asks that about any one of `whole`'s vertices.
 */
sl_intersection sl_intersect_partial(sl_context *context, sl_edges whole, sl_edges part);

/* The least gap between the cores of two shapes, when no two of those cross. */
sl_gap sl_least_gap(sl_context *context, sl_edges first, sl_edges second);

/* The closest point of any of the edges, even from inside a polygon that they belong to. */
sl_closest sl_closest_on_outline(sl_context *context, sl_edges edges, sl_vec point);

/* sl_closest_point, given the shape's edges. */
sl_closest sl_closest_on_edges(sl_context *context, sl_edges edges, sl_vec point);

#endif
