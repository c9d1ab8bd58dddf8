/* Turns the maneuvers of a guidance law into straight legs, and flies them through an airspace. */
#include "motion/autopilot.h"

#include "geometry/tolerance.h"

#include <assert.h>

enum {
    /* A chase that never ends is refused here, long before it has used a whole request's work. */
    MAX_MANEUVERS = 1000000,
    /* Looking ahead costs more than steering, so after it has gained nothing it rests a while. */
    LOOK_AHEAD_RETRY = 4,
    WORK_TO_STEER = 32,
    WORK_TO_FLY = 4,
};

/* Below this many degrees, an arc and its chord have the same length as doubles. */
#define STRAIGHT_ARC_DEGREES 0x1p-30

/* If a maneuver takes at least the first share of the time on the clock, then SL_MAX_REPEATS of
 * them put the clock off by less than the second share of one maneuver. */
#define MIN_COUNTED_SHARE 0x1p-20
#define CLOCK_SLACK 0x1p-26

sl_track sl_track_of(sl_context *context, const sl_entity *target)
{
    const sl_shape *shape = &target->shape;
    if (sl_shape_is_disc(shape)) {
        return (sl_track){target->position, target->velocity, shape->radius};
    }
    sl_vec aim = sl_closest_on_entity(context, target, target->position).point;
    return (sl_track){aim, target->velocity, 0};
}

double sl_hit_tolerance(const sl_autopilot *pilot)
{
    double size = sl_max(sl_magnitude(pilot->position), sl_magnitude(pilot->track.position));
    return SL_HIT_SLACK + SL_HIT_ROUNDING * size;
}

static sl_vec heading_direction(sl_autopilot *pilot)
{
    if (pilot->heading != pilot->last_heading.degrees ||
        sl_is_zero(pilot->last_heading.direction)) {
        pilot->last_heading.degrees = pilot->heading;
        pilot->last_heading.direction = sl_direction(pilot->heading);
    }
    return pilot->last_heading.direction;
}

/* Tests a leg that may not be clear, and returns where it ends. */
static sl_leg_end test_leg(sl_autopilot *pilot, sl_vec to, double duration)
{
    const sl_airspace *airspace = &pilot->airspace;
    const sl_leg leg = {
        .from = pilot->position, .to = to, .start_time = pilot->time, .duration = duration};
    sl_leg_end end = {to, 1};
    if (airspace->clear_until) {
        pilot->clear_time = airspace->clear_until(airspace->state, &leg);
    }
    if (leg.start_time + duration >= pilot->clear_time) {
        pilot->is_stopped = airspace->stops(airspace->state, &leg, &end);
    }
    return end;
}

/* Flies one leg, with whatever tests it needs. Returns the fraction of it that was flown. */
static inline double fly_leg(sl_autopilot *pilot, sl_vec step, double duration)
{
    sl_vec to = sl_add(pilot->position, step);
    double fraction = 1;
    if (pilot->time + duration >= pilot->clear_time) {
        const sl_leg_end end = test_leg(pilot, to, duration);
        to = end.position;
        fraction = end.fraction;
    }
    if (pilot->path && !sl_vec_equal(pilot->position, to)) {
        SL_PUSH(pilot->context, pilot->path, (sl_vec){to.x, to.y});
    }
    bool ends_step = fraction == 1 && duration >= pilot->end_time - pilot->time;
    pilot->time = ends_step ? pilot->end_time : pilot->time + duration * fraction;
    pilot->position = to;
    return fraction;
}

/* Legs of equal length and duration. Only the last of them may reach the end time. */
typedef struct leg_series {
    const sl_vec *directions;
    size_t stride; /* between the directions of two legs: 0 if all have the same one */
    size_t count;
    double length, duration;
} leg_series;

static inline sl_vec step_of(const leg_series *legs, size_t index)
{
    return sl_scale(legs->directions[index * legs->stride], legs->length);
}

/* Flies on from the leg `next` for as long as there is nothing to test or record, as fly_leg would.
 * Returns the leg that is next then. */
static size_t coast(sl_autopilot *pilot, const leg_series *legs, size_t next)
{
    double limit = pilot->path ? 0 : pilot->clear_time;
    sl_vec position = pilot->position;
    double time = pilot->time;
    for (; next + 1 < legs->count && time + legs->duration < limit; next++) {
        position = sl_add(position, step_of(legs, next));
        time += legs->duration;
    }
    pilot->position = position;
    pilot->time = time;
    return next;
}

/* Returns the last leg that was begun, and sets the fraction of it that was flown. */
static size_t fly_series(sl_autopilot *pilot, const leg_series *legs, double *fraction)
{
    for (size_t leg = 0;; leg++) {
        leg = coast(pilot, legs, leg);
        *fraction = fly_leg(pilot, step_of(legs, leg), legs->duration);
        if (pilot->is_stopped || leg + 1 == legs->count) {
            return leg;
        }
    }
}

/* The length of an arc's chord, as a share of the arc's: sin(x) / x for half of its angle. */
static double chord_share(sl_autopilot *pilot, double half_degrees)
{
    if (fabs(half_degrees) <= STRAIGHT_ARC_DEGREES) {
        return 1;
    }
    if (half_degrees != pilot->last_chord.half_degrees) {
        pilot->last_chord.half_degrees = half_degrees;
        pilot->last_chord.share =
            sl_direction(half_degrees).y / (half_degrees * SL_RADIANS_PER_DEGREE);
    }
    return pilot->last_chord.share;
}

