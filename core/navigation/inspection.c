/* Checks an arrival's last leg and turn against the walls, and adds the loose ones that matter. */
#include "navigation/inspection.h"

#include "navigation/dominance.h"

static const sl_edge *loose_edge_after(sl_search *search, const sl_arrival *arrival, double degrees)
{
    sl_turn turn = {sl_arc_of(search->graph, arrival->node), sl_hand_of(arrival->node),
                    arrival->place, degrees};
    if (search->plan.is_backward) {
        turn.hand = sl_hand_of(sl_reverse_node(arrival->node));
        turn.place = turn.arc->span - turn.place - turn.degrees;
        turn.place += turn.arc->is_whole && turn.place < 0 ? 360 : 0;
    }
    return sl_loose_edge_in_turn(search->graph, &turn);
}

static const sl_edge *loose_edge_in_way(sl_search *search, const sl_arrival *arrival,
                                        const sl_path_leg *leg)
{
    const sl_edge *edge = sl_loose_edge_across(search->graph, leg);
    if (edge || arrival->parent == SL_TERMINAL) {
        return edge;
    }
    const sl_arrival *parent = &search->arrivals.items[arrival->parent];
    return parent->is_near_loose ? loose_edge_after(search, parent, arrival->turn) : NULL;
}

/* Near a loose wall, whether a rival gets to the arrival's place along the arc, for less. Only
 * the nearest is tried. */
static bool is_overtaken(sl_search *search, const sl_arrival *arrival)
{
    const sl_arc *arc = sl_arc_of(search->graph, arrival->node);
    const sl_arrival *nearest = NULL;
    double least = INFINITY;
    for (uint32_t next = sl_first_arrival(search, arrival->node); next > 0;) {
        const sl_arrival *rival = &search->arrivals.items[next - 1];
        double degrees = sl_turn_along(arc, rival->place, arrival->place);
        if (degrees >= 0 && degrees < least &&
            sl_is_clearly_less(search, rival->cost + sl_turn_length(arc, degrees), arrival->cost)) {
            nearest = rival;
            least = degrees;
        }
        next = rival->next;
    }
    return nearest && !loose_edge_after(search, nearest, least);
}

/* Completes an arrival from the start. Returns false if that tangent misses the arc. */
static bool place_first_arrival(const sl_search *search, sl_arrival *arrival)
{
    const sl_arc *arc = sl_arc_of(search->graph, arrival->node);
    sl_tangent back;
    if (!sl_tangent_to_point(arc, sl_hand_of(sl_reverse_node(arrival->node)), search->plan.start,
                             &back)) {
        return false;
    }
    arrival->place = sl_place_on_arc(arc, sl_hand_of(arrival->node), sl_negate(back.direction));
    return true;
}

/* A corner within rounding of the arc's stops no path, but might have been chosen had it been
 * fixed. */
static bool has_twin_corner(const sl_edge *edge, const sl_arc *arc)
{
    double gap = sl_gap_to_ends(edge, arc->center);
    return gap > 0 && gap < sl_clearance(arc->center, arc->radius);
}

/* Whether a loose wall may stop a turn on the node's arc. Gates have many arrivals, so it is worth
 * a test. */
static bool is_near_loose(sl_graph *graph, uint32_t node)
{
    const sl_arc *arc = sl_arc_of(graph, node);
    if (arc->gate_hands && arc->is_whole) {
        return sl_loose_edge_in_turn(graph, &(sl_turn){arc, SL_TURN_LEFT, 0, arc->span}) != NULL;
    }
    sl_edge_pointers near = sl_loose_edges_at(graph, arc);
    for (size_t i = 0; i < near.count; i++) {
        if (has_twin_corner(near.items[i], arc)) {
            sl_add_loose_edge(graph, near.items[i]);
        }
    }
    return near.count > 0;
}

/*
 * A point that passes several corners in a line needs the clearance of only some of them. So a
 * loose corner that the leg grazes may be the one to choose, though it stops nothing. That includes
 * any corner so near that the detour to it costs less than a toll.
 */
static void add_grazed_edges(const sl_search *search, const sl_path_leg *leg, uint32_t from,
                             uint32_t to)
{
    sl_graph *graph = search->graph;
    sl_vec a = leg->from.position;
    sl_vec b = leg->to.position;
    double free_detour = sqrt(search->toll * leg->length);
    double margin = 2 * sl_clearance(a, leg->length) + free_detour;
    sl_vec first = sl_circle_of_node(graph, from, a).center;
    sl_vec last = sl_circle_of_node(graph, to, b).center;
    sl_edge_pointers near = sl_loose_edges_near(graph, a, b, margin);
    for (size_t i = 0; i < 2 * near.count; i++) {
        const sl_edge *edge = near.items[i / 2];
        sl_vec corner = i % 2 ? edge->b : edge->a;
        double reach = edge->radius + 2 * sl_clearance(corner, edge->radius) + free_detour;
        if (sl_square_distance_to_segment(corner, a, b) < reach * reach &&
            !sl_vec_equal(corner, first) && !sl_vec_equal(corner, last)) {
            sl_add_loose_edge(graph, edge);
        }
    }
}

bool sl_passes_inspection(sl_search *search, sl_arrival *arrival)
{
    sl_graph *graph = search->graph;
    bool is_first = arrival->parent == SL_TERMINAL;
    bool is_last = arrival->node == SL_TERMINAL;
    if (!is_last && ((is_first && !place_first_arrival(search, arrival)) ||
                     sl_is_beaten(search, arrival, !sl_has_loose_walls(graph)))) {
        return false;
    }
    uint32_t from = is_first ? SL_TERMINAL : search->arrivals.items[arrival->parent].node;
    sl_path_leg leg = sl_leg_between(search, from, arrival->node, search->plan.goal);
    if ((is_first || is_last) && sl_tree_stops_leg(graph->context, &graph->fixed, &leg)) {
        return false;
    }
    if (!sl_has_loose_walls(graph)) {
        return true;
    }
    const sl_edge *edge = loose_edge_in_way(search, arrival, &leg);
    if (edge) {
        sl_add_loose_edge(graph, edge);
        return false;
    }
    if (graph->radius == 0) {
        add_grazed_edges(search, &leg, from, arrival->node);
    }
    if (is_last) {
        return true;
    }
    arrival->is_near_loose = is_near_loose(graph, arrival->node);
    return !sl_is_beaten(search, arrival, true) &&
           !(arrival->is_near_loose && is_overtaken(search, arrival));
}
