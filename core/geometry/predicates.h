/*
 * Exact geometric decisions. Each computes in doubles with a bound on the error (after Shewchuk,
 * "Adaptive Precision Floating-Point Arithmetic"), and goes to exact.h only when that is unsure.
 */
#ifndef SL_GEOMETRY_PREDICATES_H
#define SL_GEOMETRY_PREDICATES_H

#include "geometry/vector.h"

/* The error in a sum of two products of differences, as a share of the products: four roundings. */
#define SL_PRODUCT_ERROR 0x1p-51

/* A difference of products that keeps this share of their size has lost at most nine bits. */
#define SL_MILD_CANCELLATION 0x1p-9

/* The slow path of sl_cross_sign. */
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

/* Two closed segments are SL_OVERLAPPING only if they cross at a point inside both. */
sl_intersection sl_intersect_segments(sl_vec a, sl_vec b, sl_vec c, sl_vec d);

/* The sign of (the point's distance to the segment) - (radius + other_radius). */
int sl_compare_distance(sl_vec point, sl_vec a, sl_vec b, double radius, double other_radius);

/* The slow path of sl_accurate_cross. */
double sl_rounded_exact_cross(sl_vec a, sl_vec b, sl_vec c, sl_vec d);

/* (b - a) x (d - c), correct to 2^-42 of its own size, even if the products nearly cancel. */
static inline double sl_accurate_cross(sl_vec a, sl_vec b, sl_vec c, sl_vec d)
{
    double first = (b.x - a.x) * (d.y - c.y);
    double second = (b.y - a.y) * (d.x - c.x);
    bool little_cancels =
        fabs(first - second) >= (fabs(first) + fabs(second)) * SL_MILD_CANCELLATION;
    return little_cancels ? first - second : sl_rounded_exact_cross(a, b, c, d);
}

/*
 * The line from `from` to `to` crosses line ab and line cd, parallel to neither. Returns -1 if the
 * crossing with ab comes first, 1 if that with cd does, and 0 if they are one point.
 */
int sl_compare_crossings(sl_vec from, sl_vec to, sl_vec a, sl_vec b, sl_vec c, sl_vec d);

#endif
