/*
 * The guidance laws: how a missile steers at a target. Each decision depends only on where things
 * are now, never on the past, which is why one long step and many short ones agree.
 */
#ifndef SL_MOTION_GUIDANCE_H
#define SL_MOTION_GUIDANCE_H

#include <sightline/missile.h>

/* A missile and its target, in the missile's frame: x is ahead and y is to its left. */
typedef struct sl_chase {
    sl_guidance guidance;
    double speed;            /* above 0 */
    double turn_rate;        /* degrees a second; above 0, and may be INFINITY */
    sl_vec offset, velocity; /* of the target */
    double reach;            /* passing this near to `offset` is a hit */
    double tolerance;        /* a miss this small counts as a hit; included in `reach` */
    double time_left;
} sl_chase;

/* A steady turn, and then a straight run. Together they take no more than the time left. */
typedef struct sl_maneuver {
    double degrees; /* to the left */
    double turn_time;
    double run_time;
} sl_maneuver;

sl_maneuver sl_steer(const sl_chase *chase);

enum { SL_MAX_REPEATS = 64 };

/*
 * For how long sl_steer is certain to go on choosing the maneuver that it has just chosen for this
 * chase: at most the time left, and the time of SL_MAX_REPEATS - 1 such maneuvers. Most of a flight
 * is spent in a hard turn or in flying out to make room for one, and this spares the caller from
 * asking again for each small piece.
 */
double sl_steady_time(const sl_chase *chase, sl_maneuver maneuver);

/* What sl_steer chooses within that time: the same maneuver, cut to the chase's time left. */
sl_maneuver sl_repeat_maneuver(const sl_chase *chase, sl_maneuver maneuver);

/* The earliest time at which a straight shot meets the target; negative if none can. */
double sl_intercept_time(sl_vec offset, sl_vec velocity, double speed);

#endif
