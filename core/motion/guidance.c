/* Pure pursuit, lead pursuit and proportional navigation, for a missile with a turning circle. */
#include "motion/guidance.h"

#include "geometry/vector.h"

#include <assert.h>

/* Turns are flown as chords of at most so many degrees. A chord of one degree strays from its arc
 * by 0.004% of the radius. A moving target needs more frequent decisions. */
#define CHORD_DEGREES 1.0
#define CHORD_DEGREES_WHILE_MOVING 0.2

/* If half of a turn is steeper than this, the turn is more than a chord, and its size is not
 * needed. */
#define BEYOND_CHORD_SLOPE 0.01

/* Pursuit decides again before the target's bearing has changed by this many radians. */
#define PURSUIT_BEARING_STEP 0.01

/* Pursuit is on course when the target is within 2.53 degrees of straight ahead. */
#define ON_COURSE_COSINE (1 - 0x1p-10)

/* Pursuit leads instead once the bearing turns faster than the missile can, divided by this. */
#define PURSUIT_TURN_RESERVE 4

/* It also leads over this many tolerances at the end, where the bearing is mostly rounding. */
#define FINAL_APPROACH_TOLERANCES 0x1p16

/* Proportional navigation turns this many times as fast as the bearing does. */
#define NAVIGATION_GAIN 4.0

/* It is on a collision course when the sine of its error is below this: 0.014 degrees. */
#define COLLISION_COURSE_SINE 0x1p-12

/* It decides at least this many times in the time that is left until the impact. */
#define NAVIGATION_STEPS 128

/* A turn is good enough if it passes the target within this share of the reach. */
#define NEAR_MISS_SHARE 0.9

/* The share of the turning radius by which a run-up goes further than it must, for rounding. */
#define RUN_UP_SLACK 0x1p-20

double sl_intercept_time(sl_vec offset, sl_vec velocity, double speed)
{
    /* |offset + velocity * t| = speed * t, solved in the form that does not cancel. */
    double distance = sl_length(offset);
    if (distance == 0) {
        return 0;
    }
    sl_vec bearing = sl_unit(offset);
    double across = fabs(sl_cross(bearing, velocity));
    double closing = sqrt((speed - across) * (speed + across)) - sl_dot(bearing, velocity);
    double time = distance / closing;
    return closing > 0 && isfinite(time) ? time : -1;
}

static double chord_degrees(const sl_chase *chase)
{
    return sl_is_zero(chase->velocity) ? CHORD_DEGREES : CHORD_DEGREES_WHILE_MOVING;
}

static double chord_time(const sl_chase *chase)
{
    return chord_degrees(chase) / chase->turn_rate;
}

static double turn_radians(const sl_chase *chase)
{
    return chase->turn_rate * SL_RADIANS_PER_DEGREE;
}

/* The target's speed across the line of sight. */
static double crossing_speed(const sl_chase *chase)
{
    return fabs(sl_cross(sl_unit(chase->offset), chase->velocity));
}

static sl_maneuver run_for(const sl_chase *chase, double time)
{
    return (sl_maneuver){.run_time = sl_min(time, chase->time_left)};
}

/* Turns by up to one chord. If that completes the turn, runs straight for the rest of `time`. */
static sl_maneuver turn_by(const sl_chase *chase, double degrees, double time)
{
    if (chase->turn_rate == INFINITY) {
        return (sl_maneuver){degrees, 0, sl_min(time, chase->time_left)};
    }
    double max_degrees = sl_min(chord_degrees(chase), chase->turn_rate * chase->time_left);
    if (fabs(degrees) > max_degrees) {
        double turn_time = sl_min(chord_time(chase), chase->time_left);
        return (sl_maneuver){copysign(max_degrees, degrees), turn_time, 0};
    }
    double turn_time = fabs(degrees) / chase->turn_rate;
    return (sl_maneuver){degrees, turn_time, sl_max(sl_min(time, chase->time_left) - turn_time, 0)};
}

