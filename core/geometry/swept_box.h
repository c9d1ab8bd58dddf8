/* The region that a box covers as it moves along a segment. The spatial indexes are searched with
 * it. */
#ifndef SL_GEOMETRY_SWEPT_BOX_H
#define SL_GEOMETRY_SWEPT_BOX_H

#include "geometry/vector.h"

typedef struct sl_swept_box {
    sl_vec from, to; /* the box's centre */
    sl_vec half;     /* half the box's size, padded for the rounding of the tests below */
} sl_swept_box;

static inline sl_swept_box sl_swept_box_grow(sl_swept_box swept, double margin)
{
    swept.half = sl_add(swept.half, (sl_vec){margin, margin});
    return swept;
}

/* Covers a disc that moves from `from` to `to`. */
static inline sl_swept_box sl_swept_box_along(sl_vec from, sl_vec to, double radius)
{
    double size = sl_max(sl_magnitude(from), sl_magnitude(to)) + radius;
    return sl_swept_box_grow((sl_swept_box){.from = from, .to = to},
                             radius + size * SL_FORMULA_ERROR);
}

static inline sl_swept_box sl_swept_box_of(sl_bounds bounds, sl_vec move)
{
    sl_vec center = sl_bounds_center(bounds);
    sl_swept_box swept = sl_swept_box_along(center, sl_add(center, move), 0);
    swept.half = sl_advance(swept.half, sl_sub(bounds.max, bounds.min), 0.5 + SL_FORMULA_ERROR);
    return swept;
}

static inline sl_bounds sl_swept_box_bounds(const sl_swept_box *swept)
{
    sl_bounds path = sl_bounds_of(swept->from, swept->to);
    return (sl_bounds){sl_sub(path.min, swept->half), sl_add(path.max, swept->half)};
}

/* The range of x that the swept box covers within a horizontal strip that it reaches. */
static inline sl_range sl_swept_box_across(const sl_swept_box *swept, double low_y, double high_y)
{
    sl_vec move = sl_sub(swept->to, swept->from);
    double enter = 0;
    double leave = 1;
    if (move.y != 0) {
        enter = sl_clamp((low_y - swept->half.y - swept->from.y) / move.y, 0, 1);
        leave = sl_clamp((high_y + swept->half.y - swept->from.y) / move.y, 0, 1);
    }
    double first = swept->from.x + move.x * enter;
    double second = swept->from.x + move.x * leave;
    return (sl_range){sl_min(first, second) - swept->half.x, sl_max(first, second) + swept->half.x};
}

/* False only if the capsule certainly lies clear of the swept box. */
static inline bool sl_swept_box_may_intersect(const sl_swept_box *swept, sl_vec a, sl_vec b,
                                              double radius)
{
    radius += (sl_max(sl_magnitude(a), sl_magnitude(b)) + radius) * SL_FORMULA_ERROR;
    if (!sl_bounds_intersect(sl_swept_box_bounds(swept),
                             sl_bounds_grow(sl_bounds_of(a, b), radius))) {
        return false;
    }
    sl_vec move = sl_sub(swept->to, swept->from);
    double width =
        fabs(move.x) * (swept->half.y + radius) + fabs(move.y) * (swept->half.x + radius);
    double a_side = sl_cross(move, sl_sub(a, swept->from));
    double b_side = sl_cross(move, sl_sub(b, swept->from));
    width += SL_SMALLEST_TRUSTED;
    return sl_min(a_side, b_side) <= width && sl_max(a_side, b_side) >= -width;
}

#endif
