/* Runs one search without a goal, then joins each point to the arrivals that face it. */
#include "navigation/flood.h"

/* With no goal to steer it, a search cannot tell which loose walls matter, so all that are near do.
 */
static void add_loose_walls(sl_graph *graph, sl_vec center, double range)
{
    enum { BEYOND_EVERY_WALL = 4 };
    range = sl_min(range, BEYOND_EVERY_WALL * (sl_magnitude(center) + SL_MAX_MAGNITUDE));
    sl_edge_pointers near = sl_loose_edges_near(graph, center, center, range);
    for (size_t i = 0; i < near.count && !sl_failed(graph->context); i++) {
        const sl_edge *edge = near.items[i];
        double reach = range + graph->radius + edge->radius;
        if (sl_square_distance_to_segment(center, edge->a, edge->b) <= reach * reach) {
            sl_add_loose_edge(graph, edge);
        }
    }
}

void sl_flood_from(sl_flood *flood, sl_graph *graph, sl_vec start, double range)
{
    add_loose_walls(graph, start, range);
    sl_search_plan plan = {start, .range = range};
    flood->last_arcs = (sl_heap){0};
    sl_begin_search(&flood->search, graph, &plan, sl_nodes_facing(graph, start), (sl_indices){0});
    while (sl_search_step(&flood->search)) {
        /* It ends when all within the range has been reached. */
    }
}

/* Queues the node's arrivals by the least that a path on to the point could cost. */
static inline void offer_node(sl_flood *flood, uint32_t node, sl_vec point)
{
    const sl_search *search = &flood->search;
    uint32_t known = sl_first_arrival(search, node);
    sl_tangent tangent;
    if (known == 0 ||
        !sl_tangent_to_point(sl_arc_of(search->graph, node), sl_hand_of(node), point, &tangent)) {
        return;
    }
    for (; known > 0; known = search->arrivals.items[known - 1].next) {
        const sl_arrival *arrival = &search->arrivals.items[known - 1];
        if (arrival->length + tangent.length <= search->plan.range) {
            sl_heap_push(search->graph->context, &flood->last_arcs, arrival->cost + tangent.length,
                         known - 1);
        }
    }
}

/* The length of the path whose last turn is on the arrival's arc, and which then takes `onward`. */
static double measure(const sl_search *search, const sl_arrival *arrival, double degrees,
                      sl_tangent onward)
{
    double length = onward.length;
    while (arrival) {
        sl_turn turn = {sl_arc_of(search->graph, arrival->node), sl_hand_of(arrival->node),
                        .degrees = degrees};
        degrees = arrival->turn;
        arrival = arrival->parent == SL_TERMINAL ? NULL : &search->arrivals.items[arrival->parent];
        sl_turning_circle before = sl_circle_of_node(
            search->graph, arrival ? arrival->node : SL_TERMINAL, search->plan.start);
        sl_tangent inward = sl_tangent_between(before, sl_arc_circle(turn.arc, turn.hand));
        length +=
            inward.length +
            sl_turn_length(turn.arc, sl_degrees_between(&turn, inward.direction, onward.direction));
        onward = inward;
    }
    return length;
}

sl_reach sl_reach_by(const sl_route *route)
{
    sl_tangent onward = sl_route_tangent(route, route->turn_count);
    if (route->turn_count == 0) {
        return (sl_reach){sl_distance(route->start, route->goal), route->start};
    }
    const sl_turn *last = &route->turns[route->turn_count - 1];
    sl_reach reach = {onward.length,
                      sl_waypoint_on(last->arc, last->hand, onward.direction).position};
    for (size_t i = route->turn_count; i > 0; i--) {
        const sl_turn *turn = &route->turns[i - 1];
        sl_tangent inward = sl_route_tangent(route, i - 1);
        reach.length +=
            inward.length +
            sl_turn_length(turn->arc, sl_degrees_between(turn, inward.direction, onward.direction));
        onward = inward;
    }
    return reach;
}

/* Goes on from the arrival to the point, if that is clear and costs less than `least`. */
static void try_arrival(const sl_search *search, const sl_arrival *arrival, sl_vec point,
                        double *least, sl_reach *reach)
{
    sl_graph *graph = search->graph;
    sl_turn turn = {sl_arc_of(graph, arrival->node), sl_hand_of(arrival->node), arrival->place, 0};
    sl_tangent tangent;
    sl_tangent_to_point(turn.arc, turn.hand, point, &tangent);
    turn.degrees = sl_turn_along(turn.arc, turn.place,
                                 sl_place_on_arc(turn.arc, turn.hand, tangent.direction));
    double length = sl_turn_length(turn.arc, turn.degrees) + tangent.length;
    if (turn.degrees < 0 || arrival->cost + length >= *least) {
        return;
    }
    sl_path_leg leg = sl_leg_between(search, arrival->node, SL_TERMINAL, point);
    if (sl_leg_is_clear(graph, &leg) &&
        !(arrival->is_near_loose && sl_loose_edge_in_turn(graph, &turn))) {
        *least = arrival->cost + length;
        *reach = (sl_reach){measure(search, arrival, turn.degrees, tangent), leg.from.position};
    }
}

bool sl_flood_reaches(sl_flood *flood, sl_vec point, sl_reach *reach)
{
    const sl_search *search = &flood->search;
    sl_graph *graph = search->graph;
    sl_path_leg direct = sl_leg_between(search, SL_TERMINAL, SL_TERMINAL, point);
    *reach = (sl_reach){direct.length, search->plan.start};
    if (direct.length == 0 || sl_leg_is_clear(graph, &direct)) {
        return direct.length <= search->plan.range;
    }
    sl_indices facing = sl_nodes_facing(graph, point);
    flood->last_arcs.count = 0;
    sl_spend(graph->context, facing.count + 2 * graph->loose_arcs.count);
    for (size_t i = 0; i < facing.count; i++) {
        offer_node(flood, facing.items[i], point);
    }
    for (size_t i = 0; i < graph->loose_arcs.count; i++) {
        offer_node(flood, 2 * graph->loose_arcs.items[i] + SL_TURN_LEFT, point);
        offer_node(flood, 2 * graph->loose_arcs.items[i] + SL_TURN_RIGHT, point);
    }
    double least = INFINITY;
    while (flood->last_arcs.count > 0 && flood->last_arcs.items[0].key < least &&
           sl_spend(graph->context, 8)) {
        uint32_t index = sl_heap_pop(&flood->last_arcs).number;
        try_arrival(search, &search->arrivals.items[index], point, &least, reach);
    }
    return least < INFINITY && reach->length <= search->plan.range;
}
