/* Casts a ray, or sweeps a body, against the walls and then the entities, and keeps the first
 * impact. */
#include "motion/trace.h"

#include "geometry/contain.h"
#include "geometry/tolerance.h"
#include "motion/one_way.h"
#include "motion/overlaps.h"

/* Starting inside something outranks any impact at the start. */
#define INSIDE_PRIORITY 1024.0

/* A ray's hits on a wall and an entity are simultaneous within this share: 512 roundings. */
#define RAY_TIE 0x1p-44

typedef struct tracer {
    sl_context *context;
    const sl_obstacles *obstacles;
    const sl_body *body;
    const sl_leg *leg;
    bool is_ray;
    sl_impacts *all; /* or NULL, when only the first matters */
    bool found;
    sl_impact *first;
} tracer;

/* Here the distance and tolerance of `toi` are fractions of the leg. */
static void record(tracer *trace, const sl_edge *edge, uint32_t owner, sl_toi toi)
{
    sl_impact impact;
    sl_make_impact(trace->obstacles, trace->leg, edge, owner, toi, &impact);
    if (trace->all) {
        SL_PUSH(trace->context, trace->all, impact);
    } else if (!trace->found || sl_compare_impacts(&impact, trace->first) < 0) {
        *trace->first = impact;
        trace->found = true;
    }
}

static void record_inside(tracer *trace, uint32_t owner, sl_vec point)
{
    sl_vec back = sl_unit(sl_sub(trace->leg->from, trace->leg->to));
    record(trace, NULL, owner,
           (sl_toi){.priority = INSIDE_PRIORITY, .point = point, .normal = back});
}

static void record_ray_hit(tracer *trace, const sl_ray *ray, const sl_ray_hit *hit, uint32_t owner)
{
    const sl_edge *edge = hit->edge;
    if (hit->kind == SL_RAY_HIT_START && edge->radius > 0 &&
        sl_compare_distance(ray->from, edge->a, edge->b, edge->radius, 0) < 0) {
        record_inside(trace, owner, ray->from);
        return;
    }
    sl_toi toi = {
        .distance = hit->fraction,
        .tolerance = hit->fraction * RAY_TIE,
        .point = sl_ray_hit_point(ray, hit),
        .normal = sl_ray_hit_normal(ray, hit),
    };
    record(trace, edge, owner, toi);
}

/* A ray that starts on a polygon's side hits it at once, unless it heads away. */
static void leave_boundary(tracer *trace, const sl_ray *ray, sl_edges sides, uint32_t owner)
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
        record(trace, facing, owner, toi);
    }
}

static void raycast_edges(tracer *trace, const sl_ray *ray, sl_edges edges, uint32_t owner)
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

static void raycast_walls(tracer *trace)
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
            record_inside(trace, site.around.items[i], ray.from);
        }
        for (size_t first = 0; first < site.through.count;) {
            sl_edges sides = sl_edges_of_owner(site.through, first);
            leave_boundary(trace, &ray, sides, sides.items[0].owner);
            first += sides.count;
        }
    }
}

static void raycast_entity(tracer *trace, const sl_ray *ray, sl_edges outline, uint32_t owner)
{
    if (trace->leg->may_start_inside && outline.count > 0 && outline.items[0].boundary) {
        sl_intersection start = sl_point_in_polygon(trace->context, outline, ray->from);
        if (start == SL_OVERLAPPING) {
            record_inside(trace, owner, ray->from);
        } else if (start == SL_TOUCHING) {
            leave_boundary(trace, ray, outline, owner);
        }
    }
    raycast_edges(trace, ray, outline, owner);
}

static sl_sweep make_sweep(const tracer *trace, sl_vec from, sl_vec to)
{
    sl_edges body = sl_body_edges(trace->context, trace->body, from);
    return (sl_sweep){body, sl_unit(sl_sub(to, from)), sl_distance(from, to),
                      sl_bounds_magnitude(sl_edges_bounds(body))};
}

static bool find_impact(const tracer *trace, const sl_sweep *sweep, const sl_edge *edge,
                        sl_edges near, sl_toi *toi)
{
    if (!edge->one_way) {
        return sl_time_of_impact(sweep, edge, toi);
    }
    return trace->obstacles->has_platforms
               ? sl_platform_impact(trace->context, sweep, trace->body->skin, edge, near, toi)
               : sl_one_way_impact(trace->context, sweep, edge, toi);
}

static void sweep_edges(tracer *trace, const sl_sweep *sweep, sl_edges edges)
{
    for (size_t i = 0;
         i < edges.count && sweep->length > 0 && sl_spend(trace->context, 4 * sweep->body.count);
         i++) {
        sl_toi toi;
        if (find_impact(trace, sweep, &edges.items[i], edges, &toi)) {
            record(trace, &edges.items[i], edges.items[i].owner, sl_toi_as_fraction(toi, sweep));
        }
    }
}