/* The extra room, in turning radii, that a moving target gets when it is straight behind. */
static double room_for_motion(const sl_chase *chase)
{
    return sl_is_zero(chase->velocity) ? 0
                                       : 0.1 + sl_min(sl_length(chase->velocity) / chase->speed, 1);
}

/*
 * How far outside the turning circle an aim point behind the missile, on its left, must be before
 * the missile turns. It gets more room than it needs, so that neither rounding nor the target's
 * own motion has put it inside the circle by the time that the missile has come round.
 */
static inline double room_behind(const sl_chase *chase, sl_vec aim, double radius)
{
    /* Tapering the room off keeps the decision steady where running on would gain little. */
    double behind = sl_max(-sl_unit((sl_vec){aim.x, aim.y - radius}).x, 0);
    return radius * RUN_UP_SLACK - chase->reach / 2 + radius * behind * room_for_motion(chase);
}

/* How far to fly straight before a left turn can reach the aim point. A missile that turned
 * towards a point inside its turning circle would only orbit it. */
static double run_up(const sl_chase *chase, sl_vec aim, double radius)
{
    double needed = aim.x < 0 ? room_behind(chase, aim, radius) : -NEAR_MISS_SHARE * chase->reach;
    /* The power of the point: its squared distance from the circle's centre, less radius^2. */
    double power = aim.x * aim.x + aim.y * (aim.y - 2 * radius);
    if (needed <= -radius || power >= needed * (2 * radius + needed)) {
        return 0;
    }
    double room = aim.x < 0 ? needed : room_behind(chase, aim, radius);
    double half_chord = sqrt(sl_max((aim.y + room) * (2 * radius + room - aim.y), 0));
    return sl_max(aim.x + half_chord, 0) + chase->tolerance;
}

/* Heads for an aim point. Once on course, the missile runs for `time` before it decides again. */
static sl_maneuver head_for(const sl_chase *chase, sl_vec aim, double time)
{
    double side = aim.y < 0 ? -1 : 1;
    double x = aim.x;
    double y = fabs(aim.y);
    if (x > 0 && y <= chase->tolerance / 4) {
        return run_for(chase, time);
    }
    if (chase->turn_rate == INFINITY) {
        return turn_by(chase, sl_angle(aim), time);
    }
    bool aim_moves = !sl_is_zero(chase->velocity);
    double radius = chase->speed / turn_radians(chase);
    double distance = run_up(chase, (sl_vec){x, y}, radius);
    if (distance > 0) {
        return run_for(chase, aim_moves ? chord_time(chase) : distance / chase->speed);
    }
    /* After this turn the tangent passes through the aim: tan(turn / 2) = y / (x + tangent). */
    double tangent = sqrt(sl_max(x * x + y * (y - 2 * radius), 0));
    sl_vec half = x >= 0 ? (sl_vec){x + tangent, y} : (sl_vec){y - 2 * radius, tangent - x};
    double degrees =
        half.y > BEYOND_CHORD_SLOPE * fabs(half.x) ? 2 * CHORD_DEGREES : 2 * sl_angle(half);
    return turn_by(chase, side * degrees, aim_moves && time == INFINITY ? 0 : time);
}

static sl_maneuver head_for_target(const sl_chase *chase)
{
    double distance = sl_length(chase->offset);
    bool is_off_course =
        chase->offset.x < distance * ON_COURSE_COSINE && chase->turn_rate < INFINITY;
    if (sl_is_zero(chase->velocity) || is_off_course) {
        return head_for(chase, chase->offset, INFINITY);
    }
    double time = sl_min(PURSUIT_BEARING_STEP * distance / crossing_speed(chase),
                         distance / (8 * (chase->speed + sl_length(chase->velocity))));
    time = sl_min(time, chase->time_left);
    /* Aiming at the target's position half way through follows the true curve to second order. */
    return head_for(chase, sl_advance(chase->offset, chase->velocity, time / 2), time);
}

