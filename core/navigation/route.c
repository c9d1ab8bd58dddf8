/* Tries the straight way, rules out a walled-off goal, and only then runs the search. */
#include "navigation/route.h"

#include <sightline/motion.h>

#include "navigation/refinement.h"
#include "navigation/staleness.h"

enum {
    /* A search that takes longer than this may have no way. A second then starts from the goal. */
    STEPS_BEFORE_DOUBT = 192,
    STEPS_PER_BACKWARD_STEP = 4,
};

/*
 * Paths lead through places that overlap the front of a one-way wall. If the next path began with a
 * push, it could lead back to the same place for ever.
 */
static bool may_start_at(sl_footing footing)
{
    return footing == SL_CLEAR_OF_WALLS || footing == SL_BEFORE_ONE_WAY;
}

static double skin_at(const sl_graph *graph, sl_vec start)
{
    return 16 * sl_clearance(start, graph->radius);
}

/* The place at which a disc only touches the edge that it overlaps most, if that is within a skin.
 */
static sl_vec just_touching(sl_graph *graph, sl_vec center)
{
    sl_edge_pointers near = sl_all_edges_near(graph, center, 0);
    sl_vec place = center;
    double deepest = 0;
    for (size_t i = 0; i < near.count; i++) {
        const sl_edge *edge = near.items[i];
        sl_vec outward = sl_sub(center, sl_closest_on_segment(edge->a, edge->b, center, NULL));
        double depth = graph->radius + edge->radius -
                       sqrt(sl_square_distance_to_segment(center, edge->a, edge->b));
        if (!edge->one_way && depth > deepest) {
            deepest = depth;
            place = sl_advance(center, sl_unit(outward), depth);
        }
    }
    return deepest <= skin_at(graph, center) ? place : center;
}

/*
 * A start that is still not clear after one push, because of rounding, gets a second with a skin.
 * A gap of the disc's own width has no room for that, so there it is moved only until it touches.
 */
bool sl_free_start(sl_graph *graph, sl_vec *start)
{
    sl_footing footing = sl_footing_at(graph, *start);
    for (int pushes = 0; pushes < 2 && !may_start_at(footing); pushes++) {
        sl_move_query query = sl_default_move_query();
        query.position = *start;
        query.shape = sl_circle((sl_vec){0, 0}, graph->radius);
        query.skin = pushes * skin_at(graph, *start);
        query.options.channel = (sl_channel)graph->channel;
        sl_movement movement;
        if (sl_failed(graph->context) ||
            !sl_nested(graph->context, sl_move(graph->context, graph->scene, &query, &movement))) {
            return false;
        }
        *start = movement.position;
        footing = sl_footing_at(graph, *start);
    }
    if (footing == SL_IN_WALL && graph->radius > 0) {
        *start = just_touching(graph, *start);
        footing = sl_footing_at(graph, *start);
    }
    return may_start_at(footing);
}

static bool is_in_one_component(const sl_atlas *atlas, sl_indices nodes, uint32_t component)
{
    size_t strangers = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        strangers += atlas->components[nodes.items[i] / 2] != component;
    }
    return strangers == 0;
}

static bool has_index(sl_indices list, uint32_t index)
{
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i] == index) {
            return true;
        }
    }
    return false;
}

/* The components of those nodes that no fixed wall hides from the point. */
static sl_indices components_in_view(sl_graph *graph, sl_vec point, sl_indices facing)
{
    sl_indices components = {0};
    for (size_t i = 0; i < facing.count && sl_spend(graph->context, 2 + components.count); i++) {
        uint32_t node = facing.items[i];
        uint32_t component = graph->atlas->components[node / 2];
        const sl_arc *arc = sl_arc_of(graph, node);
        sl_tangent tangent;
        if (has_index(components, component) ||
            !sl_tangent_to_point(arc, sl_hand_of(node), point, &tangent)) {
            continue;
        }
        sl_path_leg leg = sl_path_leg_of(sl_waypoint_on(arc, sl_hand_of(node), tangent.direction),
                                         (sl_waypoint){point, 0}, tangent.direction, graph->radius);
        if (!sl_tree_stops_leg(graph->context, &graph->fixed, &leg)) {
            SL_PUSH(graph->context, &components, component);
        }
    }
    return components;
}

static sl_indices nodes_within(sl_graph *graph, sl_indices nodes, sl_indices components)
{
    sl_indices kept = {0};
    for (size_t i = 0; i < nodes.count; i++) {
        if (has_index(components, graph->atlas->components[nodes.items[i] / 2])) {
            SL_PUSH(graph->context, &kept, nodes.items[i]);
        }
    }
    return kept;
}

/*
 * Whether fixed walls alone part the start from the goal, given that they stop the straight line.
 * If not, this may shorten the lists.
 */
static bool is_walled_off(sl_graph *graph, const sl_search_plan *plan, sl_indices *facing_start,
                          sl_indices *facing_goal)
{
    const sl_atlas *atlas = graph->atlas;
    if (!atlas || graph->stale_nodes || facing_start->count == 0) {
        return false;
    }
    uint32_t first = atlas->components[facing_start->items[0] / 2];
    if (facing_goal->count > 0 && is_in_one_component(atlas, *facing_start, first) &&
        is_in_one_component(atlas, *facing_goal, first)) {
        return false;
    }
    sl_indices shared = components_in_view(graph, plan->start, *facing_start);
    sl_indices at_goal =
        components_in_view(graph, plan->goal, nodes_within(graph, *facing_goal, shared));
    if (!sl_has_loose_walls(graph)) { /* a way round a loose wall may pass any component */
        *facing_start = nodes_within(graph, *facing_start, at_goal);
        *facing_goal = nodes_within(graph, *facing_goal, at_goal);
    }
    return at_goal.count == 0;
}

