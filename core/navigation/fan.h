/*
 * What can be reached in a straight line from a turning circle: a depth for each range of headings.
 * The depths err on the far side, so a fan only rules things out. From a point, a fan is an
 * ordinary visibility polygon.
 */
#ifndef SL_NAVIGATION_FAN_H
#define SL_NAVIGATION_FAN_H

#include "geometry/edge.h"
#include "navigation/tangent.h"

/* The headings from `start` up to the next sector's. */
typedef struct sl_fan_sector {
    double start;        /* a pseudo-angle, counted from the fan's axis in the way that it turns */
    double depth;        /* no longer tangent is clear; negative outside the fan's arc */
    const sl_edge *edge; /* the one that limits the depth, or NULL */
} sl_fan_sector;

typedef struct sl_fan {
    sl_turning_circle circle;
    sl_vec axis; /* the first heading */
    /* In order. The last has no depth, and marks the end. */
    SL_LIST(sl_fan_sector) sectors;
} sl_fan;

/*
 * Opens the fan again, with one depth from the heading `first` to `last`, or all round if that is
 * NULL. A fan starts zeroed, and lives in scratch memory. False fails the call.
 */
bool sl_open_fan(sl_context *context, sl_fan *fan, sl_turning_circle circle, sl_vec first,
                 const sl_vec *last, double depth);

/* Shortens the fan where it runs into a capsule, which is part of the edge. */
void sl_fan_occlude(sl_context *context, sl_fan *fan, sl_vec a, sl_vec b, double radius,
                    const sl_edge *edge);

/* The square of the distance from a point to a box. */
static inline double sl_square_gap_to_box(sl_vec point, sl_vec center, sl_vec half)
{
    sl_vec gap = {sl_max(fabs(point.x - center.x) - half.x, 0),
                  sl_max(fabs(point.y - center.y) - half.y, 0)};
    return sl_dot(gap, gap);
}

/* The unit vector of a heading. */
static inline sl_vec sl_fan_direction(const sl_fan *fan, double heading)
{
    sl_vec turn = sl_pseudo_direction(heading);
    return sl_rotate(fan->axis, (sl_vec){turn.x, turn.y * copysign(1, fan->circle.radius)});
}

/* The headings at which a tangent may meet a box, and the least length at which it could. */
typedef struct sl_fan_window {
    double start, end; /* across the axis if `end` is less */
    double depth;
} sl_fan_window;

void sl_find_window(const sl_fan *fan, sl_vec center, sl_vec half, sl_fan_window *window);

/* False only if nothing in the window can be reached. */
bool sl_fan_meets_window(const sl_fan *fan, const sl_fan_window *window);

/* False only if the tangent, which ends at `end`, is blocked. */
bool sl_fan_allows(const sl_fan *fan, sl_tangent tangent, sl_vec end);

#endif