static sl_maneuver lead(const sl_chase *chase)
{
    double time = sl_intercept_time(chase->offset, chase->velocity, chase->speed);
    if (time < 0 || time > SL_MAX_MAGNITUDE) {
        return head_for_target(chase);
    }
    return head_for(chase, sl_advance(chase->offset, chase->velocity, time), INFINITY);
}

/* Pure pursuit ends in ever tighter turns. This is negative once they are too tight to follow. */
static double pursuit_margin(const sl_chase *chase, double distance)
{
    return distance * chase->turn_rate * SL_RADIANS_PER_DEGREE -
           PURSUIT_TURN_RESERVE * crossing_speed(chase);
}

static sl_maneuver pursue(const sl_chase *chase)
{
    double distance = sl_length(chase->offset);
    bool must_lead = pursuit_margin(chase, distance) < 0 ||
                     distance < FINAL_APPROACH_TOLERANCES * chase->tolerance;
    return must_lead ? lead(chase) : head_for_target(chase);
}

/* Proportional navigation converges on the collision course. It takes that course directly when it
 * is nearly there, when the target is behind, or when the law asks for too fast a turn. */
static sl_maneuver navigate(const sl_chase *chase)
{
    sl_vec relative = {chase->velocity.x - chase->speed, chase->velocity.y};
    double distance = sl_length(chase->offset);
    double across = sl_cross(sl_unit(chase->offset), relative);
    double rate = NAVIGATION_GAIN * across / distance / SL_RADIANS_PER_DEGREE;
    bool is_closing = sl_dot(chase->offset, relative) < 0;
    if (chase->offset.x < 0 || !is_closing || fabs(rate) > chase->turn_rate ||
        fabs(across) <= COLLISION_COURSE_SINE * sl_length(relative)) {
        return lead(chase);
    }
    double time = sl_min(distance / sl_length(relative) / NAVIGATION_STEPS,
                         chord_degrees(chase) / fabs(rate));
    time = sl_min(time, chase->time_left);
    return (sl_maneuver){rate * time, time, 0};
}

sl_maneuver sl_steer(const sl_chase *chase)
{
    assert(chase->speed > 0 && chase->turn_rate > 0 && chase->time_left > 0);
    if (sl_is_zero(chase->offset)) { /* there is no bearing, and the laws would use no time */
        return run_for(chase, chase->time_left);
    }
    if (chase->guidance == SL_PROPORTIONAL) {
        return navigate(chase);
    }
    return chase->guidance == SL_LEAD ? lead(chase) : pursue(chase);
}

/*
 * The rest of this file proves that a decision will stay the same for a while. Each condition that
 * led to the decision holds by some margin, and the margin can shrink only so fast.
 */

/* The tangent of a cone ahead that holds every aim point which is on course, or within a chord. */
#define ON_COURSE_SLOPE 0.05

/* On course, pursuit aims under 0.31 degrees off its target. So with a bearing of a chord and this
 * many degrees, a turn is still a hard one. */
#define AIM_OFF_DEGREES 0.4

/* Margins are cut by this share of their terms, which is far more than SL_MAX_REPEATS roundings. */
#define MARGIN_SLACK 0x1p-30

/* The intercept point of a target that is nearly as fast as the missile moves too erratically. */
#define MAX_SPEED_SHARE_TO_LEAD 0.9

typedef struct moving_point {
    sl_vec position;  /* in the missile's frame */
    double max_speed; /* over the ground */
    double aim_ahead; /* on course, the missile aims where it will be up to this much later */
} moving_point;

/* A maneuver that is assumed to go on for up to `horizon`. */
typedef struct forecast {
    const sl_chase *chase;
    double side; /* of the hard turn: 1 or -1; 0 for a straight run */
    double horizon;
} forecast;

static double time_to_use_up(double margin, double rate)
{
    return margin > 0 ? margin / rate : 0;
}

