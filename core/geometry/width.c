/* The least width of an outline, by rotating calipers round its convex hull. */
#include "geometry/width.h"

#include "base/list.h"
#include "geometry/vector.h"

/* Twice the area of the triangle: positive if `point` is left of the line from `a` to `b`. */
static double height_over(sl_vec a, sl_vec b, sl_vec point)
{
    return sl_cross(sl_sub(b, a), sl_sub(point, a));
}

/* Andrew's monotone chain. `hull` has room for twice the sorted points, and ends with its first. */
static size_t wrap(const sl_vec *sorted, size_t count, sl_vec *hull)
{
    size_t length = 0;
    size_t fixed = 1; /* the points of the hull that can no longer be dropped */
    for (size_t i = 0; i < 2 * count - 1; i++) {
        sl_vec point = sorted[i < count ? i : 2 * count - 2 - i];
        fixed = i == count ? length : fixed;
        while (length > fixed && height_over(hull[length - 2], hull[length - 1], point) <= 0) {
            length--;
        }
        hull[length++] = point;
    }
    return length - 1;
}

static double width_of_hull(const sl_vec *hull, size_t count)
{
    double least = count > 2 ? INFINITY : 0;
    size_t opposite = 1;
    for (size_t i = 0; i < count && least > 0; i++) {
        sl_vec a = hull[i];
        sl_vec b = hull[i + 1];
        while (height_over(a, b, hull[opposite + 1]) > height_over(a, b, hull[opposite])) {
            opposite = (opposite + 1) % count;
        }
        least = sl_min(least, height_over(a, b, hull[opposite]) / sl_distance(a, b));
    }
    return sl_max(least, 0);
}

double sl_least_width(sl_context *context, const sl_shape *shape)
{
    if (!shape->outline) {
        return 2 * shape->radius;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    size_t count = shape->outline->ring_ends[0];
    sl_vec *sorted =
        sl_duplicate(context, &context->scratch, shape->outline->points, count, sizeof *sorted);
    sl_vec *hull = SL_SCRATCH(context, sl_vec, 2 * count);
    double width = 0;
    if (sorted && hull && sl_spend(context, 8 * count)) {
        sl_sort(sorted, count, sizeof *sorted, sl_compare_points);
        width = width_of_hull(hull, wrap(sorted, count, hull));
    }
    sl_arena_rewind(&context->scratch, mark);
    return width;
}
