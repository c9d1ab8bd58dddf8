/*
 * The nearest point lies on the outline of the walls, grown by the disc's radius. It is either the
 * point of one outline that faces the goal, or a point where two outlines cross. The rails of
 * one-way edges have outlines too, since a disc may get no lower than one of those.
 */
#include "navigation/approach.h"

#include "navigation/flood.h"
#include "navigation/refinement.h"
#include "navigation/staleness.h"
#include "navigation/stand_in.h"
#include "scene/walls.h"

/* Past this many searches in vain, one flood that answers for every point is quicker. */
enum { MAX_FAILED_SEARCHES = 6 };

/* An edge matters to the ring if a disc in that touches it, or could touch one that it touches. */
enum { FOCUS_RADII = 3 };

/* So that one local flood serves for several rings. */
#define FOCUS_HEADROOM 1.5

/* As a share of the disc's radius. */
#define SAME_PLACE 0x1p-12

typedef struct candidate {
    double distance; /* from the goal */
    sl_vec point;
} candidate;

typedef struct approach {
    sl_graph *graph;
    sl_vec start;
    sl_vec goal;
    sl_range ring; /* the distances from the goal that are being tried */
    SL_LIST(candidate) candidates;
    size_t failed_searches;
    bool has_flooded;
    sl_flood flood;
    /* The same but for the loose walls far from the goal, which make a flood slow. */
    sl_graph local_graph;
    sl_flood local_flood;
    double least_focus; /* it grows whenever the local flood lets a point through in vain */
} approach;

/* An edge's outline lies on two circles and two lines. */
typedef struct outline {
    sl_vec ends[2];
    sl_vec normal;
    double reach;
} outline;

static outline outline_of(const sl_graph *graph, const sl_edge *edge)
{
    double margin = 16 * sl_clearance(edge->a, sl_edge_magnitude(edge) + graph->radius);
    return (outline){
        {edge->a, edge->b}, sl_edge_outward(edge), graph->radius + edge->radius + margin};
}

typedef SL_LIST(outline) outline_list;

static outline outline_of_rail(const sl_rail *rail)
{
    sl_arc gates[] = {sl_gate(rail, rail->edge->a), sl_gate(rail, rail->edge->b)};
    return (outline){
        {gates[0].center, gates[1].center}, sl_edge_outward(rail->edge), 2 * gates[0].radius};
}

static sl_vec point_of_side(const outline *shape, size_t side)
{
    return sl_advance(shape->ends[0], shape->normal, side ? shape->reach : -shape->reach);
}

static bool comes_within(const outline *shape, sl_vec point, double distance)
{
    double reach = shape->reach + distance;
    double most = reach * (1 + SL_NEAR_TIE) + sl_clearance(point, reach);
    return sl_square_distance_to_segment(point, shape->ends[0], shape->ends[1]) <= most * most;
}

/* Distances from the goal that differ by no more are equal. This covers the outlines' margins. */
static double tie_at(const approach *state, double distance)
{
    return distance * SL_NEAR_TIE + 4 * sl_clearance(state->goal, distance);
}

/* A point just beyond the ring may tie with one within it. */
static double outer_limit(const approach *state)
{
    return state->ring.high + tie_at(state, state->ring.high);
}

static void offer(approach *state, const outline *one, const outline *other, sl_vec point)
{
    double distance = sl_distance(point, state->goal);
    if (distance >= state->ring.low && distance < outer_limit(state) &&
        comes_within(one, point, 0) && comes_within(other, point, 0)) {
        SL_PUSH(state->graph->context, &state->candidates, (candidate){distance, point});
    }
}

static void offer_facing_points(approach *state, const outline *shape)
{
    for (size_t i = 0; i < 2; i++) {
        sl_vec end = shape->ends[i];
        sl_vec facing = sl_vec_equal(end, state->goal) ? state->start : state->goal;
        offer(state, shape, shape, sl_advance(end, sl_unit(sl_sub(facing, end)), shape->reach));
        double height = sl_dot(shape->normal, sl_sub(point_of_side(shape, i), state->goal));
        offer(state, shape, shape, sl_advance(state->goal, shape->normal, height));
    }
}

/* Offers where a line crosses the circle at one end of the first outline. */
static void offer_chord(approach *state, const outline *one, const outline *other, sl_vec end,
                        sl_vec normal, double height)
{
    sl_vec points[2];
    if (sl_circle_meets_line(one->reach, normal, height, points)) {
        offer(state, one, other, sl_add(end, points[0]));
        offer(state, one, other, sl_add(end, points[1]));
    }
}

/* Each pair is met in both orders, so the first's lines need not be tried on the other's circles.
 */
