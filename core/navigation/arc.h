/*
 * The arcs that a path can follow. Around each corner of a wall lies a circle, on which the disc
 * touches that corner. Its arcs are the parts of that circle where the disc overlaps no fixed wall.
 * A place on an arc is the number of degrees that a path has turned since the arc's entry.
 */
#ifndef SL_NAVIGATION_ARC_H
#define SL_NAVIGATION_ARC_H

#include "navigation/leg.h"
#include "navigation/tangent.h"

/* The widest turn, in degrees, that a path takes at one of its points. */
#define SL_MAX_STEP 45.0
#define SL_MAX_SHARP_STEP 175.0

/* A turn backwards by this many degrees or less is rounding, and counts as going straight on. */
#define SL_TURN_SLACK 0x1p-34

typedef enum sl_hand { SL_TURN_LEFT, SL_TURN_RIGHT } sl_hand;

typedef struct sl_arc {
    sl_vec center;
    double radius;
    sl_vec first, last; /* unit vectors from the centre to its ends, turning left */
    double span;        /* in degrees */
    double entry[2];    /* for each sl_hand, the heading in degrees at which a path would enter */
    float salt;         /* from 0 to 1, a hash of the circle that breaks ties between paths */
    bool is_whole;      /* a full circle, without ends */
    bool is_sharp;      /* neither the disc nor the wall has a radius, so it is all but a point */
    uint8_t gate_hands; /* for a gate, a bit for the one sl_hand that goes round its rail; else 0 */
    bool is_cramped;    /* another fixed wall is near enough to matter to the path's points */
} sl_arc;

typedef SL_LIST(sl_arc) sl_arcs;

/* The whole circle around a corner. */
sl_arc sl_corner_circle(sl_vec center, double wall_radius, double disc_radius);

/* How far from the centre a path's points may lie: the radius over the cosine of half a step. */
static inline double sl_arc_bulge(const sl_arc *arc)
{
    return arc->radius * (arc->is_sharp ? 23 : 1.083);
}

/* How close a disc on the arc may come to the core of the edge. */
double sl_reach_from_arc(const sl_arc *arc, double disc_radius, const sl_edge *edge);

static inline sl_turning_circle sl_arc_circle(const sl_arc *arc, sl_hand hand)
{
    return (sl_turning_circle){arc->center, hand == SL_TURN_LEFT ? arc->radius : -arc->radius};
}

static inline sl_waypoint sl_waypoint_near(const sl_arc *arc, sl_vec position)
{
    return (sl_waypoint){position, sl_clearance(arc->center, arc->radius) / 64};
}

/* Where a path on the arc has this direction. */
static inline sl_waypoint sl_waypoint_on(const sl_arc *arc, sl_hand hand, sl_vec direction)
{
    return sl_waypoint_near(arc, sl_tangent_point(sl_arc_circle(arc, hand), direction));
}

/* A path's direction at the end by which it would enter the arc, and leave it. */
static inline sl_vec sl_entry_direction(const sl_arc *arc, sl_hand hand)
{
    return hand == SL_TURN_LEFT ? sl_left(arc->first) : sl_negate(sl_left(arc->last));
}

static inline sl_vec sl_exit_direction(const sl_arc *arc, sl_hand hand)
{
    return hand == SL_TURN_LEFT ? sl_left(arc->last) : sl_negate(sl_left(arc->first));
}

/* Whether a path on the arc has this direction anywhere. */
static inline bool sl_arc_has_direction(const sl_arc *arc, sl_hand hand, sl_vec direction)
{
    double sign = 1 - 2 * (double)hand;
    bool is_after_first = sl_dot(arc->first, direction) * sign <= 0;
    bool is_before_last = sl_dot(arc->last, direction) * sign >= 0;
    return is_after_first + is_before_last + (arc->span > 180) >= 2;
}

/*
 * A direction's degrees, rounded so that sums of headings are exact and opposite ones differ by
 * exactly 180. A turn then has the same bits wherever its arc was cut, and in either direction.
 */
static inline double sl_heading(sl_vec direction)
{
    enum { ROUNDER = 512 };
    double sign = copysign(1, direction.y);
    return (sl_angle(sl_scale(direction, sign)) + ROUNDER) - (ROUNDER + 90 - 90 * sign);
}

/*
 * The place at which a path has this direction. Beyond `span`, it is off the arc. On a whole circle
 * it may be a rounding below 0, or else a turn there would be shorter than on the circle once cut.
 */
static inline double sl_place_on_arc(const sl_arc *arc, sl_hand hand, sl_vec direction)
{
    double turn = (sl_heading(direction) - arc->entry[hand]) * (1 - 2 * (double)hand);
    turn += turn < -SL_TURN_SLACK ? 360 : 0;
    turn -= turn >= 360 - SL_TURN_SLACK ? 360 : 0;
    return arc->is_whole ? turn : sl_max(turn, 0);
}

/* The degrees from one place on to another. Negative if the arc does not lead there. */
static inline double sl_turn_along(const sl_arc *arc, double from, double to)
{
    double turn = to - from;
    if (arc->is_whole) {
        turn += turn < -SL_TURN_SLACK ? 360 : 0;
        turn -= turn >= 360 - SL_TURN_SLACK ? 360 : 0;
    }
    return turn < -SL_TURN_SLACK ? turn : sl_max(turn, 0);
}

static inline double sl_turn_length(const sl_arc *arc, double degrees)
{
    return arc->radius * SL_RADIANS_PER_DEGREE * degrees;
}

typedef struct sl_turn {
    const sl_arc *arc;
    sl_hand hand;
    double place, degrees;
} sl_turn;

/*
 * The turn's degrees again, from the directions at its ends. Unlike places, these are not rounded
 * to headings, so results are made from this.
 */
static inline double sl_degrees_between(const sl_turn *turn, sl_vec in, sl_vec out)
{
    double degrees = sl_angle((sl_vec){sl_dot(in, out), sl_cross(in, out)});
    degrees *= turn->hand == SL_TURN_LEFT ? 1 : -1;
    return degrees < turn->degrees - 180 ? degrees + 360 : sl_max(degrees, 0);
}

/* The direction of the turn's hand at the point of its circle that lies `outward` of the centre. */
static inline sl_vec sl_direction_at(const sl_turn *turn, sl_vec outward)
{
    return sl_scale(sl_left(sl_unit(outward)), turn->hand == SL_TURN_LEFT ? 1 : -1);
}

/* The degrees from the turn's start until it would have this direction. Negative if never. */
static inline double sl_degrees_until(const sl_turn *turn, sl_vec direction)
{
    return sl_turn_along(turn->arc, turn->place, sl_place_on_arc(turn->arc, turn->hand, direction));
}

/* Where a path is once it has done this share of the turn. */
sl_vec sl_point_of_turn(const sl_turn *turn, double share);

/*
 * Whether the edge stops a disc during the turn, and if so, the deepest point found. The turn's
 * very ends are left to the legs that meet there.
 */
bool sl_edge_stops_turn(const sl_edge *edge, const sl_turn *turn, double disc_radius,
                        sl_vec *where);

#endif
