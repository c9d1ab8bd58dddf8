/* sl_closest_point and sl_relate: the public queries that need no scene. */
#include "geometry/check.h"
#include "geometry/intersect.h"
#include "geometry/penetration.h"

sl_status sl_closest_point(sl_context *context, sl_vec point, const sl_shape *shape,
                           sl_closest *closest)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_vector(context, "point", point) && sl_check_shape(context, shape)) {
        *closest = sl_closest_on_edges(context, sl_shape_edges(context, shape), point);
    }
    return sl_end(context, mark);
}

static sl_relation relate(sl_context *context, const sl_shape *a, const sl_shape *b)
{
    sl_edges first = sl_shape_edges(context, a);
    sl_edges second = sl_shape_edges(context, b);
    sl_intersection intersection = sl_intersect_shapes(context, first, second);
    if (intersection == SL_OVERLAPPING) {
        bool both_convex = sl_shape_is_convex(a) && sl_shape_is_convex(b);
        sl_translation push = sl_penetration(context, first, second, both_convex);
        return (sl_relation){.overlap = true, .depth = push.depth, .normal = push.normal};
    }
    if (intersection == SL_TOUCHING) {
        return (sl_relation){.touching = true};
    }
    double between_cores = sl_least_gap(context, first, second).distance;
    return (sl_relation){.distance = sl_max(between_cores - (a->radius + b->radius), 0)};
}

sl_status sl_relate(sl_context *context, const sl_shape *a, const sl_shape *b,
                    sl_relation *relation)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_shape(context, a) && sl_check_shape(context, b)) {
        *relation = relate(context, a, b);
    }
    return sl_end(context, mark);
}
