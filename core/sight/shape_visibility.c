/*
 * Merges the target's envelope with those of the observer's limits and of the walls between them,
 * and measures what is left of the target.
 */
#include "sight/shape_visibility.h"

#include "geometry/intersect.h"
#include "geometry/tolerance.h"

static bool shows_target(const sl_span *span)
{
    return span->surface->is_target && span->end - span->start > SL_NARROWEST_GAP;
}

static double target_degrees(sl_spans envelope)
{
    double degrees = 0;
    for (size_t i = 0; i < envelope.count; i++) {
        degrees += shows_target(&envelope.items[i]) ? sl_span_degrees(&envelope.items[i]) : 0;
    }
    return degrees;
}

static sl_spans target_spans(sl_spans envelope)
{
    size_t kept = 0;
    for (size_t i = 0; i < envelope.count; i++) {
        if (shows_target(&envelope.items[i])) {
            envelope.items[kept++] = envelope.items[i];
        }
    }
    envelope.count = kept;
    return envelope;
}

static sl_edges occluders_of(sl_context *context, const sl_observer *observer, sl_edges target,
                             uint32_t own_slot)
{
    sl_bounds bounds = sl_edges_bounds(target);
    sl_swept_box swept =
        sl_swept_box_of(bounds, sl_sub(observer->position, sl_bounds_center(bounds)));
    if (observer->range < sl_magnitude(swept.half)) {
        swept = sl_swept_box_along(observer->position, observer->position, observer->range);
    }
    sl_edges walls =
        sl_walls_near(context, observer->scene, sl_sight_channel(observer->scene), &swept);
    size_t kept = 0;
    for (size_t i = 0; i < walls.count; i++) {
        if (walls.items[i].owner != own_slot) {
            walls.items[kept++] = walls.items[i];
        }
    }
    walls.count = kept;
    return walls;
}

/* The nearest wall in front of the middle of the widest span. */
static const sl_wall *occluder_of_spans(sl_context *context, const sl_observer *observer,
                                        sl_spans spans)
{
    const sl_span *widest = &spans.items[0];
    for (size_t i = 1; i < spans.count; i++) {
        const sl_span *span = &spans.items[i];
        widest = span->end - span->start > widest->end - widest->start ? span : widest;
    }
    sl_vec direction = sl_bearing_direction((widest->start + widest->end) / 2);
    double depth = sl_surface_depth(widest->surface, direction) * (1 + SL_NEAR_TIE);
    return sl_nearest_occluder(context, observer, sl_advance(observer->position, direction, depth));
}

/* Keeps the verdict that got furthest: range, then fov, then wall, then seen. */
static void try_point(sl_context *context, const sl_observer *observer, sl_vec point,
                      sl_visibility *visibility)
{
    sl_verdict verdict = sl_point_verdict(context, observer, point);
    if (verdict == SL_SEEN || verdict > visibility->verdict) {
        visibility->verdict = verdict;
        visibility->blocked_by =
            verdict == SL_BEHIND_WALL ? sl_nearest_occluder(context, observer, point) : NULL;
    }
}

/* Spans miss what shows at single points: a line seen end on, a corner on a wall's face, or a shape
 * that just reaches the range. */
static void try_single_points(sl_context *context, const sl_observer *observer, sl_edges target,
                              const sl_closest *closest, bool has_width, sl_visibility *visibility)
{
    for (size_t i = 0; i < target.count && visibility->verdict != SL_SEEN && sl_spend(context, 2);
         i++) {
        const sl_edge *edge = &target.items[i];
        try_point(context, observer, edge->a, visibility);
        if (!edge->boundary && visibility->verdict != SL_SEEN) {
            try_point(context, observer, edge->b, visibility);
        }
    }
    if (visibility->verdict != SL_SEEN &&
        (!has_width || closest->distance >= observer->range * (1 - 4 * SL_DIRECTION_ERROR))) {
        sl_observer in_range = *observer;
        in_range.range = INFINITY;
        try_point(context, &in_range, closest->point, visibility);
    }
}

