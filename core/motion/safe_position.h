/*
 * Turns traces into positions that can be fed back. A correctly rounded point of contact lies
 * beyond the wall half the time, so each is checked exactly and moved back by the smallest distance
 * that clears the wall.
 */
#ifndef SL_MOTION_SAFE_POSITION_H
#define SL_MOTION_SAFE_POSITION_H

#include "motion/trace.h"

/* Whether a point gets to the end of the path without touching a wall or an entity. */
bool sl_point_can_go(sl_context *context, const sl_obstacles *obstacles, const sl_leg *path);

/*
 * A ray's point of impact, on the near side of the edge that it met and strictly so for a line.
 * With a channel, no wall on it lies between `from` and the point either.
 */
sl_vec sl_safe_ray_point(sl_context *context, const sl_obstacles *obstacles, sl_vec from,
                         const sl_impact *impact);

/* Where a body stops at an impact on its leg, clear of all the obstacles. Unless the body is a
 * point, `impact` may be NULL for the leg's end. */
sl_vec sl_safe_stop(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                    const sl_leg *leg, const sl_impact *impact);

/* The same, clear only of the edge that was hit: for a body that has passed through other things.
 */
sl_vec sl_stop_at_edge(sl_context *context, const sl_body *body, const sl_leg *leg,
                       const sl_impact *impact);

/*
 * The position of a point body that lies `offset` from its position, and has stopped at `point`.
 * Adding the offset again rounds, so this checks that the sum is on the same side of every wall.
 * Returns `fallback` if no such position is near.
 */
sl_vec sl_remove_offset(sl_context *context, const sl_obstacles *obstacles, sl_vec point,
                        sl_vec offset, sl_vec fallback);

/* Moves a body along a leg until it meets something. Returns whether the body was stopped. */
bool sl_advance_body(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                     const sl_leg *leg, sl_vec *position, sl_impact *impact);

/*
 * A point that starts on a line and runs along it hits the line at once, like a ray. If `impact` is
 * of that kind, this lifts the point just off the line, on the line's left if it can, and returns
 * true.
 */
bool sl_lift_off_line(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                      const sl_leg *leg, const sl_impact *impact, sl_vec *position);

/* Nudges a body out of any overlap that is only rounding, trying the way of `hint` first. */
sl_vec sl_nudge_clear(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                      sl_vec position, const sl_course *course, sl_vec hint);

/*
 * Where a body should start its path. A line that touches a wall has no side of its own to sweep
 * from, so it is settled; anything else starts where it is.
 */
sl_vec sl_safe_start(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                     sl_vec position, sl_vec motion);

#endif
