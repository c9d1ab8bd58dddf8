/* Breaks shapes into edges, and measures and intersects single edges. */
#include "geometry/edge.h"

#include <assert.h>

size_t sl_shape_edge_count(const sl_shape *shape)
{
    if (!shape->outline) {
        return 1;
    }
    return shape->outline->point_count - (shape->kind == SL_POLYLINE ? 1U : 0U);
}

void sl_write_edges(const sl_shape *shape, sl_edge model, sl_edge *edges)
{
    model.radius = shape->radius;
    model.boundary = shape->kind == SL_POLYGON;
    const sl_outline *outline = shape->outline;
    if (!outline) {
        model.a = shape->a;
        model.b = shape->b;
        *edges = model;
        return;
    }
    uint32_t start = 0;
    for (uint32_t ring = 0; ring < outline->ring_count; ring++) {
        uint32_t end = outline->ring_ends[ring];
        assert(start < end && end <= outline->point_count);
        for (uint32_t i = start; i < (model.boundary ? end : end - 1); i++) {
            model.a = outline->points[i];
            model.b = outline->points[i + 1 < end ? i + 1 : start];
            edges[i] = model;
        }
        start = end;
    }
}

sl_edges sl_shape_edges(sl_context *context, const sl_shape *shape)
{
    size_t count = sl_shape_edge_count(shape);
    sl_edge *items = sl_spend(context, count) ? SL_SCRATCH(context, sl_edge, count) : NULL;
    if (!items) {
        return (sl_edges){0};
    }
    sl_write_edges(shape, (sl_edge){.blocks = UINT8_MAX}, items);
    return (sl_edges){.items = items, .count = count};
}

/* Whether the shape is a polygon of one ring, which rounding does not flatten at this position. */
static bool is_one_ring(const sl_shape *shape, sl_vec position)
{
    if (shape->kind != SL_POLYGON || shape->outline->ring_count > 1) {
        return false;
    }
    sl_vec low = sl_add(position, shape->outline->bounds.min);
    sl_vec high = sl_add(position, shape->outline->bounds.max);
    return low.x < high.x && low.y < high.y;
}

/* As sl_placed does it, since even a turn by 0 may change the sign of a zero. */
static sl_vec moved_point(sl_vec point, sl_vec position)
{
    return sl_add(position, sl_rotate(point, (sl_vec){1, 0}));
}

static void write_moved_ring(const sl_outline *ring, sl_vec position, sl_edge *sides)
{
    sl_vec end = moved_point(ring->points[0], position);
    for (size_t i = ring->point_count; i-- > 0;) {
        sl_vec start = moved_point(ring->points[i], position);
        sides[i] = (sl_edge){start, end, .blocks = UINT8_MAX, .boundary = true};
        end = start;
    }
}

/* The usual shapes are written in one step, without the copy that sl_placed makes. */
sl_edges sl_placed_edges(sl_context *context, const sl_shape *shape, sl_vec position, double angle)
{
    if (angle != 0 || (shape->outline && !is_one_ring(shape, position))) {
        const sl_shape placed = sl_placed(context, shape, position, angle);
        return sl_shape_edges(context, &placed);
    }
    size_t count = sl_shape_edge_count(shape);
    size_t work = shape->outline ? 2 * count : count;
    sl_edge *items = sl_spend(context, work) ? SL_SCRATCH(context, sl_edge, count) : NULL;
    if (!items) {
        return (sl_edges){0};
    }
    if (shape->outline) {
        write_moved_ring(shape->outline, position, items);
    } else {
        *items = (sl_edge){moved_point(shape->a, position), moved_point(shape->b, position),
                           shape->radius, .blocks = UINT8_MAX};
    }
    return (sl_edges){.items = items, .count = count};
}

sl_bounds sl_edges_bounds(sl_edges edges)
{
    sl_f64x2 low = {INFINITY, INFINITY};
    sl_f64x2 high = -low;
    for (size_t i = 0; i < edges.count; i++) {
        sl_f64x2 a = sl_f64x2_of(edges.items[i].a);
        sl_f64x2 b = sl_f64x2_of(edges.items[i].b);
        low = sl_f64x2_min(low, sl_f64x2_min(a, b) - edges.items[i].radius);
        high = sl_f64x2_max(high, sl_f64x2_max(a, b) + edges.items[i].radius);
    }
    return (sl_bounds){sl_vec_of(low), sl_vec_of(high)};
}

