/* Makes the circle around a corner, and tests whether an edge stops a turn along it. */
#include "navigation/arc.h"

#include <string.h>

/* The share of its clearance that a point keeps from walls all along an arc. */
#define KEPT_CLEARANCE (1 - 0x1p-10)

/* A share of a turn. */
#define NEAR_END 0x1p-10

enum { SALT_BITS = 24 }; /* as many as a float holds exactly */

static uint64_t mix(uint64_t hash, double number)
{
    uint64_t bits = 0;
    number += 0.0; /* -0 becomes 0 */
    memcpy(&bits, &number, sizeof bits);
    hash = (hash ^ bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return (hash ^ hash >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
}

sl_arc sl_corner_circle(sl_vec center, double wall_radius, double disc_radius)
{
    uint64_t hash = mix(mix(mix(1, center.x), center.y), wall_radius);
    return (sl_arc){
        .center = center,
        .radius = wall_radius + sl_max(disc_radius, sl_clearance(center, wall_radius)),
        .first = {1, 0},
        .last = {1, 0},
        .span = 360,
        .entry = {90, -90},
        .salt = (float)(hash >> (64 - SALT_BITS)) / (1 << SALT_BITS),
        .is_whole = true,
        .is_sharp = wall_radius == 0 && disc_radius == 0,
    };
}

double sl_reach_from_arc(const sl_arc *arc, double disc_radius, const sl_edge *edge)
{
    /* Stricter than a leg's test, so that legs can always be drawn close enough to the arc. */
    double size = sl_magnitude(arc->center) + arc->radius;
    double depth = sl_touching_depth(size, edge) / 2;
    double clearance = sl_clearance(arc->center, arc->radius);
    double kept = arc->is_sharp ? clearance * KEPT_CLEARANCE : clearance / 2;
    return edge->radius + sl_max(disc_radius - depth, kept);
}

/* A one-way edge stops a disc only if that is in front of it, and is not moving away. */
static bool passes_one_way(const sl_edge *edge, bool is_in_front, sl_vec direction)
{
    return edge->one_way &&
           (!is_in_front || sl_dot(sl_edge_outward(edge), direction) < -SL_DIRECTION_ERROR);
}

/*
 * `outward` leads from the centre to a point of the circle, which lies so far behind the edge.
 * Within rounding of the edge's line counts as in front, unless the turn begins there and leads
 * away.
 */
static bool stops_at(const sl_edge *edge, const sl_turn *turn, sl_vec outward, double behind)
{
    sl_vec direction = sl_direction_at(turn, outward);
    double degrees = sl_degrees_until(turn, direction);
    bool rises_from_line = behind == 0 && degrees <= SL_TURN_SLACK &&
                           sl_dot(direction, sl_edge_outward(edge)) < SL_DIRECTION_ERROR &&
                           sl_dot(outward, sl_edge_outward(edge)) > 0;
    bool is_in_front = behind < 2 * sl_waypoint_near(turn->arc, outward).error && !rises_from_line;
    return degrees >= 0 && degrees <= turn->degrees &&
           !passes_one_way(edge, is_in_front, direction);
}

/* From the centre to the point at which a share of the turn is done. */
static sl_vec outward_after(const sl_turn *turn, double share)
{
    double sign = turn->hand == SL_TURN_LEFT ? 1 : -1;
    return sl_direction(turn->arc->entry[turn->hand] +
                        sign * (turn->place + share * turn->degrees - 90));
}

sl_vec sl_point_of_turn(const sl_turn *turn, double share)
{
    return sl_advance(turn->arc->center, outward_after(turn, share), turn->arc->radius);
}

/*
 * Each stretch of a circle that overlaps an edge holds a point where the two cross, or one that
 * faces an end or a side of the edge. A turn may stop just short of such a point where the next leg
 * is free: on a one-way edge's line, or by a leg's greater leeway. So points near its ends are
 * tried too, and a loose edge stops the turns that it would cut from the arc if it were fixed.
 */
bool sl_edge_stops_turn(const sl_edge *edge, const sl_turn *turn, double disc_radius, sl_vec *where)
{
    const sl_arc *arc = turn->arc;
    double reach = sl_reach_from_arc(arc, disc_radius, edge);
    sl_vec a = sl_sub(edge->a, arc->center);
    sl_vec b = sl_sub(edge->b, arc->center);
    sl_vec normal = sl_edge_outward(edge);
    double height = sl_dot(normal, sl_magnitude(a) < sl_magnitude(b) ? a : b);
    sl_vec outwards[6] = {a, b, normal, sl_negate(normal)};
    size_t count = 4;
    if (!edge->one_way || !arc->is_sharp) {
        outwards[count++] = outward_after(turn, NEAR_END);
        outwards[count++] = outward_after(turn, 1 - NEAR_END);
    }
    /* A circle that touches a one-way edge's line from behind stays within rounding of it for a
     * while. */
    double error = sl_waypoint_near(arc, arc->center).error;
    if (edge->one_way && fabs(height + arc->radius) < 2 * error) {
        reach += 4 * sqrt(arc->radius * error);
    }
    double least = reach * reach;
    bool stops = false;
    for (size_t i = 0; i < count; i++) {
        sl_vec point = sl_scale(sl_unit(outwards[i]), arc->radius);
        double square = sl_square_distance_to_segment(point, a, b);
        if (!sl_is_zero(outwards[i]) && square < least &&
            stops_at(edge, turn, point, sl_dot(normal, point) - height)) {
            *where = sl_add(arc->center, point);
            least = square;
            stops = true;
        }
    }
    sl_vec crossings[2];
    count = !stops && sl_circle_meets_line(arc->radius, normal, height, crossings) ? 2 : 0;
    for (size_t i = 0; i < count; i++) {
        bool overlaps = sl_is_beside_segment(crossings[i], a, b) ||
                        sl_square_distance_to_segment(crossings[i], a, b) < reach * reach;
        if (overlaps && stops_at(edge, turn, crossings[i], 0)) {
            *where = sl_add(arc->center, crossings[i]);
            return true;
        }
    }
    return stops;
}