/* The search from the goal ends soon if the goal is shut in, which the other would learn last. */
static void run(sl_search *search, sl_indices facing_start, sl_indices facing_goal)
{
    sl_search backward;
    bool is_in_doubt = true;
    for (size_t steps = 0; sl_search_step(search); steps++) {
        if (steps == STEPS_BEFORE_DOUBT) {
            sl_search_plan plan = {search->plan.goal, search->plan.start, .has_goal = true,
                                   .is_backward = true, .range = INFINITY};
            sl_begin_search(&backward, search->graph, &plan, facing_goal, facing_start);
        }
        if (is_in_doubt && steps >= STEPS_BEFORE_DOUBT && steps % STEPS_PER_BACKWARD_STEP == 0 &&
            !sl_search_step(&backward)) {
            if (backward.found == SL_TERMINAL) {
                return;
            }
            is_in_doubt = false;
        }
    }
}

sl_route sl_retrace(const sl_search *search, uint32_t arrival, double degrees, sl_vec goal)
{
    const sl_arrival *arrivals = search->arrivals.items;
    sl_route route = {.start = search->plan.start, .goal = goal};
    size_t count = 0;
    for (uint32_t at = arrival; at != SL_TERMINAL; at = arrivals[at].parent) {
        count++;
    }
    route.turns = SL_SCRATCH(search->graph->context, sl_turn, count);
    route.turn_count = route.turns ? count : 0;
    for (size_t i = route.turn_count; i > 0; i--) {
        const sl_arrival *at = &arrivals[arrival];
        route.turns[i - 1] =
            (sl_turn){sl_arc_of(search->graph, at->node), sl_hand_of(at->node), at->place, degrees};
        degrees = at->turn;
        arrival = at->parent;
    }
    return route;
}

bool sl_search_route(sl_graph *graph, sl_vec start, sl_vec goal, double range, sl_route *route)
{
    sl_search_plan plan = {start, goal, .has_goal = true, .range = range};
    *route = (sl_route){plan.start, goal, .length = sl_distance(plan.start, goal)};
    sl_path_leg direct = sl_path_leg_of((sl_waypoint){plan.start, 0}, (sl_waypoint){goal, 0},
                                        (sl_vec){1, 0}, graph->radius);
    bool needs_fixed_corner = sl_tree_stops_leg(graph->context, &graph->fixed, &direct);
    if (!needs_fixed_corner) {
        const sl_edge *edge = route->length > 0 ? sl_loose_edge_across(graph, &direct) : NULL;
        if (!edge) {
            return true;
        }
        sl_add_loose_edge(graph, edge);
    }
    sl_indices facing_start = sl_nodes_facing(graph, plan.start);
    sl_indices facing_goal = sl_nodes_facing(graph, goal);
    if (needs_fixed_corner && is_walled_off(graph, &plan, &facing_start, &facing_goal)) {
        return false;
    }
    sl_search search;
    sl_begin_search(&search, graph, &plan, facing_start, facing_goal);
    run(&search, facing_start, facing_goal);
    if (search.found == SL_TERMINAL) {
        return false;
    }
    const sl_arrival *last = &search.arrivals.items[search.found];
    *route = sl_retrace(&search, last->parent, last->turn, goal);
    route->length = last->length;
    return !sl_failed(graph->context);
}

/* Searches by the strict rule and the relaxed in turn, until they agree. See rail.h. */
static bool close_in(sl_graph *graph, sl_vec start, sl_vec goal, sl_route *route)
{
    bool is_found = sl_search_route(graph, start, goal, INFINITY, route);
    while (graph->has_gates) {
        sl_route relaxed;
        graph->is_relaxed = true;
        bool may_exist = sl_search_route(graph, start, goal, INFINITY, &relaxed);
        graph->is_relaxed = false;
        if (!may_exist) {
            break;
        }
        if (is_found && sl_is_near_enough(route->length, relaxed.length)) {
            route->excess = route->length > relaxed.length ? route->length / relaxed.length - 1 : 0;
            break;
        }
        if (sl_is_faultless(graph, &relaxed)) {
            *route = relaxed;
            is_found = true;
            break;
        }
        if (!sl_refine_rails(graph, &relaxed)) {
            break;
        }
        sl_add_end_rails(graph, start, false);
        sl_add_end_rails(graph, goal, true);
        is_found = sl_search_route(graph, start, goal, INFINITY, route);
    }
    return is_found && !sl_failed(graph->context);
}

/* The way round missing walls shows which of them are near enough to offer a shorter one. */
bool sl_find_route(sl_graph *graph, sl_vec start, sl_vec goal, sl_route *route)
{
    bool is_found = close_in(graph, start, goal, route);
    bool is_straight = is_found && route->turn_count == 0;
    if (!is_straight && sl_mark_stale(graph, start, goal, is_found ? route->length : INFINITY)) {
        return close_in(graph, start, goal, route);
    }
    return is_found;
}

bool sl_has_way(sl_graph *graph, sl_vec start, sl_vec goal)
{
    assert(sl_atlas_has_all_walls(graph));
    sl_path_leg direct = sl_path_leg_of((sl_waypoint){start, 0}, (sl_waypoint){goal, 0},
                                        (sl_vec){1, 0}, graph->radius);
    if (!sl_tree_stops_leg(graph->context, &graph->fixed, &direct)) {
        return true;
    }
    sl_indices components = components_in_view(graph, start, sl_nodes_facing(graph, start));
    sl_indices shared = nodes_within(graph, sl_nodes_facing(graph, goal), components);
    return components_in_view(graph, goal, shared).count > 0;
}
