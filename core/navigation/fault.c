/* Measures a fault at its deepest, and applies the relaxed rule. */
#include "navigation/fault.h"

/* Even a graze may hide a way that more lanes would open, so it counts as this deep. */
#define LEAST_DEPTH 0x1p-5

/*
 * Where a disc overlaps two edges that face each other, no number of lanes closes every way that a
 * cast would stop. So an edge with this many follows the strict rule.
 */
enum { MAX_LANES = 20 };

/* The point of the leg that is nearest to the edge, unless they cross. */
static sl_vec nearest_on_leg(const sl_path_leg *leg, const sl_edge *edge)
{
    sl_vec from = leg->from.position;
    double distances[] = {0, leg->length, sl_dot(leg->direction, sl_sub(edge->a, from)),
                          sl_dot(leg->direction, sl_sub(edge->b, from))};
    sl_vec nearest = from;
    double least = INFINITY;
    for (size_t i = 0; i < sizeof distances / sizeof *distances; i++) {
        sl_vec point = sl_advance(from, leg->direction, sl_clamp(distances[i], 0, leg->length));
        double square = sl_square_distance_to_segment(point, edge->a, edge->b);
        if (square < least) {
            least = square;
            nearest = point;
        }
    }
    return nearest;
}

bool sl_find_fault(sl_lanes lanes, const sl_edge *edge, sl_stretch stretch, sl_fault *fault)
{
    double radius = stretch.radius;
    sl_vec point;
    if (stretch.leg && sl_edge_stops_leg(edge, stretch.leg)) {
        point = nearest_on_leg(stretch.leg, edge);
    } else if (stretch.leg || !sl_edge_stops_turn(edge, stretch.turn, radius, &point)) {
        return false;
    }
    double depth = 1 - sqrt(sl_square_distance_to_segment(point, edge->a, edge->b)) / radius;
    sl_range gap = sl_gap_around(lanes, (sl_lane){edge, radius, sl_height_above_edge(edge, point)});
    *fault = (sl_fault){edge, gap, sl_gap_width(gap, radius) * sl_max(depth, LEAST_DEPTH)};
    return true;
}

static bool descends(const sl_lane *lane, sl_stretch stretch)
{
    return stretch.leg ? sl_leg_descends_lane(lane, stretch.leg)
                       : sl_turn_descends_lane(lane, stretch.turn);
}

/* Whether a disc here all but touches the end, from beyond the edge. */
static bool is_at_cap(const sl_edge *edge, sl_vec end, sl_vec point, double radius)
{
    double margin = 2 * SL_GATE_DISTANCE * sl_gate_radius(edge, radius);
    return fabs(sl_distance(end, point) - radius) < margin &&
           sl_dot(sl_sub(point, end), sl_unit(sl_sub(sl_lerp(edge->a, edge->b, 0.5), end))) <
               margin;
}

/* No path needs such a chord, since the end's own arc joins the same two points. */
static bool cuts_cap(const sl_edge *edge, const sl_path_leg *leg)
{
    sl_vec from = leg->from.position;
    sl_vec end = sl_distance(from, edge->a) < sl_distance(from, edge->b) ? edge->a : edge->b;
    return is_at_cap(edge, end, from, leg->radius) &&
           is_at_cap(edge, end, leg->to.position, leg->radius) && sl_edge_stops_leg(edge, leg);
}

bool sl_is_banned(const sl_fault *fault, sl_faults banned)
{
    for (size_t i = 0; i < banned.count && fault->size < SL_LEAST_FAULT; i++) {
        const sl_fault *known = &banned.items[i];
        if (known->edge == fault->edge && known->gap.low <= fault->gap.high &&
            fault->gap.low <= known->gap.high) {
            return true;
        }
    }
    return false;
}

bool sl_relaxed_rule_stops(sl_lanes lanes, sl_faults banned, const sl_edge *edge,
                           sl_stretch stretch)
{
    if (stretch.leg && cuts_cap(edge, stretch.leg)) {
        return true;
    }
    sl_fault fault;
    if (banned.count > 0 && sl_find_fault(lanes, edge, stretch, &fault) &&
        sl_is_banned(&fault, banned)) {
        return true;
    }
    sl_lane lowest = sl_lowest_lane(edge, stretch.radius);
    bool is_stopped = descends(&lowest, stretch);
    size_t count = 0;
    for (size_t i = 0; i < lanes.count && !is_stopped; i++) {
        count += lanes.items[i].edge == edge;
        is_stopped = lanes.items[i].edge == edge && descends(&lanes.items[i], stretch);
    }
    return is_stopped || (count >= MAX_LANES && sl_find_fault(lanes, edge, stretch, &fault));
}