/* Searches the path in stretches that double, so that an early hit on a long path is cheap. */
static void sweep_walls(tracer *trace)
{
    sl_context *context = trace->context;
    const sl_leg *leg = trace->leg;
    sl_sweep sweep = make_sweep(trace, leg->from, leg->to);
    sl_course course = sl_body_course(trace->body, leg->from, sl_sub(leg->to, leg->from));
    sl_bounds bounds = sl_edges_bounds(sweep.body);
    double stretch = sl_wall_spacing(trace->obstacles->scene, leg->from) + sl_bounds_extent(bounds);
    double done = 0;
    while (done < sweep.length && !sl_failed(context)) {
        double end = trace->all ? sweep.length : sl_min(2 * done + stretch, sweep.length);
        sl_swept_box swept = sl_swept_box_of(bounds, sl_scale(sweep.direction, end));
        swept.from = sl_advance(swept.from, sweep.direction, done);
        const sl_obstacles *obstacles = trace->obstacles;
        sweep_edges(
            trace, &sweep,
            sl_walls_in_way(context, obstacles, &swept, obstacles->has_platforms ? NULL : &course));
        if (trace->found && trace->first->fraction * sweep.length < end) {
            return;
        }
        done = end;
    }
}

static void record_overlaps(tracer *trace)
{
    const sl_leg *leg = trace->leg;
    sl_course course = sl_body_course(trace->body, leg->from, sl_sub(leg->to, leg->from));
    sl_edges body = sl_body_edges(trace->context, trace->body, leg->from);
    sl_indices owners =
        sl_overlapped(trace->context, trace->obstacles, body, &course, SL_BEYOND_ROUNDING);
    for (size_t i = 0; i < owners.count; i++) {
        record_inside(trace, owners.items[i], leg->from);
    }
}

/* The leg in the entity's frame, in which the entity stands still. */
static sl_ray leg_relative_to(const sl_leg *leg, const sl_entity *entity)
{
    return (sl_ray){sl_advance(leg->from, entity->velocity, -leg->start_time),
                    sl_advance(leg->to, entity->velocity, -(leg->start_time + leg->duration)),
                    true};
}

/* False only if the disc around the moving entity stays out of reach for the whole leg. */
static bool may_come_within(const sl_leg *leg, double reach, const sl_entity *entity,
                            const sl_disc *disc)
{
    sl_ray ray = leg_relative_to(leg, entity);
    double rounding = sl_tolerance(sl_magnitude(ray.from) + reach);
    sl_swept_box swept = sl_swept_box_along(ray.from, ray.to, reach + rounding);
    return sl_swept_box_may_intersect(&swept, disc->center, disc->center, disc->radius);
}

/* As sl_entities_near, for the entities that may come within reach while the body goes as far along
 * the leg as `end`. */
static sl_indices moving_entities_near(const tracer *trace, sl_vec end, double reach)
{
    sl_context *context = trace->context;
    const sl_leg *leg = trace->leg;
    const sl_entity_set *set = trace->obstacles->scene->entities;
    const sl_speed_class slowest = sl_slowest_class(set);
    sl_indices owners = {0};
    sl_discs discs = {0};
    for (const sl_speed_class *speeds = &slowest; speeds; speeds = speeds->faster) {
        double drift = speeds->top_speed * (leg->start_time + leg->duration);
        sl_swept_box swept = sl_swept_box_along(leg->from, end, reach + drift);
        discs.count = 0;
        sl_entity_grid_gather(context, speeds->grid, &swept, &discs);
        for (size_t i = 0; i < discs.count; i++) {
            const sl_disc *disc = discs.items[i];
            const sl_entity *entity = &set->entities[disc->number];
            if (!sl_is_too_fast(speeds, entity) && may_come_within(leg, reach, entity, disc) &&
                sl_selects(context, trace->obstacles->entities, disc)) {
                SL_PUSH(context, &owners, SL_ENTITY_OWNER | disc->number);
            }
        }
    }
    sl_sort_indices(owners.items, owners.count);
    if (trace->obstacles->extra) {
        SL_PUSH(context, &owners, SL_EXTRA_OWNER);
    }
    return owners;
}

/* The owners of the entities that the body may meet before any wall that has been found. */
static sl_indices entities_near_leg(const tracer *trace)
{
    const sl_leg *leg = trace->leg;
    double reach = sl_shape_reach(&trace->body->shape) + trace->body->skin;
    double share = trace->found ? sl_min(trace->first->fraction * (1 + SL_NEAR_TIE), 1) : 1;
    sl_vec end = sl_lerp(leg->from, leg->to, share);
    if (trace->obstacles->entities && leg->start_time + leg->duration > 0) {
        return moving_entities_near(trace, end, reach);
    }
    sl_swept_box swept = sl_swept_box_along(leg->from, end, reach);
    return sl_entities_near(trace->context, trace->obstacles, &swept);
}

