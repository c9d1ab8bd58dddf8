/* Walks along a chain of walls in both directions, and keeps the best ends that it passes. */
#include "world/cull/barrier.h"

#include "world/cull/adjacent_edges.h"

enum {
    PATIENCE = 3,  /* a walk gives up after so many vertices that give no better end */
    MAX_HOPS = 32, /* from one wall to another, for each end */
};

/* A vertex of the chain. */
typedef struct vertex {
    sl_vec point;        /* in the corridor's frame */
    const sl_vec *exact; /* in the scene's, or NULL within a round wall */
    bool is_odd;         /* the chain crosses the axis an odd number of times on the way here */
} vertex;

/* The best end so far, of those whose curve crosses the axis an even, or an odd, number of times.
 */
typedef struct best_end {
    double clearance; /* from the sample to the nearest corner; INFINITY if no line can pass */
    vertex from;
} best_end;

typedef struct chain_walk {
    const sl_beam_search *search;
    sl_funnel funnel;
    sl_line sample;
    sl_line borders[2]; /* of the beam: below it and above it */
    sl_line hull;       /* the upper tangent of both discs */
    best_end best[2];
    sl_barrier_end *ends;
} chain_walk;

static double square(double value)
{
    return value * value;
}

/* The squared distance from a point on the axis to a segment. */
static double square_gap(double x, sl_vec a, sl_vec b)
{
    sl_vec from = {a.x - x, a.y};
    sl_vec along = sl_sub(b, a);
    double share = -sl_dot(from, along) / (sl_dot(along, along) + SL_SMALLEST_TRUSTED);
    sl_vec closest = sl_advance(from, along, sl_clamp(share, 0, 1));
    return sl_dot(closest, closest);
}

static bool is_between_discs(const sl_funnel *funnel, double x)
{
    return (x > funnel->eye_radius) & (x < funnel->length - funnel->spot_radius);
}

/* Whether no path reaches the point, so that an extension can lead straight away from them all. */
static bool is_out_of_reach(const chain_walk *walk, sl_vec point)
{
    const sl_funnel *funnel = &walk->funnel;
    /* The tangents touch the eye's disc behind its centre, because the other disc is larger. */
    double behind = -funnel->eye_radius * walk->hull.slope;
    return sl_height_over(walk->hull, (sl_vec){point.x, fabs(point.y)}) > 0 ||
           (point.x < behind && sl_dot(point, point) > square(funnel->eye_radius)) ||
           (point.x > funnel->length &&
            square(point.x - funnel->length) + square(point.y) > square(funnel->spot_radius));
}

/*
 * Extends an end that is level with one of the discs. A move runs along a radius, so it crosses no
 * other radius, and the extension leaves the disc along one. If it must then cross the axis, it
 * first goes to the space between the discs. Returns false if there is no such extension.
 */
static bool extend_past_disc(const chain_walk *walk, sl_barrier_end *end, bool *crosses_axis)
{
    const sl_funnel *funnel = &walk->funnel;
    sl_vec point = end->corners[0];
    bool is_at_eye = point.x <= funnel->eye_radius;
    sl_vec center = {is_at_eye ? 0 : funnel->length, 0};
    double radius = (is_at_eye ? funnel->eye_radius : funnel->spot_radius) + funnel->slack;
    sl_vec spoke = sl_sub(point, center);
    double distance = sqrt(sl_dot(spoke, spoke));
    if (distance < radius) {
        if (distance * SL_MAX_STRETCH < radius || !(is_at_eye || walk->search->is_compact)) {
            return false;
        }
        point = sl_advance(center, spoke, radius / distance);
        end->corners[end->count++] = point;
    }
    *crosses_axis = end->side * point.y <= funnel->slack && !is_out_of_reach(walk, point);
    if (*crosses_axis) {
        double inwards = is_at_eye ? 1 : -1;
        end->corners[end->count++] = (sl_vec){center.x + inwards * radius, point.y};
        return inwards * spoke.x > 0 && end->side * point.y < -funnel->slack;
    }
    return true;
}

/* An assignment would read the fields in wider pieces than were just written, which stalls. */
static void copy_end(const sl_barrier_end *from, sl_barrier_end *to)
{
    to->side = from->side;
    to->count = from->count;
    for (size_t i = 0; i < from->count; i++) {
        to->corners[i].x = from->corners[i].x;
        to->corners[i].y = from->corners[i].y;
    }
}

