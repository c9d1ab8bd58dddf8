#include "sight/shape_visibility.h"

#include "geometry/intersect.h"
#include "geometry/tolerance.h"

static bool shows_target(const sl_span *span)
{
    return span->surface->is_target && span->end - span->start > SL_NARROWEST_GAP;
}

static double target_degrees(sl_spans cover)
{
    double degrees = 0;
    for (size_t i = 0; i < cover.count; i++) {
        degrees += shows_target(&cover.items[i]) ? sl_span_degrees(&cover.items[i]) : 0;
    }
    return degrees;
}

static sl_spans target_spans(sl_spans cover)
{
    size_t kept = 0;
    for (size_t i = 0; i < cover.count; i++) {
        if (shows_target(&cover.items[i])) {
            cover.items[kept++] = cover.items[i];
        }
    }
    cover.count = kept;
    return cover;
}

static sl_edges walls_before(sl_context *context, const sl_eye *eye, sl_edges target,
                             uint32_t own_slot)
{
    sl_bounds bounds = sl_edges_bounds(target);
    sl_swept_box swept = sl_swept_box_of(bounds, sl_sub(eye->position, sl_bounds_center(bounds)));
    if (eye->range < sl_magnitude(swept.half)) {
        swept = sl_swept_box_along(eye->position, eye->position, eye->range);
    }
    sl_edges walls = sl_walls_near(context, eye->scene, SL_SIGHT, &swept);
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
static const sl_wall *wall_before_spans(sl_context *context, const sl_eye *eye, sl_spans spans)
{
    const sl_span *widest = &spans.items[0];
    for (size_t i = 1; i < spans.count; i++) {
        const sl_span *span = &spans.items[i];
        widest = span->end - span->start > widest->end - widest->start ? span : widest;
    }
    sl_vec direction = sl_bearing_direction((widest->start + widest->end) / 2);
    double depth = sl_surface_depth(widest->surface, direction) * (1 + 0x1p-30);
    return sl_wall_before(context, eye, sl_advance(eye->position, direction, depth));
}

/* Keeps the verdict that got furthest: range, then fov, then wall, then seen. */
static void judge_one_point(sl_context *context, const sl_eye *eye, sl_vec point,
                            sl_judgement *judgement)
{
    sl_verdict verdict = sl_judge_point(context, eye, point);
    if (verdict == SL_SEEN || verdict > judgement->verdict) {
        judgement->verdict = verdict;
        judgement->blocked_by =
            verdict == SL_BEHIND_WALL ? sl_wall_before(context, eye, point) : NULL;
    }
}

/* Spans miss what shows at single points: a line seen end on, a corner on a wall's face, or a shape
 * that just reaches the range. */
static void judge_single_points(sl_context *context, const sl_eye *eye, sl_edges target,
                                const sl_closest *closest, bool has_width, sl_judgement *judgement)
{
    for (size_t i = 0; i < target.count && judgement->verdict != SL_SEEN && sl_spend(context, 2);
         i++) {
        const sl_edge *edge = &target.items[i];
        judge_one_point(context, eye, edge->a, judgement);
        if (!edge->boundary && judgement->verdict != SL_SEEN) {
            judge_one_point(context, eye, edge->b, judgement);
        }
    }
    if (judgement->verdict != SL_SEEN &&
        (!has_width || closest->distance >= eye->range * (1 - 0x1p-38))) {
        sl_eye in_range = *eye;
        in_range.range = INFINITY;
        judge_one_point(context, &in_range, closest->point, judgement);
    }
}

static bool reaches_range(const sl_eye *eye, sl_edges target, const sl_closest *closest)
{
    bool reaches = closest->distance <= eye->range;
    for (size_t i = 0; i < target.count && !reaches; i++) {
        const sl_edge *edge = &target.items[i];
        reaches =
            sl_compare_distance(eye->position, edge->a, edge->b, edge->radius, eye->range) <= 0;
    }
    return reaches;
}

static sl_judgement judge(sl_context *context, const sl_eye *eye, sl_edges target,
                          uint32_t own_slot)
{
    sl_closest closest = sl_closest_on_edges(context, target, eye->position);
    if (closest.distance == 0) {
        return (sl_judgement){.verdict = SL_SEEN, .exposure = 1};
    }
    if (!reaches_range(eye, target, &closest)) {
        return (sl_judgement){.verdict = SL_OUT_OF_RANGE};
    }
    sl_spans spans = {0};
    sl_add_edge_spans(context, &spans, eye->position, target, true);
    sl_spans whole = sl_cover(context, eye->position, spans);
    sl_spans limits = sl_eye_limits(context, eye, SL_FOV_SLACK_DEGREES);
    sl_spans in_cone = target_spans(sl_merge_covers(context, eye->position, whole, limits));
    double whole_degrees = target_degrees(whole);

    sl_judgement judgement = {.verdict = SL_OUT_OF_FOV};
    if (in_cone.count > 0) {
        sl_spans walls = sl_wall_cover(context, eye, walls_before(context, eye, target, own_slot));
        double seen = target_degrees(sl_merge_covers(context, eye->position, in_cone, walls));
        if (seen > 0) {
            double share = seen / whole_degrees;
            return (sl_judgement){.verdict = SL_SEEN, .exposure = share > 1 - 0x1p-40 ? 1 : share};
        }
        judgement.blocked_by = wall_before_spans(context, eye, in_cone);
        judgement.verdict = SL_BEHIND_WALL;
    }
    judge_single_points(context, eye, target, &closest, whole_degrees > 0, &judgement);
    judgement.exposure = judgement.verdict == SL_SEEN && whole_degrees == 0 ? 1 : 0;
    return judgement;
}

sl_judgement sl_judge_shape(sl_context *context, const sl_eye *eye, sl_edges target,
                            uint32_t own_slot)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_judgement judgement = judge(context, eye, target, own_slot);
    sl_arena_rewind(&context->scratch, mark);
    return judgement;
}

bool sl_sees_disc(sl_context *context, const sl_eye *eye, sl_vec center, double radius)
{
    sl_verdict at_center = sl_judge_point(context, eye, center);
    if (at_center == SL_SEEN || radius == 0) {
        return at_center == SL_SEEN;
    }
    if (sl_is_clear_of_cone(eye, center, radius)) {
        return false;
    }
    sl_edge disc = {.a = center, .b = center, .radius = radius};
    sl_edges target = {.items = &disc, .count = 1};
    return sl_judge_shape(context, eye, target, SL_NOWHERE).verdict == SL_SEEN;
}

bool sl_sees_entity(sl_context *context, const sl_eye *eye, const sl_entity *target)
{
    if (sl_shape_is_disc(&target->shape) || sl_vec_equal(eye->position, target->position)) {
        return sl_sees_disc(context, eye, target->position, target->shape.radius);
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges edges = sl_entity_edges(context, target);
    bool is_seen =
        edges.count > 0 && (sl_judge_point(context, eye, edges.items[0].a) == SL_SEEN ||
                            sl_judge_shape(context, eye, edges, SL_NOWHERE).verdict == SL_SEEN);
    sl_arena_rewind(&context->scratch, mark);
    return is_seen;
}
