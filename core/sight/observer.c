#include "sight/observer.h"

#include "geometry/tolerance.h"

/* Watchers mostly share a fov, and all the rest of a look waits for this series. */
static sl_vec cone_edge_for(sl_context *context, double half_fov)
{
    if (context->last_cone.degrees != half_fov) { /* never 0, as a new context's is */
        sl_vec edge = sl_direction(half_fov);
        context->last_cone.degrees = half_fov;
        context->last_cone.x = edge.x;
        context->last_cone.y = edge.y;
    }
    return (sl_vec){context->last_cone.x, context->last_cone.y};
}

sl_eye sl_open_eye(sl_context *context, const sl_scene *scene, const sl_entity *observer)
{
    double half = observer->fov / 2 + SL_FOV_SLACK_DEGREES;
    bool all_round = half >= 180 && !observer->quadrant;
    sl_vec facing = observer->quadrant
                        ? (sl_vec){sl_sign(observer->facing.x), sl_sign(observer->facing.y)}
                        : sl_unit(observer->facing);
    sl_vec cone_edge =
        all_round || observer->quadrant ? (sl_vec){0, 0} : cone_edge_for(context, half);
    sl_site site = scene->has_polygons
                       ? sl_locate_point(context, scene, SL_SIGHT, observer->position)
                       : (sl_site){0};
    return (sl_eye){
        .scene = scene,
        .position = observer->position,
        .facing = facing,
        .cone_edge = cone_edge,
        .fov = observer->fov,
        .range = observer->range,
        .near = observer->near,
        .all_round = all_round,
        .quadrant = observer->quadrant,
        .site = site,
    };
}

bool sl_barely_within(sl_vec from, sl_vec to, double limit)
{
    return sl_distance(from, to) <= limit || sl_compare_distance(to, from, from, limit, 0) <= 0;
}

sl_verdict sl_judge_point(sl_context *context, const sl_eye *eye, sl_vec point)
{
    if (!sl_within(eye->position, point, eye->range)) {
        return SL_OUT_OF_RANGE;
    }
    if (!sl_in_fov(eye, point)) {
        return SL_OUT_OF_FOV;
    }
    if (!sl_scene_has_walls(eye->scene) || sl_vec_equal(eye->position, point)) {
        return SL_SEEN;
    }
    bool is_hidden =
        sl_site_entered(eye->scene, &eye->site, eye->position, point) != SL_NOWHERE ||
        sl_raycast_any(context, eye->scene, SL_SIGHT, &(sl_ray){eye->position, point, false});
    return is_hidden ? SL_BEHIND_WALL : SL_SEEN;
}

const sl_wall *sl_wall_before(sl_context *context, const sl_eye *eye, sl_vec point)
{
    const sl_scene *scene = eye->scene;
    if (sl_vec_equal(eye->position, point)) {
        return NULL;
    }
    sl_ray ray = {eye->position, point, false};
    uint32_t slot = sl_site_entered(scene, &eye->site, eye->position, point);
    sl_ray_hit first = sl_raycast_first(context, scene, SL_SIGHT, &ray).earliest;
    if (first.kind != SL_MISS && (slot == SL_NOWHERE || (first.kind == SL_RAY_HIT_START &&
                                                         sl_wall_rank(scene, first.edge->owner) <
                                                             sl_wall_rank(scene, slot)))) {
        slot = first.edge->owner;
    }
    return slot == SL_NOWHERE ? NULL : sl_scene_wall(scene, slot);
}

static void add_horizon(sl_context *context, sl_spans *spans, double start, double end,
                        double radius)
{
    sl_surface surface = {.kind = radius > 0 ? SL_HORIZON : SL_BLIND, .curve.radius = radius};
    if (radius < INFINITY) {
        sl_add_span(context, spans, start, end, &surface);
    }
}

sl_spans sl_eye_limits(sl_context *context, const sl_eye *eye, double slack)
{
    sl_spans spans = {0};
    double beside = sl_min(eye->near, eye->range);
    sl_vec edge = eye->quadrant ? (sl_vec){1, 1} : sl_direction(eye->fov / 2 + slack);
    double start = sl_bearing(sl_rotate(eye->facing, (sl_vec){edge.x, -edge.y}));
    double end = sl_bearing(sl_rotate(eye->facing, edge));
    bool faces_no_quadrant = eye->quadrant && eye->facing.x * eye->facing.y == 0;
    if (eye->all_round || start == end || faces_no_quadrant) {
        bool is_wide = !eye->quadrant && eye->fov > 180;
        add_horizon(context, &spans, 0, SL_FULL_TURN, is_wide ? eye->range : beside);
    } else {
        add_horizon(context, &spans, start, end, eye->range);
        add_horizon(context, &spans, end, start, beside);
    }
    return sl_cover(context, eye->position, spans);
}

sl_spans sl_wall_cover(sl_context *context, const sl_eye *eye, sl_edges walls)
{
    sl_spans spans = {0};
    if (eye->site.around.count > 0) {
        add_horizon(context, &spans, 0, SL_FULL_TURN, 0);
        return spans;
    }
    sl_add_edge_spans(context, &spans, eye->position, walls, false);
    return sl_cover(context, eye->position, spans);
}

sl_bounds sl_cone_bounds(const sl_eye *eye)
{
    double range = eye->range * (1 + 0x1p-40);
    if (!sl_has_plain_cone(eye) || eye->cone_edge.x <= 0 || range == INFINITY) {
        return sl_bounds_around(eye->position, range);
    }
    sl_vec left = sl_rotate(eye->facing, eye->cone_edge);
    sl_vec right = sl_rotate(eye->facing, (sl_vec){eye->cone_edge.x, -eye->cone_edge.y});
    sl_bounds unit = sl_bounds_with(sl_bounds_of(left, right), (sl_vec){0, 0});
    double least = eye->cone_edge.x; /* an axis is in the cone if the facing has this much of it */
    unit.min.x = -eye->facing.x >= least ? -1 : unit.min.x;
    unit.min.y = -eye->facing.y >= least ? -1 : unit.min.y;
    unit.max.x = eye->facing.x >= least ? 1 : unit.max.x;
    unit.max.y = eye->facing.y >= least ? 1 : unit.max.y;
    sl_bounds bounds = {sl_advance(eye->position, unit.min, range),
                        sl_advance(eye->position, unit.max, range)};
    return sl_bounds_grow(bounds, (range + sl_magnitude(eye->position)) * 0x1p-40);
}

sl_sector sl_eye_sector(const sl_eye *eye)
{
    sl_sector sector = {.center = eye->position, .radius = eye->range * (1 + 0x1p-40)};
    if (sl_has_plain_cone(eye)) {
        sector.is_reflex = eye->cone_edge.x < 0;
        sector.normals[0] = sl_rotate(eye->facing, (sl_vec){eye->cone_edge.y, eye->cone_edge.x});
        sector.normals[1] = sl_rotate(eye->facing, (sl_vec){eye->cone_edge.y, -eye->cone_edge.x});
    }
    return sector;
}
