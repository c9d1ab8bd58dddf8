/* Moves rounded positions off walls, in steps that double until an exact test passes. */
#include "motion/safe_position.h"

#include <float.h>

#include "geometry/interior.h"
#include "geometry/intersect.h"
#include "geometry/tolerance.h"
#include "motion/disc_sweep.h"
#include "motion/nudge.h"
#include "motion/one_way.h"
#include "motion/overlaps.h"

/* A point goes up to this many tolerances to find room in the corner of two obstacles. */
#define MAX_CORNER_STEP 0x1p20

/* At least the spacing of doubles around the point. */
static double smallest_step(sl_vec point, sl_vec from)
{
    double size = sl_magnitude(point);
    return sl_max(size, sl_magnitude(from) / 256) * (DBL_EPSILON / 2) + SL_TINY_LENGTH;
}

typedef struct retreat {
    const sl_obstacles *obstacles;
    sl_vec from;
    const sl_edge *edge; /* the one that was met, or NULL if it is moving */
    bool may_touch;
} retreat;

static bool is_reachable(sl_context *context, const retreat *way, sl_vec point)
{
    if (sl_vec_equal(way->from, point)) {
        return true;
    }
    const sl_obstacles *obstacles = way->obstacles;
    sl_ray ray = {way->from, point, !way->may_touch};
    if (way->edge && sl_ray_test_edge(&ray, way->edge) != SL_MISS) {
        return false;
    }
    return !obstacles->channel ||
           !(sl_raycast_any(context, obstacles->scene, obstacles->channel, &ray) ||
             sl_starts_into_polygon(context, obstacles->scene, obstacles->channel, ray.from,
                                    point));
}

static bool meets_entity(sl_context *context, const sl_obstacles *obstacles, const sl_leg *path,
                         sl_impact *impact)
{
    sl_obstacles entities = *obstacles;
    entities.channel = 0;
    return sl_has_entities(obstacles) && sl_trace(context, &entities, &(sl_body){0}, path, impact);
}

bool sl_point_can_go(sl_context *context, const sl_obstacles *obstacles, const sl_leg *path)
{
    const retreat way = {obstacles, path->from, NULL, .may_touch = false};
    sl_impact ignored;
    return is_reachable(context, &way, path->to) &&
           !meets_entity(context, obstacles, path, &ignored);
}

/* Lifting off the wall moves the point least. In a sharp corner only going back is safe, and
 * beside a wall that runs with the ray, only going back and away from it. */
static sl_vec back_off(sl_context *context, const retreat *way, const sl_contact *contact,
                       double step)
{
    sl_vec back = sl_unit(sl_sub(way->from, contact->point));
    const sl_vec ways[] = {contact->normal, back, sl_advance(back, sl_left(back), 0.25),
                           sl_advance(back, sl_left(back), -0.25)};
    double distance = sl_distance(way->from, contact->point);
    double most_lift = sl_max(distance, 4 * step);
    while (step <= most_lift && sl_spend(context, 4)) {
        for (size_t i = 0; i < (step < distance ? sizeof ways / sizeof *ways : 1); i++) {
            sl_vec point = sl_advance(contact->point, ways[i], step);
            if (is_reachable(context, way, point)) {
                return point;
            }
        }
        step *= 2;
    }
    return way->from;
}

sl_vec sl_safe_ray_point(sl_context *context, const sl_obstacles *obstacles, sl_vec from,
                         const sl_impact *impact)
{
    retreat way = {obstacles, from, &impact->edge, .may_touch = !impact->meets_line};
    sl_vec point = impact->contact.point;
    if (impact->fraction == 0 || is_reachable(context, &way, point)) {
        return impact->fraction == 0 ? from : point;
    }
    return back_off(context, &way, &impact->contact, smallest_step(point, from));
}

static bool is_clear(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                     sl_vec position, const sl_course *course)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges edges = sl_body_edges(context, body, position);
    bool clear = !sl_overlaps_any(context, obstacles, edges, course, SL_OR_TOUCHING_A_LINE);
    sl_arena_rewind(&context->scratch, mark);
    return clear;
}

/* The last defence: the centre never crosses a wall, even if the body is tiny or partly through it.
 */
static bool center_crosses_wall(sl_context *context, const sl_obstacles *obstacles,
                                const sl_body *body, sl_vec from, sl_vec to)
{
    const sl_overlaps *overlaps = obstacles->overlaps;
    sl_vec center = sl_interior_point(&body->shape);
    return sl_path_crosses_wall(context, obstacles, overlaps ? overlaps->burying : (sl_indices){0},
                                sl_add(from, center), sl_add(to, center));
}

