/* Bearings, the depths of surfaces, and the spans that edges make around an eye. */
#include "sight/angular_envelope.h"

double sl_bearing(sl_vec direction)
{
    double share = direction.x / (fabs(direction.x) + fabs(direction.y));
    return direction.y < 0 ? 3 + share : 1 - share;
}

sl_vec sl_bearing_direction(double bearing)
{
    double x = bearing <= 2 ? 1 - bearing : bearing - 3;
    return (sl_vec){x, bearing <= 2 ? 1 - fabs(x) : fabs(x) - 1};
}

double sl_span_degrees(const sl_span *span)
{
    sl_vec start = sl_bearing_direction(span->start);
    sl_vec end = sl_bearing_direction(span->end);
    double degrees = sl_angle((sl_vec){sl_dot(start, end), sl_cross(start, end)});
    return span->end - span->start > 1 && degrees <= 0 ? degrees + 360 : sl_max(degrees, 0);
}

double sl_surface_depth(const sl_surface *surface, sl_vec direction)
{
    const sl_curve *curve = &surface->curve;
    if (surface->kind == SL_RANGE_ARC) {
        return curve->radius / sl_length(direction);
    }
    if (surface->kind == SL_BLIND || surface->height == 0) {
        return 0;
    }
    double divisor = sl_cross(direction, curve->along);
    double furthest = sqrt(surface->height);
    if (surface->kind == SL_NEAR_ARC) {
        double reach = curve->radius * sl_length(direction);
        double beside = sl_cross(direction, curve->origin);
        divisor =
            sl_dot(direction, curve->origin) + sqrt(sl_max((reach - beside) * (reach + beside), 0));
    } else {
        furthest = sl_max(sl_length(curve->origin), sl_length(sl_add(curve->origin, curve->along)));
    }
    /* Seen almost edge on, rounding must not put the surface beyond its own far end. */
    double depth = divisor > 0 ? surface->height / divisor : INFINITY;
    return sl_min(depth, furthest / sl_length(direction));
}

void sl_add_span(sl_context *context, sl_spans *spans, double start, double end,
                 const sl_surface *surface)
{
    const sl_surface *kept = sl_duplicate(context, &context->scratch, surface, 1, sizeof *surface);
    if (!kept) {
        return;
    }
    if (start > end) {
        if (start < SL_FULL_TURN) {
            SL_PUSH(context, spans, (sl_span){start, SL_FULL_TURN, kept});
        }
        start = 0;
    }
    if (start < end) {
        SL_PUSH(context, spans, (sl_span){start, end, kept});
    }
}

static double turn_between(double start, double end)
{
    return end >= start ? end - start : end - start + SL_FULL_TURN;
}

/* Adds a span of at most half a turn. One that seems wider had its ends swapped by rounding. */
static void add_narrow_span(sl_context *context, sl_spans *spans, sl_vec first, sl_vec second,
                            const sl_surface *surface)
{
    double start = sl_bearing(first);
    double end = sl_bearing(second);
    if (turn_between(start, end) < 3) {
        sl_add_span(context, spans, start, end, surface);
    }
}

/* Adds a straight edge, or the flat side of a capsule that is nearer the eye. */
static void add_face(sl_context *context, sl_spans *spans, sl_vec eye, sl_surface surface, int side)
{
    const sl_edge *edge = surface.edge;
    sl_vec start = side > 0 ? edge->a : edge->b;
    sl_vec end = side > 0 ? edge->b : edge->a;
    sl_vec along = sl_sub(end, start);
    sl_vec first = sl_sub(start, eye);
    sl_vec second = sl_sub(end, eye);
    surface.kind = SL_FACE;
    surface.height = sl_accurate_cross(eye, start, start, end);
    if (edge->radius > 0) {
        sl_vec nearer = sl_scale(sl_left(sl_unit(along)), edge->radius);
        first = sl_add(first, nearer);
        second = sl_add(second, nearer);
        surface.height -= edge->radius * sl_length(along);
        bool is_beside = sl_dot(first, along) < 0 && sl_dot(second, along) > 0;
        if (surface.height <= 0 && !is_beside) {
            return;
        }
        surface.height = sl_max(surface.height, 0);
    }
    surface.curve = (sl_curve){.origin = first, .along = along};
    add_narrow_span(context, spans, first, second, &surface);
}

static void add_near_arc(sl_context *context, sl_spans *spans, sl_vec center, sl_surface surface)
{
    double radius = surface.edge->radius;
    double distance = sl_length(center);
    surface.kind = SL_NEAR_ARC;
    surface.curve = (sl_curve){.origin = center, .radius = radius};
    surface.height = sl_max((distance - radius) * (distance + radius), 0);
    double tangent = sqrt(surface.height);
    add_narrow_span(context, spans, sl_rotate(center, (sl_vec){tangent, -radius}),
                    sl_rotate(center, (sl_vec){tangent, radius}), &surface);
}

static void add_round(sl_context *context, sl_spans *spans, sl_vec eye, sl_surface surface)
{
    const sl_edge *edge = surface.edge;
    if (sl_compare_distance(eye, edge->a, edge->b, edge->radius, 0) < 0) {
        sl_add_span(context, spans, 0, SL_FULL_TURN, &surface);
        return;
    }
    add_near_arc(context, spans, sl_sub(edge->a, eye), surface);
    if (!sl_vec_equal(edge->a, edge->b)) {
        add_near_arc(context, spans, sl_sub(edge->b, eye), surface);
        add_face(context, spans, eye, surface, sl_side(edge->a, edge->b, eye));
    }
}

/* An eye on a polygon's boundary is blind between the side that leaves it and the next that
 * arrives. */
static void add_blind_wedge(sl_context *context, sl_spans *spans, sl_vec eye, sl_edges edges,
                            sl_surface surface)
{
    double start = sl_bearing(sl_sub(surface.edge->b, eye));
    double end = start;
    double least = INFINITY;
    sl_spend(context, edges.count);
    for (size_t i = 0; i < edges.count; i++) {
        const sl_edge *other = &edges.items[i];
        if (other->owner == surface.edge->owner && !sl_vec_equal(other->a, eye) &&
            sl_on_segment(other->a, other->b, eye)) {
            double bearing = sl_bearing(sl_sub(other->a, eye));
            if (turn_between(start, bearing) < least) {
                least = turn_between(start, bearing);
                end = bearing;
            }
        }
    }
    sl_add_span(context, spans, start, end, &surface);
}

void sl_add_edge_spans(sl_context *context, sl_spans *spans, sl_vec eye, sl_edges edges,
                       bool is_target)
{
    for (size_t i = 0; i < edges.count && sl_spend(context, 4); i++) {
        const sl_edge *edge = &edges.items[i];
        sl_surface surface = {.kind = SL_BLIND, .is_target = is_target, .edge = edge};
        if (edge->radius > 0) {
            add_round(context, spans, eye, surface);
            continue;
        }
        int side = sl_side(edge->a, edge->b, eye);
        if ((side > 0 && !edge->boundary) || (side < 0 && !edge->one_way)) {
            add_face(context, spans, eye, surface, side);
        } else if (side == 0 && edge->boundary && !sl_vec_equal(edge->b, eye) &&
                   sl_on_segment(edge->a, edge->b, eye)) {
            add_blind_wedge(context, spans, eye, edges, surface);
        }
    }
}
