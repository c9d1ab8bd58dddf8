/* Lists the few edges along a stretch of the path, and does every test of the disc against that
 * list. */
#include "motion/disc_sweep.h"

#include "motion/neighborhood.h"
#include "motion/nudge.h"

enum {
    /* A radius of fewer tolerances than this needs the general sweep's extra checks. */
    MIN_RADIUS = 4096,
    MAX_STRETCHES = 48,
    /* Only walls cut a long stretch, so among more entities than this it would list too many. */
    CROWD = 4096,
};

/* The radius times this leaves room for any nudge, and for impacts that tie. */
#define WITH_NUDGES (1 + 8.0 * SL_NUDGE_TOLERANCES / MIN_RADIUS)

/* The lengths of stretches, in the index's cells. A long one is cut at its likely first hit. */
#define LONG_STRETCH 4.0
#define SHORT_STRETCH 0.75

typedef struct disc {
    sl_context *context;
    const sl_obstacles *obstacles;
    const sl_shape *shape; /* its centre is at `a` from its position */
    double radius;
    sl_edges near; /* in `own`, or in the obstacles' neighbourhood */
    sl_neighborhood own;
} disc;

static inline bool make_disc(sl_context *context, const sl_obstacles *obstacles,
                             const sl_body *body, disc *made)
{
    made->context = context;
    made->obstacles = obstacles;
    made->shape = &body->shape;
    made->radius = body->shape.radius + body->skin;
    return made->radius > 0 && !body->shape.outline && sl_vec_equal(body->shape.a, body->shape.b) &&
           !obstacles->overlaps && !obstacles->extra;
}

/* Returns false if the list holds anything that needs the general sweep. */
static inline bool use_list(disc *body, const sl_neighborhood *near)
{
    size_t first = body->obstacles->channel ? 0 : near->wall_edges;
    size_t end = body->obstacles->entities ? near->edges.count : near->wall_edges;
    body->near = (sl_edges){.items = (sl_edge *)&near->edges.items[first], .count = end - first};
    return !near->lacks_entities && !near->has_one_way &&
           body->radius > MIN_RADIUS * sl_tolerance(near->size + sl_magnitude(body->shape->a));
}

/* Lists what the disc can touch while its centre goes from `from` to `to`, nudges included. */
static inline bool list_near(disc *body, sl_vec from, sl_vec to)
{
    const sl_obstacles *obstacles = body->obstacles;
    double reach = body->radius * WITH_NUDGES;
    const sl_neighborhood *near =
        obstacles->neighborhood
            ? sl_neighborhood_of(obstacles, sl_bounds_grow(sl_bounds_of(from, to), reach))
            : NULL;
    if (near) {
        return use_list(body, near);
    }
    const sl_swept_box path = {.from = from, .to = to};
    return sl_list_neighbors(body->context, obstacles, &path, reach, &body->own) &&
           use_list(body, &body->own);
}

/* The same, up to the first wall that it likely hits. Returns the share of the way, or 0. */
static inline double list_ahead(disc *body, sl_vec from, sl_vec to)
{
    const sl_obstacles *obstacles = body->obstacles;
    const sl_edge path = {from, to, .radius = body->radius * WITH_NUDGES};
    double share = sl_first_walls_ahead(body->context, obstacles->scene, obstacles->channel, &path,
                                        &body->own.edges);
    if (share == 0) {
        return 0;
    }
    const sl_swept_box covered = {.from = from, .to = sl_advance(from, sl_sub(to, from), share)};
    sl_complete_neighborhood(body->context, obstacles, &covered, path.radius, &body->own);
    return use_list(body, &body->own) ? share : 0;
}

/* As sl_bounds_intersect, with one unpredictable branch in place of four. */
static inline bool meets_bounds(sl_bounds bounds, const sl_edge *edge)
{
    sl_f64x2 a = sl_f64x2_of(edge->a);
    sl_f64x2 b = sl_f64x2_of(edge->b);
    sl_f64x2 gaps = sl_f64x2_max(sl_f64x2_min(a, b) - edge->radius - sl_f64x2_of(bounds.max),
                                 sl_f64x2_of(bounds.min) - (sl_f64x2_max(a, b) + edge->radius));
    return sl_max(gaps[0], gaps[1]) <= 0;
}

