/* The region that a box covers as it moves along a segment: what the indexes are searched with. */
#ifndef SL_GEOMETRY_SWEPT_BOX_H
#define SL_GEOMETRY_SWEPT_BOX_H

#include "geometry/vector.h"

typedef struct sl_swath {
    sl_vec from, to; /* the box's centre */
    sl_vec half;     /* half its size, with room for the rounding of the tests below */
} sl_swath;

static inline sl_swath sl_swath_grow(sl_swath swath, double margin)
{
    swath.half = sl_add(swath.half, (sl_vec){margin, margin});
    return swath;
}

static inline sl_swath sl_swath_along(sl_vec from, sl_vec to, double radius)
{
    double size = sl_max(sl_magnitude(from), sl_magnitude(to)) + radius;
    return sl_swath_grow((sl_swath){.from = from, .to = to}, radius + size * 0x1p-48);
}

static inline sl_swath sl_swath_of(sl_bounds bounds, sl_vec move)
{
    sl_vec center = sl_bounds_center(bounds);
    sl_swath swath = sl_swath_along(center, sl_add(center, move), 0);
    swath.half = sl_advance(swath.half, sl_sub(bounds.max, bounds.min), 0.5 + 0x1p-48);
    return swath;
}

static inline sl_bounds sl_swath_bounds(const sl_swath *swath)
{
    sl_bounds path = sl_bounds_of(swath->from, swath->to);
    return (sl_bounds){sl_sub(path.min, swath->half), sl_add(path.max, swath->half)};
}

/* The x that the swath covers between two values of y that it reaches. */
static inline sl_range sl_swath_across(const sl_swath *swath, double low_y, double high_y)
{
    sl_vec move = sl_sub(swath->to, swath->from);
    double enter = 0;
    double leave = 1;
    if (move.y != 0) {
        enter = sl_clamp((low_y - swath->half.y - swath->from.y) / move.y, 0, 1);
        leave = sl_clamp((high_y + swath->half.y - swath->from.y) / move.y, 0, 1);
    }
    double first = swath->from.x + move.x * enter;
    double second = swath->from.x + move.x * leave;
    return (sl_range){sl_min(first, second) - swath->half.x, sl_max(first, second) + swath->half.x};
}

/* False only if the capsule certainly lies clear of the swath. */
static inline bool sl_swath_may_meet(const sl_swath *swath, sl_vec a, sl_vec b, double radius)
{
    if (!sl_bounds_meet(sl_swath_bounds(swath), sl_bounds_grow(sl_bounds_of(a, b), radius))) {
        return false;
    }
    sl_vec move = sl_sub(swath->to, swath->from);
    radius += (sl_max(sl_magnitude(a), sl_magnitude(b)) + radius) * 0x1p-48;
    double width =
        fabs(move.x) * (swath->half.y + radius) + fabs(move.y) * (swath->half.x + radius);
    double a_side = sl_cross(move, sl_sub(a, swath->from));
    double b_side = sl_cross(move, sl_sub(b, swath->from));
    width += 0x1p-900;
    return sl_min(a_side, b_side) <= width && sl_max(a_side, b_side) >= -width;
}

#endif