sl_vec sl_nudge_clear(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                      sl_vec position, const sl_course *course, sl_vec hint)
{
    if (is_clear(context, obstacles, body, position, course)) {
        return position;
    }
    sl_nudges nudges =
        sl_nudges_from(position, sl_shape_reach(&body->shape),
                       sl_tolerance_at(context, obstacles, body, position), hint, course->motion);
    sl_vec nudged;
    while (sl_next_nudge(&nudges, &nudged) && !sl_failed(context)) {
        if (is_clear(context, obstacles, body, nudged, course) &&
            !center_crosses_wall(context, obstacles, body, position, nudged)) {
            return nudged;
        }
    }
    return position; /* an exact fit between two walls, or stuck */
}

sl_vec sl_safe_start(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                     sl_vec position, sl_vec motion)
{
    if (sl_shape_is_solid(&body->shape) || body->skin > 0 || sl_body_is_point(body, position)) {
        return position;
    }
    sl_course course = sl_body_course(body, position, motion);
    return sl_nudge_clear(context, obstacles, body, position, &course, sl_left(sl_unit(motion)));
}

/*
 * Backing off one obstacle may put a point on or in an entity that it meets at the same moment. Its
 * next leg would then pass through that entity, so it goes into the corner between the two.
 */
static sl_vec keep_off_entities(sl_context *context, const sl_obstacles *obstacles, sl_leg path,
                                const sl_contact *contact, double tolerance)
{
    const sl_vec stop = path.to;
    sl_impact other;
    if (!meets_entity(context, obstacles, &path, &other)) {
        return stop;
    }
    sl_vec between = sl_unit(sl_add(contact->normal, other.contact.normal));
    double step = tolerance;
    while (step <= MAX_CORNER_STEP * tolerance && sl_spend(context, 4)) {
        path.to = sl_advance(contact->point, between, step);
        if (sl_point_can_go(context, obstacles, &path)) {
            return path.to;
        }
        step *= 2;
    }
    /* An entity that moves may have passed over the start by now. */
    return path.duration > 0 && !sl_is_zero(other.contact.entity->velocity) ? stop : path.from;
}

static sl_vec stop_point(sl_context *context, const sl_obstacles *obstacles, const sl_leg *leg,
                         const sl_impact *impact)
{
    /* A gap above rounding lets it slide along the wall without meeting it again. */
    bool edge_moves = impact->contact.entity && leg->start_time + leg->duration > 0;
    retreat way = {obstacles, leg->from, edge_moves ? NULL : &impact->edge, .may_touch = false};
    double size = sl_max(sl_magnitude(impact->contact.point), sl_magnitude(leg->from));
    /* At the origin, it is the direction of the slide that rounds most. */
    size =
        sl_max(size, sl_min(sl_distance(leg->from, leg->to), sl_edge_magnitude(&impact->edge)) / 8);
    if (impact->inside) {
        return leg->from;
    }
    const sl_leg path = {.from = leg->from,
                         .to = back_off(context, &way, &impact->contact, sl_tolerance(size)),
                         .start_time = leg->start_time,
                         .duration = leg->duration * impact->fraction};
    return keep_off_entities(context, obstacles, path, &impact->contact, sl_tolerance(size));
}

/* Overlap tests ignore platforms, so a body that lands on one is lifted just clear of it here. */
static sl_vec lift_onto_platform(sl_context *context, const sl_body *body, sl_vec position,
                                 const sl_impact *impact)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges edges = sl_body_edges(context, body, position);
    double height = sl_height_above(edges, impact->contact.point, impact->contact.normal);
    double gap = sl_tolerance(sl_max(sl_bounds_magnitude(sl_edges_bounds(edges)),
                                     sl_edge_magnitude(&impact->edge))) /
                 4;
    sl_arena_rewind(&context->scratch, mark);
    return height >= 0 ? position : sl_advance(position, impact->contact.normal, gap - height);
}

