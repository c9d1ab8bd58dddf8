/* Finds when a missile first has an entity within its radius and not behind a wall. */
#include "motion/fuse.h"

#include "geometry/contain.h"
#include "geometry/tolerance.h"
#include "motion/moving_entities.h"

/* The shadow that a wall casts from a still point is convex, so a straight leg leaves it only once.
 * The nearest point may move, though, so the leg is searched in this many parts. */
enum { SHADOW_SEARCH_PARTS = 8 };

/* An entity that is within the radius at the start outranks one that only touches it then. */
static const sl_toi ALREADY_WITHIN = {.priority = 0x1p10};

/* Fractions of a leg are found to within this. */
#define FRACTION_TOLERANCE 0x1p-50

/* A missile passing one edge of an entity. */
typedef struct flyby {
    sl_context *context;
    const sl_fuse *fuse;
    const sl_leg *leg;
    sl_vec velocity;                 /* of the entity */
    const sl_edge *edge;             /* where it is at time 0 */
    sl_vec inward_at_a, inward_at_b; /* for a polygon's side: the bisectors of its corners */
} flyby;

/* The direction into the polygon at the start of a side, or at its end. */
static sl_vec corner_bisector(sl_context *context, sl_edges sides, size_t index, bool at_end)
{
    const sl_edge *side = &sides.items[index];
    /* The neighbour is next in the list, except where a ring closes. */
    for (size_t step = 1; step < sides.count && sl_spend(context, 1); step++) {
        const sl_edge *other =
            &sides.items[(index + (at_end ? step : sides.count - step)) % sides.count];
        if (at_end ? sl_vec_equal(other->a, side->b) : sl_vec_equal(other->b, side->a)) {
            return sl_negate(sl_unit(sl_add(sl_edge_outward(side), sl_edge_outward(other))));
        }
    }
    return sl_negate(sl_edge_outward(side));
}

/* The line from the missile to just inside the edge's nearest point. It goes a little way in, so
 * that a body which rests against the far side of a thin wall is behind that wall. */
static sl_ray line_of_effect(const flyby *pass, double fraction)
{
    const sl_edge *edge = pass->edge;
    double depth = pass->fuse->tolerance;
    double time = pass->leg->start_time + pass->leg->duration * fraction;
    sl_vec from = sl_lerp(pass->leg->from, pass->leg->to, fraction);
    double along = 0;
    sl_vec core = sl_closest_on_segment(sl_advance(edge->a, pass->velocity, time),
                                        sl_advance(edge->b, pass->velocity, time), from, &along);
    sl_vec to = core;
    if (edge->boundary) {
        to = sl_advance(core, sl_unit(sl_lerp(pass->inward_at_a, pass->inward_at_b, along)), depth);
    } else if (edge->radius > depth) {
        double distance = sl_distance(from, core) - edge->radius + depth;
        to = sl_advance(from, sl_unit(sl_sub(core, from)), sl_max(distance, 0));
    }
    return (sl_ray){from, to, false};
}

/* Some edge of a wall that shields the entity's edge at that moment, or NULL. */
static const sl_edge *shield_at(const flyby *pass, double fraction)
{
    const sl_fuse *fuse = pass->fuse;
    if (!fuse->channel || !sl_scene_has_walls(fuse->scene)) {
        return NULL;
    }
    sl_ray line = line_of_effect(pass, fraction);
    return sl_vec_equal(line.from, line.to)
               ? NULL
               : sl_raycast_any(pass->context, fuse->scene, fuse->channel, &line);
}

static bool shields(const flyby *pass, const sl_edge *wall, double fraction)
{
    sl_ray line = line_of_effect(pass, fraction);
    return sl_spend(pass->context, 8) && !sl_vec_equal(line.from, line.to) &&
           sl_ray_test_edge(&line, wall) != SL_MISS;
}

