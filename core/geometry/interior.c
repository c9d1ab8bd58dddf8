/* Finds a point of a shape: the middle of its bounds, unless that is not part of the shape. */
#include "geometry/interior.h"

#include "geometry/edge.h"

/* The middle of a right triangle's bounds is on its side, so it leans towards the vertices. */
static sl_vec convex_interior(const sl_outline *outline, sl_vec middle)
{
    sl_vec lean = {0, 0};
    for (uint32_t i = 0; i < outline->point_count; i++) {
        lean = sl_add(lean, sl_sub(outline->points[i], middle));
    }
    bool is_symmetric = sl_magnitude(lean) <= sl_bounds_extent(outline->bounds) * SL_NEAR_TIE;
    return is_symmetric ? middle : sl_advance(middle, lean, 1.0 / 256 / outline->point_count);
}

static sl_vec nearest_on_polyline(const sl_outline *outline, sl_vec middle)
{
    sl_vec best = outline->points[0];
    for (uint32_t i = 1; i < outline->point_count; i++) {
        sl_vec point =
            sl_closest_on_segment(outline->points[i - 1], outline->points[i], middle, NULL);
        best = sl_distance(point, middle) < sl_distance(best, middle) ? point : best;
    }
    return best;
}

/* A height near `y` that is well clear of every vertex. */
static double clear_height(const sl_outline *outline, double y, double margin)
{
    sl_range gap = {outline->bounds.min.y, outline->bounds.max.y};
    for (uint32_t i = 0; i < outline->point_count; i++) {
        double height = outline->points[i].y;
        if (height <= y + margin) {
            gap.low = sl_max(gap.low, height);
        } else {
            gap.high = sl_min(gap.high, height);
        }
    }
    return gap.low < y - margin ? y : (gap.low + gap.high) / 2;
}

/* The part of a level line between the two sides that are nearest to a point on it. */
typedef struct chord {
    sl_range x;
    bool is_inside;
} chord;

static chord chord_at(const sl_outline *outline, sl_vec point)
{
    chord found = {{-INFINITY, INFINITY}, false};
    uint32_t start = 0;
    for (uint32_t ring = 0; ring < outline->ring_count; ring++) {
        uint32_t end = outline->ring_ends[ring];
        for (uint32_t i = start; i < end; i++) {
            sl_vec a = outline->points[i];
            sl_vec b = outline->points[i + 1 < end ? i + 1 : start];
            if ((a.y > point.y) == (b.y > point.y)) {
                continue;
            }
            double x = a.x + (b.x - a.x) * ((point.y - a.y) / (b.y - a.y));
            if (x <= point.x) {
                found.x.low = sl_max(found.x.low, x);
                found.is_inside = !found.is_inside;
            } else {
                found.x.high = sl_min(found.x.high, x);
            }
        }
        start = end;
    }
    return found;
}

static sl_vec concave_interior(const sl_outline *outline, sl_vec middle)
{
    double margin = sl_bounds_extent(outline->bounds) * SL_NEAR_TIE;
    sl_vec point = {middle.x, clear_height(outline, middle.y, margin)};
    chord around = chord_at(outline, point);
    sl_range gaps = {point.x - around.x.low, around.x.high - point.x};
    if (around.is_inside && sl_min(gaps.low, gaps.high) > margin) {
        return point;
    }
    if (!around.is_inside) {
        point.x = gaps.low < gaps.high ? around.x.low - margin : around.x.high + margin;
        around = chord_at(outline, point);
    }
    return around.is_inside ? (sl_vec){(around.x.low + around.x.high) / 2, point.y} : point;
}

sl_vec sl_interior_point(const sl_shape *shape)
{
    sl_vec middle = sl_bounds_center(sl_shape_bounds(shape));
    if (!shape->outline) {
        return middle;
    }
    if (shape->kind == SL_POLYLINE) {
        return nearest_on_polyline(shape->outline, middle);
    }
    return shape->outline->convex ? convex_interior(shape->outline, middle)
                                  : concave_interior(shape->outline, middle);
}
