/*
 * The shortest path of a disc is that of its centre among walls grown by its radius. It consists of
 * arcs around the walls' corners, and of straight tangents between those arcs.
 */
#ifndef SL_NAVIGATION_TANGENT_H
#define SL_NAVIGATION_TANGENT_H

#include "geometry/vector.h"

/* A circle and the way round it: a positive radius turns left, a negative one right. */
typedef struct sl_turning_circle {
    sl_vec center;
    double radius;
} sl_turning_circle;

typedef struct sl_tangent {
    sl_vec direction;
    double length;
} sl_tangent;

/*
 * The line that leaves one circle and arrives on the other. Circles that overlap too much to have
 * one get the tangent, of no length, that they would have if they only touched. The reverse
 * journey gets exactly the opposite direction.
 */
static inline sl_tangent sl_tangent_between(sl_turning_circle from, sl_turning_circle to)
{
    sl_vec offset = sl_sub(to.center, from.center);
    double aside = to.radius - from.radius;
    double square = sl_dot(offset, offset);
    if (square <= aside * aside) {
        return (sl_tangent){sl_scale(sl_left(sl_unit(offset)), aside > 0 ? -1 : 1), 0};
    }
    double length = sqrt(square - aside * aside);
    sl_vec direction = sl_advance(sl_scale(offset, length), sl_left(offset), -aside);
    return (sl_tangent){sl_scale(direction, 1 / square), length};
}

/* Where a path that goes round the circle has this direction. */
static inline sl_vec sl_tangent_point(sl_turning_circle circle, sl_vec direction)
{
    return sl_advance(circle.center, sl_left(direction), -circle.radius);
}

/*
 * Where a circle around the origin crosses the line that lies `height` from it along a unit normal.
 * Returns false if it does not.
 */
static inline bool sl_circle_meets_line(double radius, sl_vec normal, double height,
                                        sl_vec points[2])
{
    if (!(fabs(height) < radius)) {
        return false;
    }
    double half = sqrt((radius - height) * (radius + height));
    points[0] = sl_advance(sl_scale(normal, height), sl_left(normal), half);
    points[1] = sl_advance(sl_scale(normal, height), sl_left(normal), -half);
    return true;
}

/* How far from the centre of one circle the line through its crossings with another lies. */
static inline double sl_common_chord(double radius, double distance, double other_radius)
{
    return (distance + (radius - other_radius) * (radius + other_radius) / distance) / 2;
}

/* Keeps the zero vector from dividing by zero, and is lost in rounding beside any real length. */
#define SL_LEAST_DIVISOR 0x1p-1000

/* A stand-in for a vector's angle, in the same order: 0 along +x, and 1 more for each quarter. */
#define SL_FULL_PSEUDO_ANGLE 4.0

static inline double sl_pseudo_angle(sl_vec vector)
{
    double share = vector.x / (fabs(vector.x) + fabs(vector.y) + SL_LEAST_DIVISOR);
    return 2 - copysign(1 + share, vector.y);
}

/* The unit vector at a pseudo-angle. */
static inline sl_vec sl_pseudo_direction(double angle)
{
    double x = fabs(2 - angle) - 1;
    return sl_unit((sl_vec){x, copysign(1 - fabs(x), 2 - angle)});
}

#endif
