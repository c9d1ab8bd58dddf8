/* Casts a ray against walls and entities. Exact predicates decide what it meets. */
#include "motion/ray_trace.h"

#include "geometry/contain.h"

/* A ray's hits on a wall and an entity are simultaneous within this share: 512 roundings. */
#define RAY_TIE 0x1p-44

static void record_ray_hit(sl_tracer *trace, const sl_ray *ray, const sl_ray_hit *hit,
                           uint32_t owner)
{
    const sl_edge *edge = hit->edge;
    if (hit->kind == SL_RAY_HIT_START && edge->radius > 0 &&
        sl_compare_distance(ray->from, edge->a, edge->b, edge->radius, 0) < 0) {
        sl_record_inside(trace, owner, ray->from);
        return;
    }
    sl_toi toi = {
        .distance = hit->fraction,
        .tolerance = hit->fraction * RAY_TIE,
        .point = sl_ray_hit_point(ray, hit),
        .normal = sl_ray_hit_normal(ray, hit),
    };
    sl_record_impact(trace, edge, owner, toi);
}

/* A ray that starts on a polygon's side hits it at once, unless it heads away. */
static void leave_boundary(sl_tracer *trace, const sl_ray *ray, sl_edges sides, uint32_t owner)
{
    if (!sl_vec_equal(ray->from, ray->to) &&
        sl_heading_from(sides, ray->from, ray->to) == SL_HEADS_OUT) {
        return;
    }
    sl_vec direction = sl_sub(ray->to, ray->from);
    const sl_edge *facing = NULL;
    for (size_t i = 0; i < sides.count; i++) {
        const sl_edge *side = &sides.items[i];
        if (sl_on_segment(side->a, side->b, ray->from) &&
            (!facing || sl_dot(sl_edge_outward(side), direction) <
                            sl_dot(sl_edge_outward(facing), direction))) {
            facing = side;
        }
    }
    if (facing) {
        sl_toi toi = {.priority = 1, .point = ray->from, .normal = sl_edge_outward(facing)};
        sl_record_impact(trace, facing, owner, toi);
    }
}

static void raycast_edges(sl_tracer *trace, const sl_ray *ray, sl_edges edges, uint32_t owner)
{
    bool has_length = !sl_vec_equal(ray->from, ray->to);
    sl_first_ray_hit first = {0};
    for (size_t i = 0; i < edges.count && sl_spend(trace->context, 2); i++) {
        const sl_edge *edge = &edges.items[i];
        sl_ray_hit hit = {has_length ? sl_ray_test_edge(ray, edge) : SL_MISS, 0, edge};
        if (!has_length && edge->radius > 0 && sl_closest_on_edge(edge, ray->from).inside) {
            hit.kind = SL_RAY_HIT_START;
        }
        if (hit.kind != SL_MISS) {
            hit.fraction = sl_ray_hit_fraction(ray, edge, hit.kind);
            sl_offer_ray_hit(&first, trace->obstacles->scene, ray, &hit);
        }
    }
    if (first.exposed.kind != SL_MISS) {
        record_ray_hit(trace, ray, &first.exposed, owner);
    }
}

void sl_raycast_walls(sl_tracer *trace)
{
    sl_context *context = trace->context;
    const sl_obstacles *obstacles = trace->obstacles;
    const sl_ray ray = {trace->leg->from, trace->leg->to, true};
    if (trace->all || sl_vec_equal(ray.from, ray.to)) {
        sl_swept_box swept = sl_swept_box_along(ray.from, ray.to, 0);
        sl_edges near = sl_walls_in_way(context, obstacles, &swept, NULL);
        for (size_t first = 0; first < near.count;) {
            sl_edges wall = sl_edges_of_owner(near, first);
            raycast_edges(trace, &ray, wall, wall.items[0].owner);
            first += wall.count;
        }
    } else {
        sl_first_ray_hit first =
            sl_raycast_first(context, obstacles->scene, obstacles->channel, &ray);
        if (first.exposed.kind != SL_MISS) {
            record_ray_hit(trace, &ray, &first.exposed, first.exposed.edge->owner);
            trace->first->meets_line = first.meets_line;
            trace->first->earliest_wall =
                sl_scene_wall(obstacles->scene, first.earliest.edge->owner);
        }
    }
    if (trace->leg->may_start_inside) {
        sl_point_location site =
            sl_locate_point(context, obstacles->scene, obstacles->channel, ray.from);
        for (size_t i = 0; i < site.around.count; i++) {
            sl_record_inside(trace, site.around.items[i], ray.from);
        }
        for (size_t first = 0; first < site.through.count;) {
            sl_edges sides = sl_edges_of_owner(site.through, first);
            leave_boundary(trace, &ray, sides, sides.items[0].owner);
            first += sides.count;
        }
    }
}

void sl_raycast_entity(sl_tracer *trace, const sl_ray *ray, sl_edges outline, uint32_t owner)
{
    for (size_t i = 0; i < outline.count; i++) {
        outline.items[i].owner = owner;
    }
    if (trace->leg->may_start_inside && outline.count > 0 && outline.items[0].boundary) {
        sl_intersection start = sl_point_in_polygon(trace->context, outline, ray->from);
        if (start == SL_OVERLAPPING) {
            sl_record_inside(trace, owner, ray->from);
        } else if (start == SL_TOUCHING) {
            leave_boundary(trace, ray, outline, owner);
        }
    }
    raycast_edges(trace, ray, outline, owner);
}
