/*
 * A clearway is a straight stretch ahead of a projectile in which it touches no wall. One search of
 * the walls finds it, and for many ticks a few products then show that the projectile is still in
 * it. That test assumes nothing about how the projectile got there, so only a change to the walls,
 * or to the projectile's radius or channel, makes a clearway invalid.
 */
#ifndef SL_WORLD_PROJECTILE_CLEARWAY_H
#define SL_WORLD_PROJECTILE_CLEARWAY_H

#include "geometry/tolerance.h"
#include "scene/scene.h"

/* A zeroed clearway holds nothing. */
typedef struct sl_clearway {
    sl_vec start;
    sl_vec span; /* from the start to the end */
} sl_clearway;

typedef struct sl_clearway_query {
    sl_vec from, to; /* the projectile's move in this tick */
    double radius;
    sl_channel channel;
    unsigned ticks; /* about how many such moves the clearway should hold; at least 1 */
} sl_clearway_query;

/* The clearway may be shorter than was asked for, or empty. */
sl_clearway sl_find_clearway(sl_context *context, const sl_scene *walls,
                             const sl_clearway_query *query);

/* A gap so wide, among coordinates of this size, that no rounding makes a contact of it. */
static inline double sl_safe_gap(double size)
{
    return 2 * SL_SLOP_TOLERANCES * sl_tolerance(size);
}

/* Whether a straight move stays in the clearway. It may stray sideways by one safe gap. */
static inline bool sl_clearway_holds(const sl_clearway *clearway, sl_vec from, sl_vec to)
{
    sl_vec first = sl_sub(from, clearway->start);
    sl_vec last = sl_sub(to, clearway->start);
    sl_vec ahead = {sl_dot(first, clearway->span), sl_dot(last, clearway->span)};
    sl_vec beside = {sl_cross(first, clearway->span), sl_cross(last, clearway->span)};
    return sl_max(ahead.x, ahead.y) < sl_dot(clearway->span, clearway->span) &&
           sl_min(ahead.x, ahead.y) >= 0 &&
           sl_magnitude(beside) <= sl_safe_gap(sl_magnitude(to)) * sl_magnitude(clearway->span);
}

#endif