/* As SL_OR_TOUCHING_A_LINE would say. */
static bool is_clear(const disc *body, sl_vec center, double radius)
{
    sl_spend(body->context, body->near.count);
    const sl_bounds bounds = sl_bounds_around(center, radius);
    for (size_t i = 0; i < body->near.count; i++) {
        const sl_edge *edge = &body->near.items[i];
        if (meets_bounds(bounds, edge)) {
            int order = sl_compare_distance(center, edge->a, edge->b, radius, edge->radius);
            if (order < 0 || (order == 0 && sl_edge_is_line(edge))) {
                return false;
            }
        }
    }
    return true;
}

/* The edges near `center` must be listed. */
static inline bool starts_free(const disc *body, sl_vec center)
{
    const sl_obstacles *obstacles = body->obstacles;
    double rounding = sl_tolerance(sl_magnitude(center) + body->radius);
    return (body->near.count == 0 || is_clear(body, center, body->radius - rounding)) &&
           !sl_is_in_polygon(body->context, obstacles->scene, obstacles->channel, center);
}

bool sl_disc_is_free(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                     sl_vec position)
{
    disc here;
    sl_vec center = sl_add(position, body->shape.a);
    return make_disc(context, obstacles, body, &here) && list_near(&here, center, center) &&
           starts_free(&here, center);
}

static double tolerance_at(const disc *body, sl_vec position)
{
    sl_vec center = sl_add(position, body->shape->a);
    sl_edge outline = {center, center, .radius = body->radius};
    return sl_tolerance_between(body->context, (sl_edges){.items = &outline, .count = 1},
                                body->near, 0);
}

static sl_vec nudge_clear(const disc *body, sl_vec position, const sl_impact *impact, sl_vec motion)
{
    sl_vec center = sl_add(position, body->shape->a);
    if (is_clear(body, center, body->radius)) {
        return position;
    }
    sl_vec hint = impact ? impact->contact.normal : sl_left(sl_unit(motion));
    sl_nudges nudges = sl_nudges_from(position, sl_shape_reach(body->shape),
                                      tolerance_at(body, position), hint, motion);
    sl_vec nudged;
    while (sl_next_nudge(&nudges, &nudged)) {
        if (is_clear(body, sl_add(nudged, body->shape->a), body->radius)) {
            return nudged;
        }
    }
    return position;
}

typedef struct first_hit {
    bool found;
    sl_impact *impact;
} first_hit;

/* The disc cannot meet the edge before it has gone this far. INFINITY if it is behind or aside. */
static inline double earliest_meeting(const sl_sweep *sweep, const sl_edge *edge)
{
    const sl_edge *core = sweep->body.items;
    sl_vec a = sl_sub(edge->a, core->a);
    sl_vec b = sl_sub(edge->b, core->a);
    sl_vec ahead = {sl_dot(a, sweep->direction), sl_dot(b, sweep->direction)};
    sl_vec beside = {sl_cross(a, sweep->direction), sl_cross(b, sweep->direction)};
    double reach = edge->radius + core->radius * WITH_NUDGES;
    double aside = sl_max(sl_min(beside.x, beside.y), -sl_max(beside.x, beside.y)) - reach;
    double behind = -sl_max(ahead.x, ahead.y) - core->radius * (WITH_NUDGES - 1);
    return sl_max(sl_min(ahead.x, ahead.y) - reach, copysign(INFINITY, sl_max(aside, behind)));
}

static void offer_edge(const disc *body, const sl_leg *leg, const sl_sweep *sweep,
                       const sl_edge *edge, first_hit *first)
{
    sl_toi toi;
    if (!sl_disc_time_of_impact(sweep, edge, &toi)) {
        return;
    }
    sl_impact impact;
    sl_make_impact(body->obstacles, leg, edge, edge->owner, sl_toi_as_fraction(toi, sweep),
                   first->found ? &impact : first->impact);
    if (first->found && sl_compare_impacts(&impact, first->impact) < 0) {
        *first->impact = impact;
    }
    first->found = true;
    if (first->impact->contact.wall) { /* the caller will read it */
        sl_prefetch_bytes(first->impact->contact.wall, sizeof(sl_wall));
    }
}

