/* Checks on a caller's numbers. A check that fails also fails the call, and returns false. */
#ifndef SL_GEOMETRY_CHECK_H
#define SL_GEOMETRY_CHECK_H

#include <sightline/shape.h>

#include "base/context.h"
#include "geometry/vector.h"

/* Positions that the library works out, such as a ray's end, may pass SL_MAX_MAGNITUDE. */
#define SL_MAX_COORDINATE 1e31

static inline bool sl_check_between(sl_context *context, const char *name, double value, double low,
                                    double high)
{
    return (value >= low && value <= high) ||
           sl_fail(context, SL_INVALID, "%s must be from %g to %g, got %g", name, low, high, value);
}

static inline bool sl_check_number(sl_context *context, const char *name, double value)
{
    return sl_check_between(context, name, value, -SL_MAX_MAGNITUDE, SL_MAX_MAGNITUDE);
}

static inline bool sl_check_amount(sl_context *context, const char *name, double value)
{
    return sl_check_between(context, name, value, 0, SL_MAX_MAGNITUDE);
}

/* An amount, or INFINITY for no limit. */
static inline bool sl_check_limit(sl_context *context, const char *name, double value)
{
    return value == INFINITY || sl_check_amount(context, name, value);
}

static inline bool sl_check_vector(sl_context *context, const char *name, sl_vec vector)
{
    return (fabs(vector.x) <= SL_MAX_COORDINATE && fabs(vector.y) <= SL_MAX_COORDINATE) ||
           sl_fail(context, SL_INVALID, "%s must be finite and at most %g in size, got (%g, %g)",
                   name, SL_MAX_MAGNITUDE, vector.x, vector.y);
}

/* A returned position must be valid as the next request's input. Fails with SL_TOO_EXPENSIVE. */
static inline bool sl_check_arrival(sl_context *context, sl_vec position)
{
    return sl_magnitude(position) <= SL_MAX_MAGNITUDE ||
           sl_fail(context, SL_TOO_EXPENSIVE,
                   "it would travel past %g, the largest coordinate; take a shorter step",
                   SL_MAX_MAGNITUDE);
}

/* The points of a polyline or polygon are not checked again: its constructor did that. */
static inline bool sl_check_shape(sl_context *context, const sl_shape *shape)
{
    return sl_check_vector(context, "a shape's point", shape->a) &&
           sl_check_vector(context, "a shape's point", shape->b) &&
           sl_check_amount(context, "radius", shape->radius);
}

#endif
