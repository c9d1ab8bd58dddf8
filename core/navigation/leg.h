/* One straight stretch of a path, and whether a wall's edge stops it, by the rules of a cast. */
#ifndef SL_NAVIGATION_LEG_H
#define SL_NAVIGATION_LEG_H

#include "geometry/edge.h"

/*
 * A ray that touches a corner is stopped, so a point's path stands off each corner by this share of
 * the coordinates' size: 1,024 roundings.
 */
#define SL_CLEARANCE 0x1p-43

static inline double sl_clearance(sl_vec corner, double wall_radius)
{
    return SL_CLEARANCE * sl_max(sl_magnitude(corner) + wall_radius, 1);
}

typedef struct sl_waypoint {
    sl_vec position;
    double error; /* how far rounding may yet move it; 0 for the start and the goal */
} sl_waypoint;

typedef struct sl_path_leg {
    sl_waypoint from, to;
    sl_vec direction; /* unit */
    double length;
    double radius; /* with 0 it is an exact ray, which may end on a wall */
} sl_path_leg;

/* `heading` is a unit vector, which serves if the ends are as good as one point. */
static inline sl_path_leg sl_path_leg_of(sl_waypoint from, sl_waypoint to, sl_vec heading,
                                         double radius)
{
    sl_vec offset = sl_sub(to.position, from.position);
    double length = sl_length(offset);
    bool has_length = length > from.error + to.error + SL_TINY_LENGTH;
    return (sl_path_leg){from, to, has_length ? sl_scale(offset, 1 / length) : heading, length,
                         radius};
}

/*
 * How deep a disc among coordinates of this size may overlap the edge, and still only touch. This
 * is half of what a cast allows, which leaves the other half for the rounding of the path's points.
 */
static inline double sl_touching_depth(double size, const sl_edge *edge)
{
    return sl_tolerance(sl_max(size, sl_edge_magnitude(edge))) / 2;
}

/* Whether the point of the segment that is closest to this one lies between its ends. */
static inline bool sl_is_beside_segment(sl_vec point, sl_vec a, sl_vec b)
{
    sl_vec along = sl_sub(b, a);
    return sl_dot(sl_sub(point, a), along) > 0 && sl_dot(sl_sub(point, b), along) < 0;
}

/* The square of the distance from a point to the segment from `a` to `b`. */
static inline double sl_square_distance_to_segment(sl_vec point, sl_vec a, sl_vec b)
{
    sl_vec along = sl_sub(b, a);
    sl_vec from_a = sl_sub(point, a);
    sl_vec from_b = sl_sub(point, b);
    double to_a = sl_dot(from_a, from_a);
    double to_b = sl_dot(from_b, from_b);
    if (sl_is_beside_segment(point, a, b)) {
        double aside = sl_cross(along, to_a < to_b ? from_a : from_b); /* the nearer rounds less */
        return aside * (aside / sl_dot(along, along));
    }
    return sl_min(to_a, to_b);
}

/* How far the point is from the edge's nearer end, by the larger coordinate. */
static inline double sl_gap_to_ends(const sl_edge *edge, sl_vec point)
{
    return sl_min(sl_magnitude(sl_sub(edge->a, point)), sl_magnitude(sl_sub(edge->b, point)));
}

bool sl_edge_stops_leg(const sl_edge *edge, const sl_path_leg *leg);

/*
 * A disc may cross a one-way edge's line beyond its end, and then brush the edge from behind. That
 * does not stop a leg, but it stops a cast that began in front, so the path needs a point between.
 * This gives the share of the leg that lies before that point, or 1 if it needs none.
 */
double sl_share_before_pause(const sl_edge *edge, const sl_path_leg *leg);

/* Whether a disc overlaps the edge by more than it could at the end of a leg. */
bool sl_edge_overlaps_disc(const sl_edge *edge, sl_vec center, double radius);

#endif