static void trace_entities(tracer *trace)
{
    sl_context *context = trace->context;
    sl_indices owners = entities_near_leg(trace);
    for (size_t i = 0; i < owners.count && !sl_failed(context); i++) {
        const sl_entity *entity = sl_entity_of(trace->obstacles, owners.items[i]);
        sl_ray ray = leg_relative_to(trace->leg, entity);
        sl_edges outline = sl_entity_edges(context, entity);
        const sl_overlaps *overlaps = trace->is_ray ? NULL : trace->obstacles->overlaps;
        size_t kept = 0;
        for (size_t j = 0; j < outline.count; j++) {
            outline.items[kept] = outline.items[j];
            outline.items[kept].owner = owners.items[i];
            kept += !overlaps || !sl_overlaps_cover(overlaps, &outline.items[kept]);
        }
        outline.count = kept;
        if (trace->is_ray) {
            raycast_entity(trace, &ray, outline, owners.items[i]);
        } else if (kept > 0) {
            sl_sweep sweep = make_sweep(trace, ray.from, ray.to);
            sweep_edges(trace, &sweep, outline);
        }
    }
}

/* What a body is stuck in stops it at once, if the leg would take it deeper. */
static void record_deepening(tracer *trace)
{
    const sl_overlaps *overlaps = trace->obstacles->overlaps;
    const sl_leg *leg = trace->leg;
    double rounding = sl_tolerance(sl_magnitude(leg->from) + sl_magnitude(leg->to)) / 16;
    sl_spend(trace->context, overlaps->list.count);
    for (size_t i = 0; i < overlaps->list.count; i++) {
        const sl_overlap *overlap = &overlaps->list.items[i];
        const sl_entity *entity = sl_contact_with(trace->obstacles, overlap->edge.owner).entity;
        sl_vec move = sl_sub(leg->to, leg->from);
        move = entity ? sl_advance(move, entity->velocity, -leg->duration) : move;
        double closing = -sl_dot(move, overlap->normal);
        if (closing > rounding && !overlap->is_concentric) {
            /* The most direct obstacle comes first, which settles a slide among many in few legs.
             */
            double priority = SL_FACE_PRIORITY + closing / sl_length(move);
            sl_toi toi = {.priority = priority, .point = overlap->point, .normal = overlap->normal};
            record(trace, NULL, overlap->edge.owner, toi);
        }
    }
}

static void run(tracer *trace)
{
    const sl_obstacles *obstacles = trace->obstacles;
    trace->is_ray = sl_body_is_point(trace->body, trace->leg->from);
    if (!trace->is_ray && trace->leg->may_start_inside) {
        record_overlaps(trace);
    }
    if (!trace->is_ray && obstacles->overlaps) {
        record_deepening(trace);
        if (trace->found) {
            return;
        }
    }
    if (obstacles->channel && sl_scene_has_walls(obstacles->scene)) {
        if (trace->is_ray) {
            raycast_walls(trace);
        } else {
            sweep_walls(trace);
        }
    }
    if ((obstacles->entities && obstacles->scene->entities->count > 0) || obstacles->extra) {
        trace_entities(trace);
    }
}

bool sl_trace(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
              const sl_leg *leg, sl_impact *first)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    tracer trace = {context, obstacles, body, leg, .first = first};
    run(&trace);
    sl_arena_rewind(&context->scratch, mark);
    return trace.found && !sl_failed(context);
}

sl_impacts sl_trace_edges(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                          const sl_leg *leg)
{
    sl_impacts all = {0};
    tracer trace = {context, obstacles, body, leg, .all = &all};
    run(&trace);
    return all;
}

static int compare_by_time(const void *a, const void *b)
{
    const sl_impact *first = a;
    const sl_impact *second = b;
    int order = SL_COMPARE(first->fraction, second->fraction);
    if (order == 0 && !first->contact.wall == !second->contact.wall) {
        order = SL_COMPARE(second->inside, first->inside); /* as when only the first is wanted */
    }
    return order ? order : SL_COMPARE(first->rank, second->rank);
}

sl_impacts sl_trace_all(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                        const sl_leg *leg)
{
    sl_impacts all = sl_trace_edges(context, obstacles, body, leg);
    sl_impacts firsts = {0};
    uint64_t *keys = SL_SCRATCH(context, uint64_t, all.count);
    if (!keys || !sl_spend(context, 16 * all.count)) {
        return firsts;
    }
    /* A key holds an impact's rank above its place in the list, which makes the sort stable. */
    for (size_t i = 0; i < all.count; i++) {
        keys[i] = (uint64_t)all.items[i].rank << 32 | i;
    }
    sl_sort_keys(keys, all.count);
    for (size_t i = 0; i < all.count; i++) {
        const sl_impact *impact = &all.items[(uint32_t)keys[i]];
        sl_impact *last = firsts.count > 0 ? &firsts.items[firsts.count - 1] : NULL;
        if (!last || last->rank != impact->rank) {
            SL_PUSH(context, &firsts, *impact);
        } else if (sl_compare_impacts(impact, last) < 0) {
            *last = *impact;
        }
    }
    sl_sort(firsts.items, firsts.count, sizeof *firsts.items, compare_by_time);
    return firsts;
}