static double margin_slack(const sl_chase *chase, double size)
{
    return 16 * chase->tolerance + MARGIN_SLACK * size;
}

/* Bounds on how fast a point's coordinates change in the missile's frame. */
static sl_vec coordinate_rates(const forecast *future, moving_point point)
{
    double speed = future->chase->speed;
    double furthest = sl_length(point.position) + (speed + point.max_speed) * future->horizon;
    double sideways = fabs(future->side) * turn_radians(future->chase) * furthest + point.max_speed;
    return (sl_vec){sideways + speed, sideways};
}

/* For how long an aim point on the left stays out of a cone ahead. */
static double time_outside_cone(sl_vec aim, sl_vec rates, double slack, double slope)
{
    return time_to_use_up(aim.y - slope * sl_max(aim.x, 0) - slack, rates.y + slope * rates.x);
}

/* For how long head_for is certain to go on with the maneuver. */
static double time_heading_for(const forecast *future, moving_point point)
{
    const sl_chase *chase = future->chase;
    bool is_turning = future->side != 0;
    double radius = chase->speed / turn_radians(chase);
    sl_vec aim = {point.position.x,
                  is_turning ? future->side * point.position.y : fabs(point.position.y)};
    sl_vec rates = coordinate_rates(future, point);
    double slack = margin_slack(chase, radius + fabs(aim.x) + fabs(aim.y));
    double off_course = time_outside_cone(aim, rates, slack, ON_COURSE_SLOPE);

    /* The centre of the turning circle stands still during a hard turn. */
    double drift = point.max_speed + (is_turning ? 0 : chase->speed);
    double from_center = sl_length((sl_vec){aim.x, aim.y - radius});
    double sign = is_turning ? 1 : -1;
    double test_ahead = time_to_use_up(
        sign * (from_center - radius + NEAR_MISS_SHARE * chase->reach) - slack, drift);
    double room_rate = radius * room_for_motion(chase) *
                       (fabs(future->side) * turn_radians(chase) + 2 * drift / from_center);
    double test_behind = sl_min(
        time_to_use_up(sign * (from_center - radius - room_behind(chase, aim, radius)) - slack,
                       drift + room_rate),
        time_to_use_up(from_center / 2, drift));

    /* run_up has one test for a point ahead, and asks for more room behind. So one of the two
     * tests implies the other, and the weaker is enough only while the point stays on its side. */
    double same_side = time_to_use_up(sign * aim.x - slack, rates.x);
    double same_test = is_turning ? sl_max(test_behind, sl_min(test_ahead, same_side))
                                  : sl_max(test_ahead, sl_min(test_behind, same_side));
    if (!is_turning || off_course >= same_test) {
        return sl_min(off_course, same_test);
    }
    /* A hard turn goes on into the cone, if the tests also hold for the point that is aimed at. */
    double slope = (chord_degrees(chase) + AIM_OFF_DEGREES) * SL_RADIANS_PER_DEGREE;
    return sl_max(off_course,
                  sl_min(time_outside_cone(aim, rates, slack, slope), same_test - point.aim_ahead));
}

/* For how long `lead` is certain to go on with the maneuver. */
static double time_leading(const forecast *future)
{
    const sl_chase *chase = future->chase;
    double target_speed = sl_length(chase->velocity);
    double time = sl_intercept_time(chase->offset, chase->velocity, chase->speed);
    if (target_speed > MAX_SPEED_SHARE_TO_LEAD * chase->speed) {
        return 0;
    }
    /* Differentiating |offset + velocity * time| = speed * time bounds the rate of `time`. */
    double max_rate = 2 * chase->speed / (chase->speed - target_speed);
    moving_point intercept = {sl_advance(chase->offset, chase->velocity, time),
                              target_speed * max_rate, 0};
    return sl_min(time_heading_for(future, intercept),
                  time_to_use_up(SL_MAX_MAGNITUDE / 2 - time, max_rate));
}