/* Flies `count` equal arcs, each as its chord, which points half way through the turn. */
static void fly_turns(sl_autopilot *pilot, double degrees, double duration, size_t count)
{
    static_assert((int)SL_MAX_REPEATS <= (int)SL_MAX_DIRECTIONS, "one call makes all the chords");
    double headings[SL_MAX_REPEATS];
    double chord_angles[SL_MAX_REPEATS];
    sl_vec chords[SL_MAX_REPEATS];
    double heading = pilot->heading;
    size_t made = 0;
    do {
        headings[made] = heading;
        chord_angles[made] = heading + degrees / 2;
        heading = sl_wrap_degrees(heading + degrees);
    } while (++made < count);
    if (count == 1) {
        chords[0] = sl_direction(chord_angles[0]);
    } else {
        sl_directions(chord_angles, count, chords);
    }

    double length = pilot->missile->speed * duration * chord_share(pilot, degrees / 2);
    double fraction = 1;
    size_t last = fly_series(pilot, &(leg_series){chords, 1, count, length, duration}, &fraction);
    if (degrees != 0) {
        pilot->heading = sl_wrap_degrees(headings[last] + degrees * fraction);
    }
}

/* Flies `count` equal straight runs. */
static void fly_runs(sl_autopilot *pilot, double duration, size_t count)
{
    duration = sl_min(duration, pilot->end_time - pilot->time);
    if (duration > 0 && !pilot->is_stopped) {
        sl_vec direction = heading_direction(pilot);
        double length = pilot->missile->speed * duration;
        double fraction = 1;
        fly_series(pilot, &(leg_series){&direction, 0, count, length, duration}, &fraction);
    }
}

void sl_fly_straight(sl_autopilot *pilot, double duration)
{
    fly_runs(pilot, duration, 1);
}

static void perform(sl_autopilot *pilot, sl_maneuver maneuver, size_t count)
{
    assert(count == 1 || (maneuver.degrees == 0) != (maneuver.run_time == 0));
    if (maneuver.turn_time > 0) {
        fly_turns(pilot, maneuver.degrees, maneuver.turn_time, count);
    } else if (maneuver.degrees != 0) {
        pilot->heading = sl_wrap_degrees(pilot->heading + maneuver.degrees);
    }
    fly_runs(pilot, maneuver.run_time, count);
}

static sl_chase current_chase(sl_autopilot *pilot)
{
    const sl_missile *missile = pilot->missile;
    const sl_track *track = &pilot->track;
    sl_vec ahead = heading_direction(pilot);
    sl_vec to_own_frame = {ahead.x, 0 - ahead.y};
    sl_vec target = sl_advance(track->position, track->velocity, pilot->time);
    double tolerance = sl_hit_tolerance(pilot);
    return (sl_chase){
        .guidance = missile->guidance,
        .speed = missile->speed,
        .turn_rate = missile->turn_rate,
        .offset = sl_rotate(sl_sub(target, pilot->position), to_own_frame),
        .velocity = sl_rotate(track->velocity, to_own_frame),
        .reach = missile->hit_radius + track->radius + tolerance,
        .tolerance = tolerance,
        .time_left = pilot->end_time - pilot->time,
    };
}

/* Steers once. With `looks_ahead`, flies for as long as that decision is certain to hold, which
 * gives the same flight with less steering. Returns the number of maneuvers. */
static size_t steer_and_fly(sl_autopilot *pilot, bool looks_ahead)
{
    sl_chase chase = current_chase(pilot);
    sl_maneuver maneuver = sl_steer(&chase);
    double period = maneuver.turn_time + maneuver.run_time;
    double steady = looks_ahead && period > pilot->time * MIN_COUNTED_SHARE
                        ? sl_steady_time(&chase, maneuver)
                        : 0;
    /* A maneuver that starts later than this may be cut short by the end time. */
    double last_whole = sl_min(steady, chase.time_left - period * (1 + CLOCK_SLACK));
    size_t count = last_whole > 0 ? 1 + (size_t)(last_whole / period) : 1;
    perform(pilot, maneuver, count);
    if (steady == chase.time_left) {
        for (; sl_is_flying(pilot); count++) {
            chase.time_left = pilot->end_time - pilot->time;
            perform(pilot, sl_repeat_maneuver(&chase, maneuver), 1);
        }
    }
    return count;
}

void sl_fly_guided(sl_autopilot *pilot)
{
    if (pilot->missile->turn_rate == 0 || pilot->missile->speed == 0) {
        sl_fly_straight(pilot, INFINITY);
        return;
    }
    size_t single_maneuvers = 0; /* in a row */
    while (sl_is_flying(pilot)) {
        if (pilot->maneuver_count >= MAX_MANEUVERS) {
            sl_fail(pilot->context, SL_TOO_EXPENSIVE,
                    "this flight needs over a million changes of course; use a shorter dt");
            return;
        }
        size_t count = steer_and_fly(pilot, single_maneuvers % LOOK_AHEAD_RETRY == 0);
        single_maneuvers = count == 1 ? single_maneuvers + 1 : 0;
        pilot->maneuver_count += count;
        sl_spend(pilot->context, WORK_TO_STEER + WORK_TO_FLY * count);
    }
}
