#include "motion/guidance.h"

#include "geometry/vector.h"

/* While a target moves, the missile looks again before its bearing has changed by this. */
#define FINEST_BEARING_RADIANS 0.01

/* Proportional navigation turns this many times as fast as the bearing does. */
#define NAVIGATION_GAIN 4.0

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

/* Turns are flown in chords of at most this many degrees. One degree strays 0.004% of the radius
 * from the arc; a moving target needs more frequent looks. */
static double longest_chord(const sl_chase *chase)
{
    return sl_is_zero(chase->velocity) ? 1 : 0.2;
}

static sl_maneuver run_for(const sl_chase *chase, double time)
{
    return (sl_maneuver){.run_time = sl_min(time, chase->time_left)};
}

/* Turns as hard as it can, by up to `degrees`. If that is all done, it runs on for `time`. */
static sl_maneuver turn_by(const sl_chase *chase, double degrees, double time)
{
    if (chase->turn_rate == INFINITY) {
        return (sl_maneuver){degrees, 0, sl_min(time, chase->time_left)};
    }
    double most = sl_min(longest_chord(chase), chase->turn_rate * chase->time_left);
    if (fabs(degrees) > most) {
        double turn_time = sl_min(longest_chord(chase) / chase->turn_rate, chase->time_left);
        return (sl_maneuver){copysign(most, degrees), turn_time, 0};
    }
    double turn_time = fabs(degrees) / chase->turn_rate;
    return (sl_maneuver){degrees, turn_time, sl_max(sl_min(time, chase->time_left) - turn_time, 0)};
}

/*
 * How far to fly on before a turn can reach the aim, which is on the left: inside the turning
 * circle, turning would only orbit it. An aim behind gets more room than it needs, so that neither
 * rounding nor the target's own motion has put it out of reach by the time that it comes ahead.
 */
static double run_up(const sl_chase *chase, sl_vec aim, double radius)
{
    double room = radius * 0x1p-20 - chase->reach / 2;
    if (!sl_is_zero(chase->velocity)) {
        /* Tapering it off keeps the decision steady where running on would gain little. */
        double behind = sl_max(-sl_unit((sl_vec){aim.x, aim.y - radius}).x, 0);
        room += radius * behind * (0.1 + sl_min(sl_length(chase->velocity) / chase->speed, 1));
    }
    double needed = aim.x < 0 ? room : -0.9 * chase->reach; /* passing within reach is enough */
    double power = aim.x * aim.x + aim.y * (aim.y - 2 * radius);
    if (needed <= -radius || power >= needed * (2 * radius + needed)) {
        return 0;
    }
    double half_chord = sqrt(sl_max((aim.y + room) * (2 * radius + room - aim.y), 0));
    return sl_max(aim.x + half_chord, 0) + chase->tolerance;
}

/* Heads for a point that holds good for `time`, or for ever once the missile is on course. */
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
    double radius = chase->speed / (chase->turn_rate * SL_RADIANS_PER_DEGREE);
    double distance = run_up(chase, (sl_vec){x, y}, radius);
    if (distance > 0) {
        double look_again = longest_chord(chase) / chase->turn_rate;
        return run_for(chase, aim_moves ? look_again : distance / chase->speed);
    }
    /* The turn after which the tangent passes through the aim: tan(turn / 2) = y / (x + tangent).
     */
    double tangent = sqrt(sl_max(x * x + y * (y - 2 * radius), 0));
    sl_vec half = x >= 0 ? (sl_vec){x + tangent, y} : (sl_vec){y - 2 * radius, tangent - x};
    return turn_by(chase, side * 2 * sl_angle(half), aim_moves && time == INFINITY ? 0 : time);
}

static sl_maneuver chase_position(const sl_chase *chase)
{
    double distance = sl_length(chase->offset);
    double across = fabs(sl_cross(sl_unit(chase->offset), chase->velocity));
    bool is_off_course = chase->offset.x < distance * (1 - 0x1p-10) && chase->turn_rate < INFINITY;
    if (sl_is_zero(chase->velocity) || is_off_course) {
        return head_for(chase, chase->offset, INFINITY);
    }
    double time = sl_min(FINEST_BEARING_RADIANS * distance / across,
                         distance / (8 * (chase->speed + sl_length(chase->velocity))));
    time = sl_min(time, chase->time_left);
    /* Aiming at where it will be half way through follows the true curve to second order. */
    return head_for(chase, sl_advance(chase->offset, chase->velocity, time / 2), time);
}

static sl_maneuver lead(const sl_chase *chase)
{
    double time = sl_intercept_time(chase->offset, chase->velocity, chase->speed);
    if (time < 0 || time > SL_MAX_MAGNITUDE) {
        return chase_position(chase);
    }
    return head_for(chase, sl_advance(chase->offset, chase->velocity, time), INFINITY);
}

/* Pure pursuit ends in ever tighter turns. Before they outrun the missile, it leads instead. */
static sl_maneuver pursue(const sl_chase *chase)
{
    double distance = sl_length(chase->offset);
    double across = fabs(sl_cross(sl_unit(chase->offset), chase->velocity));
    bool turns_too_fast = 4 * across > distance * chase->turn_rate * SL_RADIANS_PER_DEGREE;
    return turns_too_fast || distance < 0x1p16 * chase->tolerance ? lead(chase)
                                                                  : chase_position(chase);
}

/* Its own goal is the collision course, which it takes directly when nearly on it, when the target
 * is behind it, or when it cannot turn as fast as the law asks. */
static sl_maneuver navigate(const sl_chase *chase)
{
    sl_vec relative = {chase->velocity.x - chase->speed, chase->velocity.y};
    double distance = sl_length(chase->offset);
    double across = sl_cross(sl_unit(chase->offset), relative);
    double rate = NAVIGATION_GAIN * across / distance / SL_RADIANS_PER_DEGREE;
    bool is_closing = sl_dot(chase->offset, relative) < 0;
    if (chase->offset.x < 0 || !is_closing || fabs(rate) > chase->turn_rate ||
        fabs(across) <= 0x1p-12 * sl_length(relative)) {
        return lead(chase);
    }
    double time = sl_min(distance / sl_length(relative) / 128, longest_chord(chase) / fabs(rate));
    time = sl_min(time, chase->time_left);
    return (sl_maneuver){rate * time, time, 0};
}

sl_maneuver sl_steer(const sl_chase *chase)
{
    if (chase->guidance == SL_PROPORTIONAL) {
        return navigate(chase);
    }
    return chase->guidance == SL_LEAD ? lead(chase) : pursue(chase);
}