/* Returns the end's clearance if it is the best so far or no line can pass it, and otherwise 0. */
static double offer_end(chain_walk *walk, vertex at)
{
    sl_barrier_end end = {0};
    double clearance = INFINITY;
    bool crosses_axis = false;
    if (!is_out_of_reach(walk, at.point)) {
        double height = sl_height_over(walk->sample, at.point);
        end = (sl_barrier_end){height > 0 ? 1 : -1, 1, {at.point}};
        if (is_between_discs(&walk->funnel, at.point.x)) {
            crosses_axis = (at.point.y > 0) != (height > 0);
            bool is_past_beam =
                end.side * sl_height_over(walk->borders[height > 0], at.point) > walk->funnel.slack;
            clearance = is_past_beam ? INFINITY : fabs(height);
        } else if (extend_past_disc(walk, &end, &crosses_axis)) {
            for (size_t i = 0; i < end.count; i++) {
                clearance =
                    sl_min(clearance, end.side * sl_height_over(walk->sample, end.corners[i]));
            }
        } else {
            return 0;
        }
    }
    size_t parity = at.is_odd != crosses_axis;
    if (!(clearance > walk->best[parity].clearance)) {
        return clearance == INFINITY ? INFINITY : 0;
    }
    walk->best[parity] = (best_end){clearance, at};
    copy_end(&end, &walk->ends[parity]);
    return clearance;
}

static bool stops_eye(const sl_viewer *viewer, const sl_edge *wall)
{
    return wall->radius > 0
               ? sl_holds_viewer(viewer, wall)
               : !viewer->is_free && sl_may_hold(wall, viewer->position, viewer->around);
}

static bool stops_spot(const sl_beam_search *search, const sl_edge *wall, double square_distance)
{
    sl_corridor *corridor = search->corridor;
    sl_place_target(corridor);
    if (wall->radius > 0 || square_distance <= square(corridor->reach + search->funnel.slack)) {
        return sl_holds_target(corridor, wall);
    }
    return sl_may_hold(wall, corridor->anchor, corridor->around_target);
}

bool sl_stops_move(const sl_beam_search *search, sl_funnel_disc disc, const sl_edge *wall,
                   double square_distance)
{
    if (square_distance <= square(search->funnel.slack) || wall->one_way) {
        return false;
    }
    return disc == SL_EYE_DISC ? stops_eye(search->corridor->viewer, wall)
                               : search->is_compact && stops_spot(search, wall, square_distance);
}

/* Whether a one-way wall blocks every line of sight that crosses it. */
static bool faces_every_eye(const chain_walk *walk, const sl_edge *wall)
{
    const sl_corridor *corridor = walk->search->corridor;
    sl_vec a = sl_to_corridor(corridor, wall->a);
    sl_vec along = sl_sub(sl_to_corridor(corridor, wall->b), a);
    /* The rounding of a short wall's ends turns its line. */
    double error = walk->funnel.slack * sl_magnitude(a);
    return sl_cross(a, along) > walk->funnel.eye_radius * sl_length(along) + error;
}

/* Whether no path can cross the segment from a to b, which lies within the wall. */
static bool stops_paths(const chain_walk *walk, const sl_edge *wall, sl_vec a, sl_vec b)
{
    const sl_funnel *funnel = &walk->funnel;
    if (sl_is_too_long(funnel, a, b) || (wall->one_way && !faces_every_eye(walk, wall))) {
        return false;
    }
    if (sl_min(a.x, b.x) <= funnel->eye_radius) {
        double gap = square_gap(0, a, b);
        if (gap <= square(funnel->eye_radius) &&
            !sl_stops_move(walk->search, SL_EYE_DISC, wall, gap)) {
            return false;
        }
    }
    if (sl_max(a.x, b.x) >= funnel->length - funnel->spot_radius) {
        double gap = square_gap(funnel->length, a, b);
        return gap > square(funnel->spot_radius) ||
               sl_stops_move(walk->search, SL_SPOT_DISC, wall, gap);
    }
    return true;
}

/* Moves along a segment within the wall, unless a path could cross that. */
static bool step_to(const chain_walk *walk, const sl_edge *wall, sl_vec to, vertex *at)
{
    sl_vec from = at->point;
    if (!stops_paths(walk, wall, from, to)) {
        return false;
    }
    if ((from.y > 0) != (to.y > 0)) {
        double x = from.x + (to.x - from.x) * (from.y / (from.y - to.y));
        at->is_odd ^= x > 0 && x < walk->funnel.length;
    }
    at->point = to;
    return true;
}

/* Walks along the edge to `b`, or with a `way` of -1 to `a`, and then on along its wall. */
static void follow_wall(chain_walk *walk, const sl_edge *edge, int way, vertex at)
{
    const sl_corridor *corridor = walk->search->corridor;
    sl_edges all = sl_edges_beside(corridor->viewer->scene, edge);
    size_t steps = 0;
    for (size_t idle = 0; edge && idle < PATIENCE; edge = sl_adjacent_edge(all, edge, way)) {
        steps++;
        at.exact = way > 0 ? &edge->b : &edge->a;
        if (!step_to(walk, edge, sl_to_corridor(corridor, *at.exact), &at)) {
            break;
        }
        double clearance = offer_end(walk, at);
        if (clearance == INFINITY) {
            break;
        }
        idle = clearance > 0 ? 0 : idle + 1;
    }
    sl_spend(corridor->viewer->context, 4 * steps);
}

