/*
 * Prepares an observer, tests points against it exactly, and gives the shapes of its range and fov.
 */
#include "sight/observer.h"

/* Observers mostly share a fov, and computing its direction would delay each one's whole search. */
static sl_vec cone_edge_for(sl_context *context, double half_fov)
{
    if (context->last_cone.degrees != half_fov) { /* never 0, which a new context has */
        sl_vec edge = sl_direction(half_fov);
        context->last_cone.degrees = half_fov;
        context->last_cone.x = edge.x;
        context->last_cone.y = edge.y;
    }
    return (sl_vec){context->last_cone.x, context->last_cone.y};
}

sl_observer sl_make_observer(sl_context *context, const sl_scene *scene, const sl_entity *entity)
{
    double half = entity->fov / 2 + SL_FOV_SLACK_DEGREES;
    bool all_round = half >= 180 && !entity->quadrant;
    sl_vec facing = entity->quadrant
                        ? (sl_vec){sl_sign(entity->facing.x), sl_sign(entity->facing.y)}
                        : sl_unit(entity->facing);
    sl_vec cone_edge =
        all_round || entity->quadrant ? (sl_vec){0, 0} : cone_edge_for(context, half);
    sl_point_location location =
        scene->has_polygons
            ? sl_locate_point(context, scene, sl_sight_channel(scene), entity->position)
            : (sl_point_location){0};
    return (sl_observer){
        .scene = scene,
        .position = entity->position,
        .facing = facing,
        .cone_edge = cone_edge,
        .fov = entity->fov,
        .range = entity->range,
        .near = entity->near,
        .all_round = all_round,
        .quadrant = entity->quadrant,
        .location = location,
    };
}

bool sl_within_exactly(sl_vec from, sl_vec to, double limit)
{
    return sl_distance(from, to) <= limit || sl_compare_distance(to, from, from, limit, 0) <= 0;
}

sl_verdict sl_point_verdict(sl_context *context, const sl_observer *observer, sl_vec point)
{
    if (!sl_within(observer->position, point, observer->range)) {
        return SL_OUT_OF_RANGE;
    }
    if (!sl_in_fov(observer, point)) {
        return SL_OUT_OF_FOV;
    }
    if (!sl_scene_has_walls(observer->scene) || sl_vec_equal(observer->position, point)) {
        return SL_SEEN;
    }
    bool is_hidden = sl_polygon_entered(observer->scene, &observer->location, observer->position,
                                        point) != SL_NOWHERE ||
                     sl_raycast_any(context, observer->scene, sl_sight_channel(observer->scene),
                                    &(sl_ray){observer->position, point, false});
    return is_hidden ? SL_BEHIND_WALL : SL_SEEN;
}

const sl_wall *sl_nearest_occluder(sl_context *context, const sl_observer *observer, sl_vec point)
{
    const sl_scene *scene = observer->scene;
    if (sl_vec_equal(observer->position, point)) {
        return NULL;
    }
    sl_ray ray = {observer->position, point, false};
    uint32_t slot = sl_polygon_entered(scene, &observer->location, observer->position, point);
    sl_ray_hit first = sl_raycast_first(context, scene, sl_sight_channel(scene), &ray).earliest;
    if (first.kind != SL_MISS && (slot == SL_NOWHERE || (first.kind == SL_RAY_HIT_START &&
                                                         sl_wall_rank(scene, first.edge->owner) <
                                                             sl_wall_rank(scene, slot)))) {
        slot = first.edge->owner;
    }
    return slot == SL_NOWHERE ? NULL : sl_scene_wall(scene, slot);
}

static void add_range_arc(sl_context *context, sl_spans *spans, double start, double end,
                          double radius)
{
    sl_surface surface = {.kind = radius > 0 ? SL_RANGE_ARC : SL_BLIND, .curve.radius = radius};
    if (radius < INFINITY) {
        sl_add_span(context, spans, start, end, &surface);
    }
}

sl_spans sl_limits_envelope(sl_context *context, const sl_observer *observer, double slack)
{
    sl_spans spans = {0};
    double beside = sl_min(observer->near, observer->range);
    sl_vec edge = observer->quadrant ? (sl_vec){1, 1} : sl_direction(observer->fov / 2 + slack);
    double start = sl_bearing(sl_rotate(observer->facing, (sl_vec){edge.x, -edge.y}));
    double end = sl_bearing(sl_rotate(observer->facing, edge));
    bool faces_no_quadrant = observer->quadrant && observer->facing.x * observer->facing.y == 0;
    if (observer->all_round || start == end || faces_no_quadrant) {
        bool is_wide = !observer->quadrant && observer->fov > 180;
        add_range_arc(context, &spans, 0, SL_FULL_TURN, is_wide ? observer->range : beside);
    } else {
        add_range_arc(context, &spans, start, end, observer->range);
        add_range_arc(context, &spans, end, start, beside);
    }
    return sl_lower_envelope(context, observer->position, spans);
}

sl_spans sl_wall_envelope(sl_context *context, const sl_observer *observer, sl_edges walls)
{
    sl_spans spans = {0};
    if (observer->location.around.count > 0) {
        add_range_arc(context, &spans, 0, SL_FULL_TURN, 0);
        return spans;
    }
    sl_add_edge_spans(context, &spans, observer->position, walls, false);
    return sl_lower_envelope(context, observer->position, spans);
}

sl_bounds sl_cone_bounds(const sl_observer *observer)
{
    double range = observer->range * (1 + SL_DIRECTION_ERROR);
    if (!sl_has_simple_cone(observer) || observer->cone_edge.x <= 0 || range == INFINITY) {
        return sl_bounds_around(observer->position, range);
    }
    sl_vec left = sl_rotate(observer->facing, observer->cone_edge);
    sl_vec right =
        sl_rotate(observer->facing, (sl_vec){observer->cone_edge.x, -observer->cone_edge.y});
    sl_bounds unit = sl_bounds_with(sl_bounds_of(left, right), (sl_vec){0, 0});
    double least = observer->cone_edge.x; /* an axis is in the cone from this cosine up */
    unit.min.x = -observer->facing.x >= least ? -1 : unit.min.x;
    unit.min.y = -observer->facing.y >= least ? -1 : unit.min.y;
    unit.max.x = observer->facing.x >= least ? 1 : unit.max.x;
    unit.max.y = observer->facing.y >= least ? 1 : unit.max.y;
    sl_bounds bounds = {sl_advance(observer->position, unit.min, range),
                        sl_advance(observer->position, unit.max, range)};
    return sl_bounds_grow(bounds, (range + sl_magnitude(observer->position)) * SL_DIRECTION_ERROR);
}

sl_sector sl_observer_sector(const sl_observer *observer)
{
    sl_sector sector = {.center = observer->position,
                        .radius = observer->range * (1 + SL_DIRECTION_ERROR)};
    if (sl_has_simple_cone(observer)) {
        sector.is_reflex = observer->cone_edge.x < 0;
        sector.normals[0] =
            sl_rotate(observer->facing, (sl_vec){observer->cone_edge.y, observer->cone_edge.x});
        sector.normals[1] =
            sl_rotate(observer->facing, (sl_vec){observer->cone_edge.y, -observer->cone_edge.x});
    }
    return sector;
}
