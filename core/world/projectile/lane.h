/*
 * A lane is a stretch ahead of a projectile in which it touches no wall. One search of the walls
 * finds it, and for many ticks a few products then show that the projectile is still in it. That
 * test assumes nothing about how the projectile got there, so only a change to the walls, or to the
 * projectile's radius or channel, makes a lane invalid.
 */
#ifndef SL_WORLD_PROJECTILE_LANE_H
#define SL_WORLD_PROJECTILE_LANE_H

#include "geometry/tolerance.h"
#include "scene/scene.h"

/* A zeroed lane holds nothing. */
typedef struct sl_lane {
    sl_vec start;
    sl_vec span; /* from the start to the end */
} sl_lane;

typedef struct sl_lane_query {
    sl_vec from, to; /* the projectile's move in this tick */
    double radius;
    sl_channel channel;
    unsigned ticks; /* about how many such moves the lane should hold; at least 1 */
} sl_lane_query;

/* The lane may be shorter than was asked for, or empty. */
sl_lane sl_find_lane(sl_context *context, const sl_scene *walls, const sl_lane_query *query);

/* A gap so wide, among coordinates of this size, that no rounding makes a contact of it. */
static inline double sl_safe_gap(double size)
{
    return 2 * SL_SLOP_TOLERANCES * sl_tolerance(size);
}

/* Whether a straight move stays in the lane. It may stray sideways by one safe gap. */
static inline bool sl_lane_holds(const sl_lane *lane, sl_vec from, sl_vec to)
{
    sl_vec first = sl_sub(from, lane->start);
    sl_vec last = sl_sub(to, lane->start);
    sl_vec ahead = {sl_dot(first, lane->span), sl_dot(last, lane->span)};
    sl_vec beside = {sl_cross(first, lane->span), sl_cross(last, lane->span)};
    return sl_max(ahead.x, ahead.y) < sl_dot(lane->span, lane->span) &&
           sl_min(ahead.x, ahead.y) >= 0 &&
           sl_magnitude(beside) <= sl_safe_gap(sl_magnitude(to)) * sl_magnitude(lane->span);
}

#endif
