/*
 * Turns traces into positions that can be fed back. A correctly rounded point of contact lies
 * beyond the wall half the time, so each is checked exactly and moved back by the smallest distance
 * that clears the wall.
 */
#ifndef SL_MOTION_SAFE_POSITION_H
#define SL_MOTION_SAFE_POSITION_H

#include "motion/trace.h"

/*
 * A ray's point of impact, on the near side of the edge that it met and strictly so for a line.
 * With a channel, no wall on it lies between `from` and the point either.
 */
sl_vec sl_safe_ray_point(sl_context *context, const sl_obstacles *obstacles, sl_vec from,
                         const sl_impact *impact);

/* Moves a body along a leg until it meets something. Returns whether the body was stopped. */
bool sl_advance_body(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                     const sl_leg *leg, sl_vec *position, sl_impact *impact);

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
