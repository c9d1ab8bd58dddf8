/*
 * Exact geometric decisions. Each computes in doubles with a bound on the error (after Shewchuk,
 * "Adaptive Precision Floating-Point Arithmetic"), and goes to exact.h only when that is unsure.
 */
#ifndef SL_GEOMETRY_PREDICATES_H
#define SL_GEOMETRY_PREDICATES_H

#include "geometry/vector.h"

/* Bounds the error in a sum of two products of differences, as a share of the products' sizes. */
#define SL_PRODUCT_ERROR 0x1p-51
/* Below this, a product may have lost bits to underflow. */
#define SL_SMALLEST_TRUSTED 0x1p-900

int sl_cross_sign_exactly(sl_vec a, sl_vec b, sl_vec c, sl_vec d);

/* The sign of (b - a) x (d - c). */
static inline int sl_cross_sign(sl_vec a, sl_vec b, sl_vec c, sl_vec d)
{
    double first = (b.x - a.x) * (d.y - c.y);
    double second = (b.y - a.y) * (d.x - c.x);
    double error = (fabs(first) + fabs(second)) * SL_PRODUCT_ERROR + SL_SMALLEST_TRUSTED;
    if (fabs(first - second) > error) {
        return first > second ? 1 : -1;
    }
    return sl_cross_sign_exactly(a, b, c, d);
}

/* The sign of (b - a) . (d - c). */
static inline int sl_dot_sign(sl_vec a, sl_vec b, sl_vec c, sl_vec d)
{
    return sl_cross_sign(a, b, sl_left(c), sl_left(d));
}

/* 1 if the point is to the left of the line from a to b, -1 if to its right, 0 if on it. */
static inline int sl_side(sl_vec a, sl_vec b, sl_vec point)
{
    return sl_cross_sign(a, b, a, point);
}

/* Whether the point is on the closed segment. */
static inline bool sl_on_segment(sl_vec a, sl_vec b, sl_vec point)
{
    return sl_bounds_contain(sl_bounds_of(a, b), point) && sl_side(a, b, point) == 0;
}

typedef enum sl_intersection {
    SL_APART,
    SL_TOUCHING,
    SL_OVERLAPPING,
} sl_intersection;

/* How two closed segments meet: SL_OVERLAPPING when they cross at a point inside both. */
sl_intersection sl_intersect_segments(sl_vec a, sl_vec b, sl_vec c, sl_vec d);

/* The sign of (the point's distance to the segment) - (radius + other_radius). */
int sl_compare_distance(sl_vec point, sl_vec a, sl_vec b, double radius, double other_radius);

double sl_rounded_exact_cross(sl_vec a, sl_vec b, sl_vec c, sl_vec d);

/* (b - a) x (d - c), correct to 2^-42 of its own size however much cancels. */
static inline double sl_accurate_cross(sl_vec a, sl_vec b, sl_vec c, sl_vec d)
{
    double first = (b.x - a.x) * (d.y - c.y);
    double second = (b.y - a.y) * (d.x - c.x);
    bool little_cancels = fabs(first - second) >= (fabs(first) + fabs(second)) * 0x1p-9;
    return little_cancels ? first - second : sl_rounded_exact_cross(a, b, c, d);
}

/*
 * The line from `from` to `to` crosses line ab and line cd, parallel to neither. Returns -1 if it
 * reaches ab first, 1 if cd, and 0 if both at one point.
 */
int sl_compare_crossings(sl_vec from, sl_vec to, sl_vec a, sl_vec b, sl_vec c, sl_vec d);

#endif
