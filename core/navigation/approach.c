/* Tries the possible ends ring by ring from the goal outwards, until one can be reached. */
#include "navigation/approach.h"

#include "navigation/flood.h"
#include "navigation/partial_ends.h"
#include "navigation/refinement.h"
#include "navigation/staleness.h"
#include "navigation/stand_in.h"

/* Past this many searches in vain, one flood that answers for every point is quicker. */
enum { MAX_FAILED_SEARCHES = 6 };

/* An edge matters to the ring if a disc in that touches it, or could touch one that it touches. */
enum { FOCUS_RADII = 3 };

/* So that one local flood serves for several rings. */
#define FOCUS_HEADROOM 1.5

/* Candidates within this share of the disc's radius of each other count as one. */
#define SAME_PLACE 0x1p-12

typedef struct approach {
    sl_graph *graph;
    sl_vec start;
    sl_vec goal;
    sl_range ring; /* the distances from the goal that are being tried */
    sl_partial_ends candidates;
    size_t failed_searches;
    bool has_flooded;
    sl_flood flood;
    /* The same but for the loose walls far from the goal, which make a flood slow. */
    sl_graph local_graph;
    sl_flood local_flood;
    double least_focus; /* it grows whenever the local flood lets a point through in vain */
} approach;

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

/* Outlines that nearly coincide cross many times in one place, and one such point is enough. */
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
    const sl_partial_end *items = state->candidates.items;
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
                furthest = items[i].distance + sl_tie_at(state->goal, items[i].distance);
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
        sl_list_partial_ends(state->graph, state->start, state->goal, state->ring,
                             &state->candidates);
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
    distance = sl_max(distance - 2 * sl_tie_at(goal, distance), 0);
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