static sl_vec stop_solid(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                         const sl_leg *leg, const sl_impact *impact)
{
    if ((impact && impact->inside) || sl_is_jammed(obstacles, leg, impact, body)) {
        return leg->from;
    }
    sl_obstacles still = *obstacles;
    if (leg->duration > 0) {
        still.entities = NULL;
        still.extra = NULL;
    }
    sl_vec motion = sl_sub(leg->to, leg->from);
    sl_course course = sl_body_course(body, leg->from, motion);
    sl_vec position = impact ? sl_lerp(leg->from, leg->to, impact->fraction) : leg->to;
    sl_vec hint = impact ? impact->contact.normal : sl_left(sl_unit(motion));
    if (impact && impact->edge.one_way && obstacles->has_platforms) {
        position = lift_onto_platform(context, body, position, impact);
    }
    position = sl_nudge_clear(context, &still, body, position, &course, hint);
    return center_crosses_wall(context, obstacles, body, leg->from, position) ? leg->from
                                                                              : position;
}

sl_vec sl_safe_stop(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                    const sl_leg *leg, const sl_impact *impact)
{
    return sl_body_is_point(body, leg->from) ? stop_point(context, obstacles, leg, impact)
                                             : stop_solid(context, obstacles, body, leg, impact);
}

bool sl_lift_off_line(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                      const sl_leg *leg, const sl_impact *impact, sl_vec *position)
{
    const sl_edge *line = &impact->edge;
    if (impact->fraction > 0 || !impact->meets_line || !sl_body_is_point(body, leg->from) ||
        sl_vec_equal(line->a, line->b) || sl_side(line->a, line->b, leg->from) != 0) {
        return false;
    }
    sl_vec lift = sl_scale(sl_edge_outward(line), sl_tolerance(sl_edge_magnitude(line)));
    sl_vec left = sl_sub(leg->from, lift);
    sl_vec right = sl_add(leg->from, lift);
    /* At a joint, a lift along the other wall is blocked, and one that also goes forward is not. */
    sl_vec ahead = sl_scale(sl_unit(sl_sub(leg->to, leg->from)), 4 * sl_length(lift));
    const sl_vec tries[] = {left, right, sl_add(left, ahead), sl_add(right, ahead)};
    for (size_t i = 0; i < sizeof tries / sizeof *tries; i++) {
        const sl_leg path = {.from = leg->from, .to = tries[i], .start_time = leg->start_time};
        if (sl_point_can_go(context, obstacles, &path)) {
            *position = tries[i];
            return true;
        }
    }
    return false;
}

sl_vec sl_stop_at_edge(sl_context *context, const sl_body *body, const sl_leg *leg,
                       const sl_impact *impact)
{
    sl_edge edge = impact->edge;
    const sl_edges obstacle = {.items = &edge, .count = 1};
    sl_vec contact = sl_lerp(leg->from, leg->to, impact->fraction);
    double tolerance = sl_tolerance(sl_max(sl_magnitude(contact), sl_edge_magnitude(&edge)));
    const double lifts[] = {0, 1.0 / 16, 1.0 / 4, 1, 4};
    for (size_t i = 0; i < sizeof lifts / sizeof *lifts; i++) {
        sl_arena_mark mark = sl_arena_save(&context->scratch);
        sl_vec position = sl_advance(contact, impact->contact.normal, lifts[i] * tolerance);
        sl_intersection found =
            sl_intersect_partial(context, sl_body_edges(context, body, position), obstacle);
        sl_arena_rewind(&context->scratch, mark);
        if (found == SL_APART) {
            return position;
        }
    }
    return contact;
}

sl_vec sl_remove_offset(sl_context *context, const sl_obstacles *obstacles, sl_vec point,
                        sl_vec offset, sl_vec fallback)
{
    sl_vec position = sl_sub(point, offset);
    const retreat way = {obstacles, point, NULL, .may_touch = false};
    if (is_reachable(context, &way, sl_add(position, offset))) {
        return position;
    }
    double step = 2 * DBL_EPSILON * (sl_magnitude(point) + sl_magnitude(offset));
    for (int degrees = 0; degrees < 360; degrees += 45) {
        sl_vec beside = sl_advance(position, sl_direction(degrees), step);
        if (is_reachable(context, &way, sl_add(beside, offset))) {
            return beside;
        }
    }
    return fallback;
}

bool sl_advance_body(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                     const sl_leg *leg, sl_vec *position, sl_impact *impact)
{
    sl_disc_outcome outcome = sl_sweep_disc(context, obstacles, body, leg, position, impact);
    if (outcome != SL_DISC_UNSURE) {
        return outcome == SL_DISC_STOPPED;
    }
    bool met = sl_trace(context, obstacles, body, leg, impact);
    if (!sl_body_is_point(body, leg->from)) {
        *position = stop_solid(context, obstacles, body, leg, met ? impact : NULL);
    } else {
        *position = met ? stop_point(context, obstacles, leg, impact) : leg->to;
    }
    return met;
}