static void sweep_near(const disc *body, const sl_leg *leg, sl_vec direction, double length,
                       first_hit *first)
{
    sl_vec center = sl_add(leg->from, body->shape->a);
    sl_edge core = {center, center, .radius = body->radius};
    const sl_sweep sweep = {{.items = &core, .count = 1},
                            direction,
                            length,
                            sl_bounds_magnitude(sl_edge_bounds(&core))};
    sl_spend(body->context, 4 * body->near.count);
    if (body->near.count == 1) {
        offer_edge(body, leg, &sweep, body->near.items, first);
        return;
    }
    /* Which edges are in the way is unpredictable, so they are picked out without a branch. */
    double earliest[SL_FEW_EDGES];
    uint64_t in_way = 0;
    for (size_t i = 0; i < body->near.count; i++) {
        earliest[i] = earliest_meeting(&sweep, &body->near.items[i]);
        in_way |= (uint64_t)(earliest[i] <= length) << i;
    }
    for (; in_way; in_way &= in_way - 1) {
        int i = __builtin_ctzll(in_way);
        if (!first->found || earliest[i] <= first->impact->fraction * length) {
            offer_edge(body, leg, &sweep, &body->near.items[i], first);
        }
    }
}

/* The path of the disc's centre, which is searched a stretch at a time. */
typedef struct route {
    sl_vec start, motion;
    double length;
    double done;       /* the distance that has been searched */
    bool is_cluttered; /* long stretches hold too much, or one was cut where nothing was hit */
} route;

static inline sl_vec point_along(const route *path, double distance)
{
    return distance == path->length
               ? sl_add(path->start, path->motion)
               : sl_advance(path->start, path->motion, distance / path->length);
}

static inline bool list_next_stretch(disc *body, route *path)
{
    double width = 2 * body->radius;
    if (path->length <= 4 * width) { /* not worth dividing */
        path->done = path->length;
        return list_near(body, path->start, sl_add(path->start, path->motion));
    }
    sl_vec from = path->done > 0 ? point_along(path, path->done) : path->start;
    double cell = sl_wall_spacing(body->obstacles->scene, from);
    if (!path->is_cluttered) {
        double end = sl_min(path->done + LONG_STRETCH * cell + width, path->length);
        double share = list_ahead(body, from, point_along(path, end));
        path->is_cluttered = share < 1;
        if (share > 0) {
            path->done = end - (end - path->done) * (1 - share);
            return true;
        }
    }
    path->done = sl_min(path->done + SHORT_STRETCH * cell + width, path->length);
    return list_near(body, from, point_along(path, path->done));
}

sl_disc_outcome sl_sweep_disc(sl_context *context, const sl_obstacles *obstacles,
                              const sl_body *body, const sl_leg *leg, sl_vec *position,
                              sl_impact *impact)
{
    disc mover;
    bool entities_move = sl_has_entities(obstacles) && leg->start_time + leg->duration > 0;
    if (!make_disc(context, obstacles, body, &mover) || entities_move) {
        return SL_DISC_UNSURE;
    }
    sl_vec center = sl_add(leg->from, body->shape.a);
    sl_vec motion = sl_sub(leg->to, leg->from);
    double length = sl_length(motion);
    sl_vec direction = sl_unit(motion);
    bool is_crowded = obstacles->entities && obstacles->scene->entities->count > CROWD;
    route path = {center, motion, length, 0, is_crowded};
    first_hit first = {false, impact};
    for (int count = 1;; count++) {
        if (count > MAX_STRETCHES || !list_next_stretch(&mover, &path) ||
            (count == 1 && leg->may_start_inside && !starts_free(&mover, center))) {
            return SL_DISC_UNSURE;
        }
        if (mover.near.count > 0 && length > 0) {
            sweep_near(&mover, leg, direction, length, &first);
        }
        if (path.done == length || (first.found && impact->fraction * length < path.done)) {
            break;
        }
    }
    const sl_impact *met = first.found ? impact : NULL;
    *position = met ? sl_lerp(leg->from, leg->to, met->fraction) : leg->to;
    if (sl_is_jammed(obstacles, leg, met, body)) {
        *position = leg->from;
    } else if (mover.near.count > 0) {
        *position = nudge_clear(&mover, *position, met, motion);
    }
    return first.found && !sl_failed(context) ? SL_DISC_STOPPED : SL_DISC_ARRIVED;
}