static void offer_crossings(approach *state, const outline *one, const outline *other)
{
    for (size_t pair = 0; pair < 4; pair++) {
        sl_vec end = one->ends[pair / 2];
        sl_vec on_line = point_of_side(other, pair % 2);
        offer_chord(state, one, other, end, other->normal,
                    sl_dot(other->normal, sl_sub(on_line, end)));
        sl_vec offset = sl_sub(other->ends[pair % 2], end);
        if (!sl_is_zero(offset)) {
            offer_chord(state, one, other, end, sl_unit(offset),
                        sl_common_chord(one->reach, sl_length(offset), other->reach));
        }
        sl_vec from = point_of_side(one, pair / 2);
        sl_vec along = sl_left(one->normal);
        double slope = sl_dot(other->normal, along);
        if (slope != 0) {
            double distance = sl_dot(other->normal, sl_sub(on_line, from)) / slope;
            offer(state, one, other, sl_advance(from, along, distance));
        }
    }
}

static void append_rail_outlines(const sl_graph *graph, const sl_edge *edge, outline_list *outlines)
{
    sl_rail lowest = sl_lowest_rail(edge, graph->radius);
    SL_PUSH(graph->context, outlines, outline_of_rail(&lowest));
    sl_spend(graph->context, graph->rails.count);
    for (size_t i = 0; i < graph->rails.count; i++) {
        const sl_rail *rail = &graph->rails.items[i];
        if (sl_vec_equal(rail->edge->a, edge->a) && sl_vec_equal(rail->edge->b, edge->b)) {
            SL_PUSH(graph->context, outlines, outline_of_rail(rail));
        }
    }
}