static double parameter_on_segment(sl_vec a, sl_vec b, sl_vec point)
{
    sl_vec along = sl_sub(b, a);
    double square = sl_dot(along, along);
    return square > 0 ? sl_clamp(sl_dot(sl_sub(point, a), along) / square, 0, 1) : 0;
}

/* The gap from the segment's closest point to `point`. Beside the segment, the gap is taken as the
 * height over the line, which stays precise for long segments and far from the origin. */
static sl_gap gap_to_segment(sl_vec a, sl_vec b, sl_vec point)
{
    sl_vec along = sl_sub(b, a);
    bool before = sl_dot(sl_sub(point, a), along) <= 0;
    if (before || sl_dot(sl_sub(point, b), along) >= 0) {
        sl_vec offset = sl_sub(point, before ? a : b);
        return (sl_gap){sl_length(offset), sl_unit(offset)};
    }
    double height = sl_accurate_cross(a, b, a, point) / sl_length(along);
    sl_vec normal = sl_left(sl_unit(along));
    return (sl_gap){fabs(height), height < 0 ? sl_negate(normal) : normal};
}

sl_vec sl_closest_on_segment(sl_vec a, sl_vec b, sl_vec point, double *t)
{
    double place = parameter_on_segment(a, b, point);
    if (t) {
        *t = place;
    }
    if (place == 0 || place == 1) {
        return place == 0 ? a : b;
    }
    if (a.x == b.x || a.y == b.y) {
        return a.x == b.x ? (sl_vec){a.x, point.y} : (sl_vec){point.x, a.y};
    }
    sl_vec along = sl_sub(b, a);
    double height = sl_accurate_cross(a, b, a, point) / sl_dot(along, along);
    return sl_advance(point, sl_left(along), -height);
}

sl_closest sl_closest_on_edge(const sl_edge *edge, sl_vec point)
{
    sl_closest closest = {0};
    closest.point = sl_closest_on_segment(edge->a, edge->b, point, &closest.t);
    sl_gap gap = gap_to_segment(edge->a, edge->b, point);
    closest.distance = gap.distance;
    if (edge->radius > 0) {
        closest.inside = sl_compare_distance(point, edge->a, edge->b, edge->radius, 0) <= 0;
        closest.point =
            closest.inside ? point : sl_advance(closest.point, gap.normal, edge->radius);
        closest.distance = closest.inside ? 0 : sl_max(gap.distance - edge->radius, 0);
    }
    return closest;
}

/* The least of sl_compare_distance over the ends of one edge against the core of the other. */
static int compare_ends(const sl_edge *ends, const sl_edge *core)
{
    int order = sl_compare_distance(ends->a, core->a, core->b, ends->radius, core->radius);
    if (order < 0 || sl_vec_equal(ends->a, ends->b)) {
        return order;
    }
    int other = sl_compare_distance(ends->b, core->a, core->b, ends->radius, core->radius);
    return other < order ? other : order;
}

sl_intersection sl_intersect_edges(const sl_edge *first, const sl_edge *second)
{
    if (first->radius == 0 && second->radius == 0) {
        return sl_intersect_segments(first->a, first->b, second->a, second->b);
    }
    if (!sl_bounds_intersect(sl_edge_bounds(first), sl_edge_bounds(second))) {
        return SL_APART;
    }
    int order = 0;
    if (sl_vec_equal(first->a, first->b)) {
        order = compare_ends(first, second);
    } else if (sl_vec_equal(second->a, second->b)) {
        order = compare_ends(second, first);
    } else if (sl_intersect_segments(first->a, first->b, second->a, second->b) != SL_APART) {
        order = -1;
    } else {
        int one = compare_ends(first, second);
        int other = compare_ends(second, first);
        order = other < one ? other : one;
    }
    if (order == 0) {
        return SL_TOUCHING;
    }
    return order < 0 ? SL_OVERLAPPING : SL_APART;
}

static void keep_smaller(sl_gap *least, sl_gap gap, double sign)
{
    if (gap.distance < least->distance) {
        *least = (sl_gap){gap.distance, sl_scale(gap.normal, sign)};
    }
}

sl_gap sl_gap_between(const sl_edge *first, const sl_edge *second)
{
    sl_gap least = gap_to_segment(second->a, second->b, first->a);
    if (!sl_vec_equal(first->a, first->b)) {
        keep_smaller(&least, gap_to_segment(second->a, second->b, first->b), 1);
        keep_smaller(&least, gap_to_segment(first->a, first->b, second->a), -1);
        keep_smaller(&least, gap_to_segment(first->a, first->b, second->b), -1);
    }
    return least;
}
