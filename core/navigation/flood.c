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

/* What each point asks of an arrival, worked out once. */
struct sl_outpost {
    sl_vec position, direction; /* in which the path gets to the arc */
    /* A point lies round the turn only if it is at least this far along `inward` from `position`.
     */
    sl_vec inward;
    double least_inward;
    double length; /* to `position`, in the same bits however the arcs were cut */
};

/* The degrees that a path turns from the outpost until it has this direction. */
static double degrees_from(const sl_outpost *outpost, sl_hand hand, sl_vec direction, double about)
{
    return sl_degrees_between(&(sl_turn){.hand = hand, .degrees = about}, outpost->direction,
                              direction);
}

static sl_outpost outpost_of(const sl_flood *flood, const sl_arrival *arrival)
{
    const sl_search *search = &flood->search;
    const sl_arc *arc = sl_arc_of(search->graph, arrival->node);
    sl_hand hand = sl_hand_of(arrival->node);
    const sl_arrival *parent =
        arrival->parent == SL_TERMINAL ? NULL : &search->arrivals.items[arrival->parent];
    sl_tangent tangent = sl_tangent_between(
        sl_circle_of_node(search->graph, parent ? parent->node : SL_TERMINAL, search->plan.start),
        sl_arc_circle(arc, hand));
    double length = tangent.length;
    if (parent) {
        const sl_outpost *before = &flood->outposts[arrival->parent];
        double degrees =
            degrees_from(before, sl_hand_of(parent->node), tangent.direction, arrival->turn);
        length += before->length + sl_turn_length(sl_arc_of(search->graph, parent->node), degrees);
    }
    bool may_double_back = arc->is_whole || arc->span - arrival->place > 175;
    double slack = 4 * sl_clearance(arc->center, arc->radius) + search->plan.range * SL_NEAR_TIE;
    return (sl_outpost){
        .position = sl_tangent_point(sl_arc_circle(arc, hand), tangent.direction),
        .direction = tangent.direction,
        .inward = sl_scale(sl_left(tangent.direction), hand == SL_TURN_LEFT ? 1 : -1),
        .least_inward = may_double_back ? -INFINITY : -slack,
        .length = length,
    };
}

void sl_flood_from(sl_flood *flood, sl_graph *graph, sl_vec start, double range)
{
    add_loose_walls(graph, start, range);
    sl_search *search = &flood->search;
    sl_search_plan plan = {start, .range = range};
    sl_begin_search(search, graph, &plan, sl_nodes_facing(graph, start), (sl_indices){0});
    while (sl_search_step(search)) {
        /* It ends when all within the range has been reached. */
    }
    flood->outposts = SL_SCRATCH(graph->context, sl_outpost, search->arrivals.count);
    flood->offers = SL_SCRATCH(graph->context, sl_heap_entry, search->arrivals.count + 1);
    for (size_t i = 0; i < search->arrivals.count && !sl_failed(graph->context); i++) {
        if (search->arrivals.items[i].is_admitted) { /* its parent came before it */
            flood->outposts[i] = outpost_of(flood, &search->arrivals.items[i]);
        }
    }
}

/* Lists the node's arrivals that could lead on to the point, with the least that each could cost.
 */
static inline size_t offer_node(sl_flood *flood, size_t count, uint32_t node, sl_vec point)
{
    const sl_search *search = &flood->search;
    for (uint32_t known = sl_first_arrival(search, node); known > 0;) {
        const sl_arrival *arrival = &search->arrivals.items[known - 1];
        const sl_outpost *outpost = &flood->outposts[known - 1];
        sl_vec offset = sl_sub(point, outpost->position);
        double rest = sqrt(sl_dot(offset, offset)) * (1 - SL_NEAR_TIE) - search->toll;
        flood->offers[count] = (sl_heap_entry){arrival->cost + rest, known - 1};
        count += (unsigned)(sl_dot(outpost->inward, offset) >= outpost->least_inward) &
                 (unsigned)(arrival->length + rest <= search->plan.range);
        known = arrival->next;
    }
    return count;
}

