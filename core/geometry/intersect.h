/* Intersection and distance of two shapes. Each list holds the edges of one shape, in ring order.
 */
#ifndef SL_GEOMETRY_INTERSECT_H
#define SL_GEOMETRY_INTERSECT_H

#include "geometry/edge.h"

/* Whether two shapes are apart, touch or overlap, decided exactly. */
sl_intersection sl_intersect_shapes(sl_context *context, sl_edges first, sl_edges second);

/*
 * The same, where `part` has only those edges of a shape that come near `whole`. This misses the
 * case of `whole` lying entirely inside that shape, so the caller must locate one vertex of
 * `whole`.
 */
sl_intersection sl_intersect_partial(sl_context *context, sl_edges whole, sl_edges part);

/* The least gap between the cores of two shapes, when no two of those cross. */
sl_gap sl_least_gap(sl_context *context, sl_edges first, sl_edges second);

/* The closest point of any of the edges, even from inside a polygon that they belong to. */
sl_closest sl_closest_on_outline(sl_context *context, sl_edges edges, sl_vec point);

/* sl_closest_point, given the shape's edges. */
sl_closest sl_closest_on_edges(sl_context *context, sl_edges edges, sl_vec point);

#endif
