/*
 * Flies a missile by its guidance law, one straight leg at a time. The autopilot knows nothing of
 * scenes: an airspace tells it what each leg runs into. /home supplies one whose entities keep
 * their velocity. A caller whose target follows a path flies to each bend in turn, and sets
 * `track` and `end_time` anew there.
 */
#ifndef SL_MOTION_AUTOPILOT_H
#define SL_MOTION_AUTOPILOT_H

#include "motion/guidance.h"
#include "motion/trace.h"

/* Where a leg was cut short. */
typedef struct sl_leg_end {
    sl_vec position;
    double fraction;
} sl_leg_end;

typedef struct sl_airspace {
    /* Returns whether anything stops the missile on the leg, and if so fills in `end`. */
    bool (*stops)(void *state, const sl_leg *leg, sl_leg_end *end);
    /* A time before which nothing can stop a missile that is at the start of the leg, however it
     * steers. Legs that end sooner are not tested. May be NULL. */
    double (*clear_until)(void *state, const sl_leg *leg);
    void *state;
} sl_airspace;

/* A target that moves in a straight line. */
typedef struct sl_track {
    sl_vec position; /* of the point to steer for, at time 0 */
    sl_vec velocity;
    double radius; /* passing this near to that point touches the target */
} sl_track;

typedef SL_LIST(sl_vec) sl_waypoints;

/* Set the fields down to `end_time`, and leave the rest zero. */
typedef struct sl_autopilot {
    sl_context *context;
    const sl_missile *missile; /* for its speed, turn rate, hit radius and guidance */
    sl_airspace airspace;
    sl_waypoints *path; /* gets the end of each leg; may be NULL */
    sl_vec position;
    double heading; /* from -180 to 180 */
    double time, end_time;
    sl_track track;
    bool is_stopped;   /* the airspace has stopped the missile; clear this to fly on */
    double clear_time; /* the last answer of `clear_until` */
    size_t maneuver_count;
    struct {
        double half_degrees, share;
    } last_chord; /* most chords are alike, so the length of the last one is kept */
    struct {
        double degrees;
        sl_vec direction;
    } last_heading; /* a straight run keeps its heading through many decisions */
} sl_autopilot;

/* The same direction as an angle from -180 to 180. */
static inline double sl_wrap_degrees(double degrees)
{
    return fabs(degrees) <= 180 ? degrees : remainder(degrees, 360);
}

static inline bool sl_is_flying(const sl_autopilot *pilot)
{
    return pilot->time < pilot->end_time && !pilot->is_stopped && !sl_failed(pilot->context);
}

/* The track of an entity that keeps its velocity. It steers for a point of the entity's shape. */
sl_track sl_track_of(sl_context *context, const sl_entity *target);

/* What is added to the hit radius here, so that a missile with none can hit a point. */
double sl_hit_tolerance(const sl_autopilot *pilot);

/* Flies straight on for `duration`, or until the end time or a stop. */
void sl_fly_straight(sl_autopilot *pilot, double duration);

/* Steers for the track until the end time or a stop. */
void sl_fly_guided(sl_autopilot *pilot);

#endif