static void follow_straight(chain_walk *walk, const sl_edge *edge)
{
    const sl_corridor *corridor = walk->search->corridor;
    vertex start = {sl_to_corridor(corridor, edge->a), &edge->a, false};
    follow_wall(walk, edge, 1, start);
    if (offer_end(walk, start) == INFINITY) {
        return;
    }
    const sl_edge *before =
        sl_adjacent_edge(sl_edges_beside(corridor->viewer->scene, edge), edge, -1);
    if (before) {
        follow_wall(walk, before, -1, start);
    }
}

/* A round wall's chain is the chord between its furthest points on either side of the sample. */
static void follow_round(chain_walk *walk, const sl_edge *edge)
{
    const sl_corridor *corridor = walk->search->corridor;
    sl_vec a = sl_to_corridor(corridor, edge->a);
    sl_vec b = sl_to_corridor(corridor, edge->b);
    bool rises = sl_height_over(walk->sample, a) < sl_height_over(walk->sample, b);
    double radius = sl_max(edge->radius - walk->funnel.slack, 0);
    sl_vec up =
        sl_scale((sl_vec){-walk->sample.slope, 1}, radius / sqrt(1 + square(walk->sample.slope)));
    vertex bottom = {.point = sl_sub(rises ? a : b, up)};
    vertex top = bottom;
    if (step_to(walk, edge, sl_add(rises ? b : a, up), &top)) {
        offer_end(walk, bottom);
        offer_end(walk, top);
    }
}

/* A search for the edge that leads furthest outwards from a vertex. */
typedef struct joint_search {
    const chain_walk *walk;
    sl_vec joint;
    double side;
    double height; /* of the far end of the best edge so far */
    const sl_edge *best;
    int way; /* along it, as for follow_wall */
} joint_search;

static bool precedes(const sl_scene *scene, const sl_edge *first, const sl_edge *second)
{
    return first->owner == second->owner
               ? first < second
               : sl_wall_rank(scene, first->owner) < sl_wall_rank(scene, second->owner);
}

static void offer_way(joint_search *search, const sl_edge *edge, int way)
{
    sl_vec end = way > 0 ? edge->b : edge->a;
    if (sl_vec_equal(end, search->joint)) {
        return;
    }
    const sl_corridor *corridor = search->walk->search->corridor;
    double height =
        search->side * sl_height_over(search->walk->sample, sl_to_corridor(corridor, end));
    if (height > search->height || (height == search->height && search->best &&
                                    precedes(corridor->viewer->scene, edge, search->best))) {
        search->height = height;
        search->best = edge;
        search->way = way;
    }
}

/* Continues an end along another wall that passes through its vertex, as a door's frame does.
 * Returns whether that improved it. */
static bool hop(chain_walk *walk, size_t parity)
{
    best_end end = walk->best[parity];
    if (end.clearance == INFINITY || !end.from.exact) {
        return false;
    }
    const sl_corridor *corridor = walk->search->corridor;
    joint_search search = {walk,
                           *end.from.exact,
                           walk->ends[parity].side,
                           fabs(sl_height_over(walk->sample, end.from.point)),
                           NULL,
                           0};
    const sl_junction *junction = sl_junction_at(corridor->viewer->junctions, end.from.exact);
    for (size_t i = 0; i < junction->count; i++) {
        offer_way(&search, junction->edges[i], 1);
        offer_way(&search, junction->edges[i], -1);
    }
    if (search.best) {
        follow_wall(walk, search.best, search.way, end.from);
    }
    return walk->best[parity].clearance > end.clearance;
}

bool sl_find_barrier(const sl_beam_search *search, const sl_beam *beam, sl_line sample,
                     const sl_edge *edge, sl_barrier *barrier)
{
    const sl_funnel *funnel = &search->funnel;
    assert(edge->blocks & SL_SIGHT && funnel->eye_radius <= funnel->spot_radius);
    /* An end must clear the sample by more than the slack that its corners are given. */
    const best_end none = {.clearance = 2 * funnel->slack};
    chain_walk walk = {
        .search = search,
        .funnel = *funnel,
        .sample = sample,
        .borders = {sl_beam_border(funnel, beam, -1), sl_beam_border(funnel, beam, 1)},
        .hull = {funnel->eye_radius * funnel->secant,
                 (funnel->spot_radius - funnel->eye_radius) * funnel->secant / funnel->length},
        .best = {none, none},
        .ends = barrier->ends,
    };
    if (edge->radius > 0) {
        follow_round(&walk, edge);
    } else {
        follow_straight(&walk, edge);
    }
    for (size_t parity = 0; parity < 2; parity++) {
        for (size_t hops = 0; hops < MAX_HOPS && hop(&walk, parity); hops++) {
        }
        if (walk.best[parity].clearance == INFINITY) {
            barrier->ends[parity].count = 0;
        }
    }
    return walk.best[0].clearance > none.clearance && walk.best[1].clearance > none.clearance;
}
