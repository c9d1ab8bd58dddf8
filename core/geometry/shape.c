/* Makes, copies and places shapes. Polygons, which need validating, are made in polygon.c. */
#include "geometry/shape.h"

#include "geometry/check.h"

sl_shape sl_point(sl_vec at)
{
    return (sl_shape){.kind = SL_POINT, .a = at, .b = at};
}

sl_shape sl_segment(sl_vec a, sl_vec b)
{
    return sl_capsule(a, b, 0);
}

sl_shape sl_circle(sl_vec center, double radius)
{
    return sl_capsule(center, center, radius);
}

sl_shape sl_capsule(sl_vec a, sl_vec b, double radius)
{
    sl_shape shape = {.a = a, .b = b, .radius = radius};
    if (sl_vec_equal(a, b)) {
        shape.kind = radius > 0 ? SL_CIRCLE : SL_POINT;
    } else {
        shape.kind = radius > 0 ? SL_CAPSULE : SL_SEGMENT;
    }
    return shape;
}

static sl_bounds bounds_of_points(const sl_vec *points, size_t count)
{
    sl_bounds bounds = sl_no_bounds();
    for (size_t i = 0; i < count; i++) {
        bounds = sl_bounds_with(bounds, points[i]);
    }
    return bounds;
}

/* Wraps points that already live in the context's results. */
static void make_one_ring(sl_context *context, sl_shape_kind kind, const sl_vec *points,
                          size_t count, sl_shape *shape)
{
    sl_outline *outline = SL_RESULT(context, sl_outline, 1);
    if (outline) {
        *outline = (sl_outline){
            .points = points,
            .ring_ends = &outline->point_count,
            .point_count = (uint32_t)count,
            .ring_count = 1,
            .bounds = bounds_of_points(points, count),
            .convex = kind == SL_POLYGON,
        };
        *shape = (sl_shape){.kind = kind, .a = points[0], .b = points[0], .outline = outline};
    }
}

static void make_polyline(sl_context *context, const sl_vec *points, size_t count, sl_shape *shape)
{
    sl_vec *distinct = SL_RESULT(context, sl_vec, count);
    if (!distinct) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!sl_check_vector(context, "a polyline's point", points[i])) {
            return;
        }
        if (kept == 0 || !sl_vec_equal(distinct[kept - 1], points[i])) {
            distinct[kept++] = points[i];
        }
    }
    if (kept <= 2) {
        *shape = sl_segment(points[0], points[count - 1]);
    } else {
        make_one_ring(context, SL_POLYLINE, distinct, kept, shape);
    }
}

sl_status sl_polyline(sl_context *context, const sl_vec *points, size_t count, sl_shape *shape)
{
    sl_arena_mark mark = sl_begin(context);
    if (count == 0 || count > INT32_MAX) {
        sl_fail(context, SL_INVALID, "a polyline needs from 1 to 2^31 points, got %zu", count);
    } else {
        make_polyline(context, points, count, shape);
    }
    return sl_end(context, mark);
}

static void make_box(sl_context *context, sl_vec min, sl_vec max, sl_shape *shape)
{
    if (min.x > max.x || min.y > max.y) {
        sl_fail(context, SL_INVALID, "a box's min (%g, %g) must not be above its max (%g, %g)",
                min.x, min.y, max.x, max.y);
    } else if (min.x == max.x || min.y == max.y) {
        *shape = sl_segment(min, max);
    } else {
        const sl_vec corners[] = {min, {max.x, min.y}, max, {min.x, max.y}};
        const sl_vec *kept = sl_duplicate(context, &context->results, corners, 4, sizeof *corners);
        if (kept) {
            make_one_ring(context, SL_POLYGON, kept, 4, shape);
        }
    }
}

sl_status sl_box(sl_context *context, sl_vec min, sl_vec max, sl_shape *shape)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_vector(context, "min", min) && sl_check_vector(context, "max", max)) {
        make_box(context, min, max, shape);
    }
    return sl_end(context, mark);
}

sl_status sl_turned_box(sl_context *context, sl_vec center, sl_vec size, double angle,
                        sl_shape *shape)
{
    sl_arena_mark mark = sl_begin(context);
    sl_shape upright = {0};
    if (sl_check_amount(context, "a box's width", size.x) &&
        sl_check_amount(context, "a box's height", size.y)) {
        make_box(context, sl_scale(size, -0.5), sl_scale(size, 0.5), &upright);
    }
    if (sl_failed(context)) {
        return sl_end(context, mark);
    }
    return sl_shape_place(context, &upright, center, angle, shape);
}

