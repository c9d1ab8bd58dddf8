/* Measures a fault at its deepest, and applies the relaxed rule. */
#include "navigation/fault.h"

/* Even a graze may hide a way that more rails would open, so it counts as this deep. */
#define LEAST_DEPTH 0x1p-5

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

bool sl_find_fault(sl_rails rails, const sl_edge *edge, sl_path_piece piece, sl_fault *fault)
{
    double radius = piece.radius;
    sl_vec point;
    if (piece.leg && sl_edge_stops_leg(edge, piece.leg)) {
        point = nearest_on_leg(piece.leg, edge);
    } else if (piece.leg || !sl_edge_stops_turn(edge, piece.turn, radius, &point)) {
        return false;
    }
    double depth = 1 - sqrt(sl_square_distance_to_segment(point, edge->a, edge->b)) / radius;
    sl_range gap = sl_gap_around(rails, (sl_rail){edge, radius, sl_height_above_edge(edge, point)});
    *fault = (sl_fault){edge, gap, sl_gap_width(gap, radius) * sl_max(depth, LEAST_DEPTH)};
    return true;
}

static bool descends(const sl_rail *rail, sl_path_piece piece)
{
    return piece.leg ? sl_leg_descends_rail(rail, piece.leg)
                     : sl_turn_descends_rail(rail, piece.turn);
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
    for (size_t i = 0; i < banned.count; i++) {
        const sl_fault *known = &banned.items[i];
        if (known->edge == fault->edge && fault->size < known->size &&
            known->gap.low <= fault->gap.high && fault->gap.low <= known->gap.high) {
            return true;
        }
    }
    return false;
}

bool sl_relaxed_rule_stops(sl_rails rails, sl_faults banned, const sl_edge *edge,
                           sl_path_piece piece)
{
    if (piece.leg && cuts_cap(edge, piece.leg)) {
        return true;
    }
    sl_fault fault;
    if (banned.count > 0 && sl_find_fault(rails, edge, piece, &fault) &&
        sl_is_banned(&fault, banned)) {
        return true;
    }
    sl_rail lowest = sl_lowest_rail(edge, piece.radius);
    bool is_stopped = descends(&lowest, piece);
    for (size_t i = 0; i < rails.count && !is_stopped; i++) {
        is_stopped = rails.items[i].edge == edge && descends(&rails.items[i], piece);
    }
    return is_stopped;
}

/* At a corner sharper than a right angle, a disc can get in behind one edge and along the other. */
static bool is_convex_ring(const sl_vec *points, size_t count)
{
    if (count < 4 || !sl_vec_equal(points[0], points[count - 1])) {
        return false;
    }
    size_t laps = 0;
    for (size_t i = 1; i < count; i++) {
        sl_vec next = points[i + 1 < count ? i + 1 : 1];
        if (sl_side(points[i - 1], points[i], next) >= 0 ||
            sl_dot_sign(points[i - 1], points[i], points[i], next) < 0) {
            return false;
        }
        laps += points[i - 1].x <= points[i].x && next.x < points[i].x;
    }
    return laps == 1;
}

bool sl_starts_outside_ring(const sl_shape *wall, sl_path_piece piece)
{
    const sl_outline *outline = wall->outline;
    if (!outline || !is_convex_ring(outline->points, outline->point_count)) {
        return false;
    }
    sl_vec start = piece.leg ? piece.leg->from.position : sl_point_of_turn(piece.turn, 0);
    double reach = piece.radius - sl_clearance(start, piece.radius);
    bool is_outside = false;
    for (size_t i = 1; i < outline->point_count; i++) {
        sl_vec a = outline->points[i - 1];
        sl_vec b = outline->points[i];
        if (sl_square_distance_to_segment(start, a, b) < reach * reach) {
            return false;
        }
        is_outside |= sl_side(a, b, start) > 0;
    }
    return is_outside;
}