/* For how long `pursue` is certain to go on with the maneuver. */
static double time_pursuing(const forecast *future)
{
    const sl_chase *chase = future->chase;
    double target_speed = sl_length(chase->velocity);
    double closing = chase->speed + target_speed;
    double distance = sl_length(chase->offset);
    double margin = pursuit_margin(chase, distance);
    /* Until the distance has halved, the bearing turns at no more than 2 * closing / distance. */
    double margin_rate =
        closing * (turn_radians(chase) + PURSUIT_TURN_RESERVE * 2 * target_speed / distance);
    double slack = margin_slack(chase, distance) * margin_rate / closing;
    double same_law = sl_min(
        time_to_use_up(fabs(margin) - slack, margin_rate),
        time_to_use_up(distance / 2 - FINAL_APPROACH_TOLERANCES * chase->tolerance, closing));
    moving_point target = {chase->offset, target_speed, chase->time_left / 2};
    return sl_min(same_law, margin < 0 ? time_leading(future) : time_heading_for(future, target));
}

/* For how long the law of `navigate` is certain to ask for a faster turn than the missile has. */
static double time_outturned(const forecast *future)
{
    const sl_chase *chase = future->chase;
    double turn = turn_radians(chase);
    double closing = chase->speed + sl_length(chase->velocity);
    double distance = sl_length(chase->offset);
    double furthest = distance + closing * future->horizon;
    /* The bearing turns at moment / distance^2, and only the missile's turn changes the moment. */
    sl_vec relative = {chase->velocity.x - chase->speed, chase->velocity.y};
    double moment = fabs(sl_cross(chase->offset, relative));
    double moment_rate = fabs(future->side) * turn * chase->speed * furthest;
    double slack =
        margin_slack(chase, furthest) * (NAVIGATION_GAIN * closing + 2 * turn * furthest);
    return time_to_use_up(NAVIGATION_GAIN * moment - turn * distance * distance - slack,
                          NAVIGATION_GAIN * moment_rate + 2 * turn * furthest * closing);
}

/* For how long `navigate` is certain to go on with the maneuver. It leads a target that is behind
 * it, or that it cannot follow. */
static double time_navigating(const forecast *future)
{
    const sl_chase *chase = future->chase;
    moving_point target = {chase->offset, sl_length(chase->velocity), 0};
    double margin = -chase->offset.x - margin_slack(chase, sl_length(chase->offset));
    double behind = time_to_use_up(margin, coordinate_rates(future, target).x);
    double same_law = behind < future->horizon ? sl_max(behind, time_outturned(future)) : behind;
    return same_law > 0 ? sl_min(same_law, time_leading(future)) : 0;
}

double sl_steady_time(const sl_chase *chase, sl_maneuver maneuver)
{
    double period = chord_time(chase);
    bool is_hard_turn = fabs(maneuver.degrees) == chord_degrees(chase) &&
                        maneuver.turn_time == period && maneuver.run_time == 0;
    bool is_run_up =
        maneuver.degrees == 0 && maneuver.run_time == period && !sl_is_zero(chase->velocity);
    if (period == 0 || !(is_hard_turn || is_run_up)) {
        return 0;
    }
    forecast future = {chase, sl_sign(maneuver.degrees),
                       sl_min(chase->time_left, (SL_MAX_REPEATS - 1) * period)};
    double certain = chase->guidance == SL_PURSUIT ? time_pursuing(&future)
                     : chase->guidance == SL_LEAD  ? time_leading(&future)
                                                   : time_navigating(&future);
    return certain > 0 ? sl_min(certain, future.horizon) : 0;
}

sl_maneuver sl_repeat_maneuver(const sl_chase *chase, sl_maneuver maneuver)
{
    return maneuver.degrees == 0 ? run_for(chase, maneuver.run_time)
                                 : turn_by(chase, 2 * maneuver.degrees, 0);
}
