/*
 * How a missile steers. Each decision depends only on where things are now, never on the step's
 * length or on the past, which is why one long step and many short ones agree.
 */
#ifndef SL_MOTION_GUIDANCE_H
#define SL_MOTION_GUIDANCE_H

#include <sightline/missile.h>

/* The target as the missile has it: x is ahead and y to its left. */
typedef struct sl_chase {
    sl_guidance guidance;
    double speed;     /* above 0 */
    double turn_rate; /* above 0; may be INFINITY */
    sl_vec offset, velocity;
    double reach;     /* coming this near is a hit */
    double tolerance; /* a miss this small is none */
    double time_left;
} sl_chase;

/* A steady turn, and then a straight run. Together they take no more than the time left. */
typedef struct sl_maneuver {
    double degrees; /* to the left */
    double turn_time;
    double run_time;
} sl_maneuver;

sl_maneuver sl_steer(const sl_chase *chase);

/* The earliest time at which a straight shot meets the target; negative if none can. */
double sl_intercept_time(sl_vec offset, sl_vec velocity, double speed);

#endif