/* When a wall that shields the edge at the start of the span stops doing so, or INFINITY. */
static double end_of_shadow(const flyby *pass, const sl_edge *wall, sl_range span)
{
    double inside = span.low;
    double outside = INFINITY;
    for (int left = SHADOW_SEARCH_PARTS - 1; left >= 0 && outside == INFINITY; left--) {
        double fraction = span.high - (span.high - span.low) * left / SHADOW_SEARCH_PARTS;
        if (shields(pass, wall, fraction)) {
            inside = fraction;
        } else {
            outside = fraction;
        }
    }
    while (outside < INFINITY && outside - inside > FRACTION_TOLERANCE) {
        double middle = (inside + outside) / 2;
        if (shields(pass, wall, middle)) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    return outside;
}

/* When a disc that moves along the ray first touches the edge, as a fraction of the ray. */
static bool comes_within(const sl_ray *ray, double radius, const sl_edge *edge, sl_toi *toi)
{
    double size = sl_magnitude(ray->from) + radius;
    sl_vec nearest = sl_closest_on_segment(edge->a, edge->b, ray->from, NULL);
    if (sl_distance(ray->from, nearest) - edge->radius < radius - sl_tolerance(size)) {
        *toi = ALREADY_WITHIN;
        return true;
    }
    sl_edge disc = {.a = ray->from, .b = ray->from, .radius = radius};
    sl_sweep sweep = {.body = {.items = &disc, .count = 1},
                      .direction = sl_unit(sl_sub(ray->to, ray->from)),
                      .length = sl_distance(ray->from, ray->to),
                      .size = size};
    if (sweep.length == 0 || !sl_time_of_impact(&sweep, edge, toi)) {
        return false;
    }
    toi->distance = sl_min(toi->distance / sweep.length, 1);
    toi->tolerance /= sweep.length;
    return true;
}

/* Puts off `toi`, when the edge comes within the radius, until no wall shields it. Returns false if
 * that never happens. `path` is the leg in the entity's frame. */
static bool wait_until_exposed(const flyby *pass, const sl_ray *path, sl_toi *toi)
{
    const sl_edge *wall = shield_at(pass, toi->distance);
    if (!wall) {
        return true;
    }
    /* Flown backwards, the leg enters the radius where the missile leaves it. */
    sl_toi leaves = {.distance = 1 - toi->distance};
    comes_within(&(sl_ray){path->to, path->from, true}, pass->fuse->radius, pass->edge, &leaves);
    sl_range span = {toi->distance, sl_min(1 - leaves.distance, 1)};
    while (wall && span.low < span.high && !sl_failed(pass->context)) {
        span.low = end_of_shadow(pass, wall, span);
        if (span.low < INFINITY) {
            wall = shield_at(pass, span.low);
        }
    }
    *toi = (sl_toi){.distance = span.low};
    return !wall;
}

bool sl_fuse_trips(sl_context *context, const sl_fuse *fuse, const sl_leg *leg,
                   const sl_entity *entity, sl_toi *toi)
{
    *toi = (sl_toi){.distance = INFINITY};
    sl_ray path = sl_leg_relative_to(leg, entity);
    double size = sl_magnitude(path.from) + sl_magnitude(entity->position);
    sl_swept_box swept = sl_swept_box_along(path.from, path.to, fuse->radius + sl_tolerance(size));
    if (!sl_swept_box_may_intersect(&swept, entity->position, entity->position,
                                    sl_shape_reach(&entity->shape))) {
        return false;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges edges = sl_entity_edges(context, entity);
    if (leg->may_start_inside && edges.count > 0 && edges.items[0].boundary &&
        sl_point_in_polygon(context, edges, path.from) == SL_OVERLAPPING) {
        *toi = ALREADY_WITHIN;
    }
    for (size_t i = 0; i < edges.count && sl_spend(context, 4); i++) {
        sl_toi edge_toi;
        if (!comes_within(&path, fuse->radius, &edges.items[i], &edge_toi)) {
            continue;
        }
        flyby pass = {context, fuse, leg, entity->velocity, .edge = &edges.items[i]};
        if (pass.edge->boundary) {
            pass.inward_at_a = corner_bisector(context, edges, i, false);
            pass.inward_at_b = corner_bisector(context, edges, i, true);
        }
        if (wait_until_exposed(&pass, &path, &edge_toi) && sl_compare_toi(&edge_toi, toi) < 0) {
            *toi = edge_toi;
        }
    }
    sl_arena_rewind(&context->scratch, mark);
    return toi->distance < INFINITY;
}

const sl_entity *sl_first_to_trip(sl_context *context, const sl_fuse *fuse, const sl_leg *leg,
                                  const sl_obstacles *obstacles, double *fraction)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_indices owners = sl_entities_near_leg(context, obstacles, leg, leg->to, fuse->radius);
    const sl_entity *first = NULL;
    sl_toi first_toi = {.distance = INFINITY};
    for (size_t i = 0; i < owners.count && sl_spend(context, 2); i++) {
        const sl_entity *entity = sl_entity_of(obstacles, owners.items[i]);
        sl_toi toi;
        if (sl_fuse_trips(context, fuse, leg, entity, &toi) &&
            sl_compare_toi(&toi, &first_toi) < 0) {
            first = entity;
            first_toi = toi;
        }
    }
    sl_arena_rewind(&context->scratch, mark);
    *fraction = first_toi.distance;
    return first;
}