static sl_outline *copy_outline(sl_context *context, sl_arena *arena, const sl_outline *outline,
                                sl_vec **points)
{
    sl_outline *copy = sl_duplicate(context, arena, outline, 1, sizeof *outline);
    *points = sl_duplicate(context, arena, outline->points, outline->point_count, sizeof **points);
    if (!copy || !*points) {
        return NULL;
    }
    copy->points = *points;
    copy->ring_ends = outline->ring_count == 1
                          ? &copy->point_count
                          : sl_duplicate(context, arena, outline->ring_ends, outline->ring_count,
                                         sizeof *outline->ring_ends);
    return copy->ring_ends ? copy : NULL;
}

bool sl_shape_keep(sl_context *context, sl_arena *arena, sl_shape *shape)
{
    if (!shape->outline) {
        return true;
    }
    sl_vec *points = NULL;
    shape->outline = copy_outline(context, arena, shape->outline, &points);
    return shape->outline != NULL;
}

static sl_shape place_in(sl_context *context, sl_arena *arena, const sl_shape *shape,
                         sl_vec position, double angle)
{
    sl_vec turn = angle == 0 ? (sl_vec){1, 0} : sl_direction(angle);
    sl_vec a = sl_add(position, sl_rotate(shape->a, turn));
    if (!shape->outline) {
        return sl_capsule(a, sl_add(position, sl_rotate(shape->b, turn)), shape->radius);
    }
    sl_vec *points = NULL;
    sl_outline *outline = copy_outline(context, arena, shape->outline, &points);
    if (!outline || !sl_spend(context, outline->point_count)) {
        return sl_point(position);
    }
    for (uint32_t i = 0; i < outline->point_count; i++) {
        points[i] = sl_add(position, sl_rotate(points[i], turn));
    }
    outline->bounds = bounds_of_points(points, outline->point_count);
    sl_bounds bounds = outline->bounds;
    if (shape->kind == SL_POLYGON &&
        (bounds.min.x == bounds.max.x || bounds.min.y == bounds.max.y)) {
        return sl_segment(bounds.min,
                          bounds.max); /* so far from the origin that rounding flattened it */
    }
    return (sl_shape){.kind = shape->kind, .a = a, .b = a, .outline = outline};
}

sl_shape sl_placed(sl_context *context, const sl_shape *shape, sl_vec position, double angle)
{
    return place_in(context, &context->scratch, shape, position, angle);
}

sl_status sl_shape_place(sl_context *context, const sl_shape *shape, sl_vec position, double angle,
                         sl_shape *placed)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_shape(context, shape) && sl_check_vector(context, "position", position) &&
        sl_check_number(context, "angle", angle)) {
        *placed = place_in(context, &context->results, shape, position, angle);
    }
    return sl_end(context, mark);
}

sl_bounds sl_shape_bounds(const sl_shape *shape)
{
    if (shape->outline) {
        return shape->outline->bounds;
    }
    return sl_bounds_grow(sl_bounds_of(shape->a, shape->b), shape->radius);
}

double sl_shape_reach(const sl_shape *shape)
{
    if (sl_shape_is_disc(shape)) {
        return shape->radius;
    }
    sl_bounds bounds = shape->outline ? shape->outline->bounds : sl_bounds_of(shape->a, shape->b);
    sl_vec corner = {sl_max(-bounds.min.x, bounds.max.x), sl_max(-bounds.min.y, bounds.max.y)};
    return (sl_length(corner) + shape->radius) * (1 + SL_FORMULA_ERROR);
}

static bool outlines_equal(const sl_outline *first, const sl_outline *second)
{
    if (first == second || !first || !second) {
        return first == second;
    }
    bool equal =
        first->point_count == second->point_count && first->ring_count == second->ring_count;
    for (uint32_t i = 0; equal && i < first->ring_count; i++) {
        equal = first->ring_ends[i] == second->ring_ends[i];
    }
    for (uint32_t i = 0; equal && i < first->point_count; i++) {
        equal = sl_vec_equal(first->points[i], second->points[i]);
    }
    return equal;
}

bool sl_shape_equal(const sl_shape *first, const sl_shape *second)
{
    return first->kind == second->kind && sl_vec_equal(first->a, second->a) &&
           sl_vec_equal(first->b, second->b) && first->radius == second->radius &&
           outlines_equal(first->outline, second->outline);
}