static size_t list_offers(sl_flood *flood, sl_vec point)
{
    sl_graph *graph = flood->search.graph;
    sl_indices facing = sl_nodes_facing(graph, point);
    if (!sl_spend(graph->context, facing.count + 2 * graph->loose_arcs.count)) {
        return 0;
    }
    size_t count = 0;
    for (size_t i = 0; i < facing.count; i++) {
        count = offer_node(flood, count, facing.items[i], point);
    }
    for (size_t i = 0; i < graph->loose_arcs.count; i++) {
        count = offer_node(flood, count, 2 * graph->loose_arcs.items[i] + SL_TURN_LEFT, point);
        count = offer_node(flood, count, 2 * graph->loose_arcs.items[i] + SL_TURN_RIGHT, point);
    }
    return count;
}

static sl_heap_entry take_cheapest(sl_heap_entry *offers, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        best = offers[i].key < offers[best].key ? i : best;
    }
    sl_heap_entry cheapest = offers[best];
    offers[best] = offers[count - 1];
    return cheapest;
}

static sl_reach reach_by(const sl_route *route)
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

bool sl_reaches_afresh(const sl_graph *graph, sl_vec start, sl_vec point, sl_reach *reach)
{
    sl_arena *scratch = &graph->context->scratch;
    sl_arena_mark mark = sl_arena_save(scratch);
    sl_graph fresh = *graph;
    sl_forget_searches(&fresh);
    fresh.missing_edges.count = 0; /* they are out of range, and the marks are the original's */
    sl_route route;
    bool is_found = sl_find_route(&fresh, start, point, &route);
    if (is_found) {
        *reach = reach_by(&route);
    }
    sl_arena_rewind(scratch, mark);
    return is_found;
}

/* Goes on from the arrival to the point, if that is clear and precedes `best`. */
static void try_arrival(const sl_flood *flood, uint32_t index, sl_vec point, sl_arrival *best,
                        sl_reach *reach)
{
    sl_graph *graph = flood->search.graph;
    const sl_arrival *arrival = &flood->search.arrivals.items[index];
    sl_turn turn = {sl_arc_of(graph, arrival->node), sl_hand_of(arrival->node), arrival->place, 0};
    sl_tangent tangent;
    if (!sl_tangent_to_point(turn.arc, turn.hand, point, &tangent)) {
        return;
    }
    turn.degrees = sl_degrees_until(&turn, tangent.direction);
    double cost = arrival->cost + (sl_turn_length(turn.arc, turn.degrees) + tangent.length);
    sl_arrival onward = {cost, .node = SL_TERMINAL, .parent = index};
    if (turn.degrees < 0 || !sl_precedes(&flood->search, &onward, best)) {
        return;
    }
    sl_path_leg leg = sl_path_leg_of(sl_waypoint_on(turn.arc, turn.hand, tangent.direction),
                                     (sl_waypoint){point, 0}, tangent.direction, graph->radius);
    if (sl_leg_is_clear(graph, &leg) &&
        !(arrival->is_near_loose && sl_loose_edge_in_turn(graph, &turn))) {
        const sl_outpost *outpost = &flood->outposts[index];
        double degrees = degrees_from(outpost, turn.hand, tangent.direction, turn.degrees);
        *best = onward;
        *reach = (sl_reach){outpost->length + sl_turn_length(turn.arc, degrees) + tangent.length,
                            leg.from.position};
    }
}

bool sl_flood_reaches(sl_flood *flood, sl_vec point, sl_reach *reach)
{
    const sl_search_plan *plan = &flood->search.plan;
    if (sl_straight_way_is_clear(flood->search.graph, plan->start, point)) {
        *reach = (sl_reach){sl_distance(plan->start, point), plan->start};
        return reach->length <= plan->range;
    }
    return sl_flood_reaches_hidden(flood, point, reach);
}

bool sl_flood_reaches_hidden(sl_flood *flood, sl_vec point, sl_reach *reach)
{
    const sl_search *search = &flood->search;
    sl_graph *graph = search->graph;
    sl_arrival best = {.cost = INFINITY};
    for (size_t count = list_offers(flood, point);
         count > 0 && sl_spend(graph->context, 8 + count / 4); count--) {
        sl_heap_entry offer = take_cheapest(flood->offers, count);
        if (offer.key > best.cost) {
            break;
        }
        try_arrival(flood, offer.number, point, &best, reach);
    }
    return best.cost < INFINITY && reach->length <= search->plan.range;
}
