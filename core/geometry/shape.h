/* Internal helpers for shapes, beyond the public <sightline/shape.h>. */
#ifndef SL_GEOMETRY_SHAPE_H
#define SL_GEOMETRY_SHAPE_H

#include <sightline/shape.h>

#include "base/context.h"
#include "base/simd_f64x2.h"

static inline bool sl_shape_is_solid(const sl_shape *shape)
{
    return shape->kind >= SL_CIRCLE;
}

static inline bool sl_shape_is_convex(const sl_shape *shape)
{
    return !shape->outline || shape->outline->convex;
}

/* Whether the shape is a circle or point centred on the origin, which a radius alone describes. */
static inline bool sl_shape_is_disc(const sl_shape *shape)
{
    sl_f64x2 ends = sl_f64x2_abs_of(shape->a) + sl_f64x2_abs_of(shape->b);
    return !shape->outline && ends[0] + ends[1] <= 0;
}

/* No point of the shape is further than this from the origin, however it is turned. */
double sl_shape_reach(const sl_shape *shape);

/* sl_shape_place into scratch memory. Returns a point if the call fails. */
sl_shape sl_placed(sl_context *context, const sl_shape *shape, sl_vec position, double angle);

/* Whether the two have the same kind and the same points in the same order. */
bool sl_shape_equal(const sl_shape *first, const sl_shape *second);

/* Copies the shape's outline into the arena. */
bool sl_shape_keep(sl_context *context, sl_arena *arena, sl_shape *shape);

#endif