/* The outlines near a segment that also come within the ring. */
static outline_list outlines_near(const approach *state, sl_vec from, sl_vec to, double distance)
{
    const sl_graph *graph = state->graph;
    distance += graph->radius + 64 * sl_clearance(from, sl_magnitude(to) + distance);
    sl_swept_box swept = sl_swept_box_along(from, to, distance);
    sl_edges edges = sl_walls_near(graph->context, graph->scene, graph->channel, &swept);
    outline_list outlines = {0};
    for (size_t i = 0; i < edges.count; i++) {
        SL_PUSH(graph->context, &outlines, outline_of(graph, &edges.items[i]));
        if (edges.items[i].one_way && graph->radius > 0) {
            append_rail_outlines(graph, &edges.items[i], &outlines);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < outlines.count; i++) {
        outlines.items[kept] = outlines.items[i];
        kept += comes_within(&outlines.items[i], state->goal, outer_limit(state));
    }
    outlines.count = kept;
    return outlines;
}

static void list_candidates(approach *state)
{
    sl_graph *graph = state->graph;
    state->candidates.count = 0;
    outline_list near = outlines_near(state, state->goal, state->goal, outer_limit(state));
    for (size_t i = 0; i < near.count && !sl_failed(graph->context); i++) {
        const outline *one = &near.items[i];
        offer_facing_points(state, one);
        size_t capacity = state->candidates.capacity;
        sl_arena_mark mark = sl_arena_save(&graph->context->scratch);
        outline_list others = outlines_near(state, one->ends[0], one->ends[1], one->reach);
        for (size_t j = 0; j < others.count && sl_spend(graph->context, 32); j++) {
            offer_crossings(state, one, &others.items[j]);
        }
        if (state->candidates.capacity == capacity) { /* otherwise they lie past the mark */
            sl_arena_rewind(&graph->context->scratch, mark);
        }
    }
}

static int compare_candidates(const void *a, const void *b)
{
    const candidate *first = a;
    const candidate *second = b;
    int order = SL_COMPARE(first->distance, second->distance);
    return order ? order : sl_compare_points(&first->point, &second->point);
}

/* Whether the walls in and about the ring, with the fixed ones, are enough to shut the point off.
 */
static bool is_shut_off_locally(approach *state, sl_vec point)
{
    const sl_graph *graph = state->graph;
    sl_graph *local = &state->local_graph;
    double distance = sl_max(state->ring.high + FOCUS_RADII * graph->radius, state->least_focus);
    if (local->focus_distance < distance) {
        distance *= FOCUS_HEADROOM;
        *local = *graph;
        sl_forget_searches(local);
        local->focus = state->goal;
        local->focus_distance = distance;
        local->is_relaxed = graph->is_relaxed;
        local->banned = graph->banned;
        for (size_t i = 0; i < graph->rails.count; i++) {
            if (sl_is_in_focus(local, graph->rails.items[i].edge)) {
                sl_add_rail(local, graph->rails.items[i]);
            }
        }
        sl_flood_from(&state->local_flood, local, state->start, INFINITY);
    }
    sl_reach reach;
    return !sl_flood_reaches(&state->local_flood, point, &reach);
}

/* INFINITY if there is no way. */
static double length_to(approach *state, sl_vec point)
{
    sl_graph *graph = state->graph;
    sl_footing footing = sl_footing_at(graph, point);
    if (footing == SL_IN_WALL || footing == SL_ON_POLYGON ||
        sl_goal_needs_stand_ins(graph, point)) {
        return INFINITY;
    }
    if (state->failed_searches < MAX_FAILED_SEARCHES) {
        if ((graph->is_relaxed || graph->rails.count > 0 || state->failed_searches > 0) &&
            graph->has_gates && is_shut_off_locally(state, point)) {
            return INFINITY;
        }
        sl_route route;
        bool is_found = sl_search_route(graph, state->start, point, INFINITY, &route);
        if (!is_found) {
            state->failed_searches++;
            state->least_focus =
                sl_max(state->least_focus, FOCUS_HEADROOM * state->local_graph.focus_distance);
        }
        return is_found ? route.length : INFINITY;
    }
    if (!state->has_flooded) {
        state->has_flooded = true;
        sl_flood_from(&state->flood, graph, state->start, INFINITY);
    }
    sl_reach reach;
    return sl_flood_reaches(&state->flood, point, &reach) ? reach.length : INFINITY;
}

/* A candidate that can be reached. */
typedef struct finalist {
    sl_vec point;
    double length;
} finalist;

typedef SL_LIST(finalist) finalist_list;

/* Outlines that all but coincide cross many times in one place, and one such point is enough. */
static bool is_beside_any(const approach *state, finalist_list finalists, sl_vec point)
{
    for (size_t i = 0; i < finalists.count; i++) {
        if (sl_distance(point, finalists.items[i].point) < SAME_PLACE * state->graph->radius) {
            return true;
        }
    }
    return false;
}

/* The nearest candidate that can be reached, and those that tie with it. */
static finalist_list list_finalists(approach *state)
{
    sl_context *context = state->graph->context;
    candidate *items = state->candidates.items;
    sl_sort(items, state->candidates.count, sizeof *items, compare_candidates);
    finalist_list finalists = {0};
    double furthest = state->ring.high;
    for (size_t i = 0; i < state->candidates.count && items[i].distance <= furthest &&
                       sl_spend(context, 16 + finalists.count);
         i++) {
        sl_vec point = items[i].point;
        bool is_repeat = i > 0 && sl_vec_equal(point, items[i - 1].point);
        if (is_repeat || is_beside_any(state, finalists, point)) {
            continue;
        }
        double length = length_to(state, point);
        if (length < INFINITY) {
            if (finalists.count == 0) {
                furthest = items[i].distance + tie_at(state, items[i].distance);
            }
            SL_PUSH(context, &finalists, (finalist){point, length});
        }
    }
    return finalists;
}

/* The graph's present rails show that there is a way, but the shortest may need others. */
static double shortest_length(const approach *state, finalist place)
{
    sl_reach reach;
    bool may_be_shorter = state->graph->has_gates && !state->graph->is_relaxed;
    return may_be_shorter && sl_reaches_afresh(state->graph, state->start, place.point, &reach)
               ? reach.length
               : place.length;
}

/* Returns false if none can be reached. */
static bool choose_candidate(approach *state, sl_vec *chosen)
{
    finalist_list finalists = list_finalists(state);
    double shortest = INFINITY;
    for (size_t i = 0; i < finalists.count; i++) {
        double length = finalists.count > 1 ? shortest_length(state, finalists.items[i]) : 0;
        if (length < shortest * (1 - SL_NEAR_TIE)) {
            shortest = length;
            *chosen = finalists.items[i].point;
        }
    }
    return finalists.count > 0;
}

/* By the graph's present rule and rails. It leaves `nearest` alone if none lies at these distances.
 */
static bool search_nearest(approach *state, sl_range distances, sl_vec *nearest)
{
    enum { RINGS = 6 };
    state->has_flooded = false;
    state->local_graph.focus_distance = 0;
    state->ring.high = distances.low;
    for (int ring = RINGS - 1; ring >= 0 && !sl_failed(state->graph->context); ring--) {
        double high = distances.low + (distances.high - distances.low) / (1 << ring);
        state->ring = (sl_range){state->ring.high, high};
        list_candidates(state);
        if (choose_candidate(state, nearest)) {
            return true;
        }
    }
    return false;
}

sl_vec sl_nearest_approach(sl_graph *graph, sl_vec start, sl_vec goal)
{
    approach state = {graph, start, .goal = goal};
    sl_vec nearest = start;
    sl_mark_stale(graph, start, goal, INFINITY);
    /* The start wins a tie, or a body would walk to and fro between places that are as near. */
    double distance = sl_distance(start, goal);
    distance = sl_max(distance - 2 * tie_at(&state, distance), 0);
    search_nearest(&state, (sl_range){0, distance}, &nearest);
    double tolerance = SL_RAIL_TOLERANCE * graph->radius;
    /* The distances at which a better point may yet be found. */
    sl_range open = {0, sl_distance(nearest, goal) - tolerance};
    while (graph->has_gates && open.low < open.high) {
        sl_vec bound = start;
        sl_route relaxed;
        graph->is_relaxed = true;
        bool may_exist = search_nearest(&state, open, &bound) &&
                         sl_search_route(graph, start, bound, INFINITY, &relaxed);
        graph->is_relaxed = false;
        if (!may_exist) {
            break;
        }
        open.low = sl_distance(bound, goal) * (1 - SL_NEAR_TIE);
        if (search_nearest(&state, (sl_range){open.low, open.low + tolerance}, &nearest)) {
            break;
        }
        if (!sl_refine_rails(graph, &relaxed)) {
            search_nearest(&state, open, &nearest);
            break;
        }
        sl_add_end_rails(graph, start, false);
    }
    return nearest;
}