static bool reaches_range(const sl_observer *observer, sl_edges target, const sl_closest *closest)
{
    bool reaches = closest->distance <= observer->range;
    for (size_t i = 0; i < target.count && !reaches; i++) {
        const sl_edge *edge = &target.items[i];
        reaches = sl_compare_distance(observer->position, edge->a, edge->b, edge->radius,
                                      observer->range) <= 0;
    }
    return reaches;
}

static sl_visibility shape_visibility(sl_context *context, const sl_observer *observer,
                                      sl_edges target, uint32_t own_slot)
{
    sl_closest closest = sl_closest_on_edges(context, target, observer->position);
    if (closest.distance == 0) {
        return (sl_visibility){.verdict = SL_SEEN, .exposure = 1};
    }
    if (!reaches_range(observer, target, &closest)) {
        return (sl_visibility){.verdict = SL_OUT_OF_RANGE};
    }
    sl_spans spans = {0};
    sl_add_edge_spans(context, &spans, observer->position, target, true);
    sl_spans whole = sl_lower_envelope(context, observer->position, spans);
    sl_spans limits = sl_limits_envelope(context, observer, SL_FOV_SLACK_DEGREES);
    sl_spans in_cone = target_spans(sl_merge_envelopes(context, observer->position, whole, limits));
    double whole_degrees = target_degrees(whole);

    sl_visibility visibility = {.verdict = SL_OUT_OF_FOV};
    if (in_cone.count > 0) {
        sl_spans walls =
            sl_wall_envelope(context, observer, occluders_of(context, observer, target, own_slot));
        double seen =
            target_degrees(sl_merge_envelopes(context, observer->position, in_cone, walls));
        if (seen > 0) {
            double share = seen / whole_degrees;
            return (sl_visibility){.verdict = SL_SEEN,
                                   .exposure = share > 1 - SL_DIRECTION_ERROR ? 1 : share};
        }
        visibility.blocked_by = occluder_of_spans(context, observer, in_cone);
        visibility.verdict = SL_BEHIND_WALL;
    }
    try_single_points(context, observer, target, &closest, whole_degrees > 0, &visibility);
    visibility.exposure = visibility.verdict == SL_SEEN && whole_degrees == 0 ? 1 : 0;
    return visibility;
}

sl_visibility sl_shape_visibility(sl_context *context, const sl_observer *observer, sl_edges target,
                                  uint32_t own_slot)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_visibility visibility = shape_visibility(context, observer, target, own_slot);
    sl_arena_rewind(&context->scratch, mark);
    return visibility;
}

bool sl_sees_disc(sl_context *context, const sl_observer *observer, sl_vec center, double radius)
{
    sl_verdict at_center = sl_point_verdict(context, observer, center);
    if (at_center == SL_SEEN || radius == 0) {
        return at_center == SL_SEEN;
    }
    if (sl_is_clear_of_cone(observer, center, radius)) {
        return false;
    }
    sl_edge disc = {.a = center, .b = center, .radius = radius};
    sl_edges target = {.items = &disc, .count = 1};
    return sl_shape_visibility(context, observer, target, SL_NOWHERE).verdict == SL_SEEN;
}

bool sl_sees_entity(sl_context *context, const sl_observer *observer, const sl_entity *target)
{
    if (sl_shape_is_disc(&target->shape) || sl_vec_equal(observer->position, target->position)) {
        return sl_sees_disc(context, observer, target->position, target->shape.radius);
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges edges = sl_entity_edges(context, target);
    bool is_seen = edges.count > 0 &&
                   (sl_point_verdict(context, observer, edges.items[0].a) == SL_SEEN ||
                    sl_shape_visibility(context, observer, edges, SL_NOWHERE).verdict == SL_SEEN);
    sl_arena_rewind(&context->scratch, mark);
    return is_seen;
}
