/* Walks a relaxed route by the strict rule, and halves the gap between rails at each fault. */
#include "navigation/refinement.h"

/* Gaps are halved, so one that is this many times as wide as another was halved less often. */
#define WIDER_GAP 1.5

/*
 * Where a disc overlaps two opposed edges, no number of rails closes every way that a cast would
 * stop. So an edge with this many follows the strict rule from then on.
 */
enum { MAX_OPPOSED_RAILS = 20, MAX_RAILS = 48 };

/* Of 165 degrees. */
#define OPPOSED_COSINE (-0.966)

void sl_add_end_rails(sl_graph *graph, sl_vec point, bool is_goal)
{
    sl_rails rails = {0};
    sl_edge_pointers near = sl_loose_edges_near(graph, point, point, 0);
    for (size_t i = 0; i < near.count; i++) {
        const sl_edge *edge = near.items[i];
        double height = sl_height_above_edge(edge, point);
        if (edge->one_way && height > 0 && sl_edge_overlaps_disc(edge, point, graph->radius)) {
            SL_PUSH(graph->context, &rails,
                    sl_rail_beside(edge, graph->radius, height, is_goal ? 1 : -1));
        }
    }
    for (size_t i = 0; i < rails.count; i++) {
        sl_add_rail(graph, rails.items[i]);
    }
}

static void note_faults(sl_graph *graph, sl_edge_pointers near, sl_path_piece piece,
                        sl_faults *faults)
{
    for (size_t i = 0; i < near.count && sl_spend(graph->context, 16 + graph->rails.count); i++) {
        sl_fault fault;
        if (near.items[i]->one_way && sl_find_fault(graph->rails, near.items[i], piece, &fault)) {
            SL_PUSH(graph->context, faults, fault);
        }
    }
}

static sl_faults find_faults(sl_graph *graph, const sl_route *route)
{
    sl_faults faults = {0};
    for (size_t i = 0; i <= route->turn_count; i++) {
        const sl_turn *before = i > 0 ? &route->turns[i - 1] : NULL;
        const sl_turn *after = i < route->turn_count ? &route->turns[i] : NULL;
        sl_vec direction = sl_route_tangent(route, i).direction;
        sl_path_leg leg =
            sl_path_leg_of(before ? sl_waypoint_on(before->arc, before->hand, direction)
                                  : (sl_waypoint){route->start, 0},
                           after ? sl_waypoint_on(after->arc, after->hand, direction)
                                 : (sl_waypoint){route->goal, 0},
                           direction, graph->radius);
        note_faults(graph, sl_loose_edges_near(graph, leg.from.position, leg.to.position, 0),
                    (sl_path_piece){.leg = &leg, .radius = graph->radius}, &faults);
        if (after) {
            note_faults(graph, sl_loose_edges_at(graph, after->arc),
                        (sl_path_piece){.turn = after, .radius = graph->radius}, &faults);
        }
    }
    return faults;
}

/* The topmost gap also gets a rail at its top, which a relaxed path could otherwise sink through.
 */
static void halve(sl_graph *graph, const sl_edge *edge, sl_range gap)
{
    double radius = graph->radius;
    double margin = 2 * sl_gate_radius(edge, radius);
    if (gap.high - gap.low < 4 * margin) {
        return;
    }
    sl_add_rail(graph, (sl_rail){edge, radius, sl_gap_middle(gap, radius)});
    if (gap.high == radius) {
        sl_add_rail(graph, (sl_rail){edge, radius, radius - margin});
    }
}

/* A strict path may need the gates just outside the fault's gap, so those keep up. */
static void mend(sl_graph *graph, const sl_fault *fault, size_t old_count)
{
    double radius = graph->radius;
    sl_rails old = {graph->rails.items, old_count, old_count};
    sl_range beside[] = {
        sl_gap_around(old, sl_rail_beside(fault->edge, radius, fault->gap.low, -1)),
        sl_gap_around(old, sl_rail_beside(fault->edge, radius, fault->gap.high, 1)),
    };
    halve(graph, fault->edge, fault->gap);
    for (size_t i = 0; i < 2; i++) {
        if (sl_gap_width(beside[i], radius) > WIDER_GAP * sl_gap_width(fault->gap, radius)) {
            halve(graph, fault->edge, beside[i]);
        }
    }
}

/* Bans those like it, up to this size. */
static void ban(sl_graph *graph, const sl_fault *fault, sl_range gap, double size)
{
    if (!sl_is_banned(fault, graph->banned)) {
        SL_PUSH(graph->context, &graph->banned, (sl_fault){fault->edge, gap, size});
    }
}

/* Whether a disc may overlap both, and has next to no direction that leads away from both. */
static bool are_opposed(const sl_edge *one, const sl_edge *other, double radius)
{
    double square = sl_min(sl_min(sl_square_distance_to_segment(one->a, other->a, other->b),
                                  sl_square_distance_to_segment(one->b, other->a, other->b)),
                           sl_min(sl_square_distance_to_segment(other->a, one->a, one->b),
                                  sl_square_distance_to_segment(other->b, one->a, one->b)));
    return other->one_way && square < 4 * radius * radius &&
           sl_dot(sl_edge_outward(one), sl_edge_outward(other)) < OPPOSED_COSINE;
}

static bool has_enough_rails(sl_graph *graph, const sl_edge *edge)
{
    size_t count = 0;
    for (size_t i = 0; i < graph->rails.count; i++) {
        count += graph->rails.items[i].edge == edge;
    }
    if (count < MAX_OPPOSED_RAILS || count >= MAX_RAILS) {
        return count >= MAX_RAILS;
    }
    sl_edge_pointers near = sl_loose_edges_near(graph, edge->a, edge->b, graph->radius);
    for (size_t i = 0; i < near.count; i++) {
        if (are_opposed(edge, near.items[i], graph->radius)) {
            return true;
        }
    }
    return false;
}

bool sl_is_faultless(sl_graph *graph, const sl_route *route)
{
    return find_faults(graph, route).count == 0;
}

bool sl_refine_rails(sl_graph *graph, const sl_route *route)
{
    sl_faults faults = find_faults(graph, route);
    size_t old_rails = graph->rails.count;
    size_t old_bans = graph->banned.count;
    for (size_t i = 0; i < faults.count && !sl_failed(graph->context); i++) {
        const sl_fault *fault = &faults.items[i];
        if (fault->size < SL_LEAST_FAULT) {
            ban(graph, fault, fault->gap, SL_LEAST_FAULT);
        } else if (has_enough_rails(graph, fault->edge)) {
            ban(graph, fault, (sl_range){0, graph->radius}, INFINITY);
        } else {
            mend(graph, fault, old_rails);
        }
    }
    return (graph->rails.count > old_rails || graph->banned.count > old_bans) &&
           !sl_failed(graph->context);
}
