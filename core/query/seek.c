/*
 * Finds when a missile without a lock can first acquire a target. A target can come into range or
 * into sight in the middle of a step. The moment at which one comes into range is worked out. Sight
 * is sampled, and the moment is then found between two samples.
 */
#include "query/seek.h"

#include "motion/fuse.h"

/* Sight is sampled this often, in seconds, and at least so many times in each `range` flown. */
#define LOOK_INTERVAL 0.02
enum { LOOKS_PER_RANGE = 8 };

/* In a long step, samples may be this share of the time flown apart, which bounds their number. */
#define LOOK_INTERVAL_SHARE (1.0 / 128)

enum { BISECTIONS = 20 };

/* The seeker as it will be after `wait` more seconds of straight flight. */
static sl_seeker seeker_after(const sl_autopilot *pilot, sl_seeker seeker, double wait)
{
    seeker.position =
        sl_advance(pilot->position, sl_direction(pilot->heading), pilot->missile->speed * wait);
    seeker.time = pilot->time + wait;
    return seeker;
}

static const sl_entity *acquire_after(const sl_autopilot *pilot, sl_seeker seeker, double wait)
{
    seeker = seeker_after(pilot, seeker, wait);
    return sl_acquire_target(pilot->context, &seeker);
}

/* How long it is until some entity is in range, or INFINITY if none will be in this step. */
static double time_until_in_range(const sl_autopilot *pilot, const sl_seeker *seeker)
{
    double time_left = pilot->end_time - pilot->time;
    const sl_leg leg = {.from = pilot->position,
                        .to = seeker_after(pilot, *seeker, time_left).position,
                        .start_time = pilot->time,
                        .duration = time_left};
    const sl_fuse fuse = {.scene = seeker->scene,
                          .radius = seeker->range + sl_hit_tolerance(pilot)};
    const sl_obstacles entities = {.scene = seeker->scene, .entities = seeker->selector};
    double fraction = 1;
    bool comes = sl_first_to_trip(pilot->context, &fuse, &leg, &entities, &fraction) != NULL;
    return comes ? fraction * time_left : INFINITY;
}

/* How soon the target can be locked, given that it cannot now and can after `wait`. */
static double time_until_lock(const sl_autopilot *pilot, const sl_seeker *seeker,
                              const sl_entity *target, double wait)
{
    double too_soon = 0;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (too_soon + wait) / 2;
        sl_seeker then = seeker_after(pilot, *seeker, middle);
        if (sl_can_lock(pilot->context, &then, target)) {
            wait = middle;
        } else {
            too_soon = middle;
        }
    }
    return wait;
}

/* Flies to the next sample, or to the moment before it at which a target can be locked. */
static const sl_entity *fly_and_look(sl_autopilot *pilot, const sl_seeker *seeker)
{
    double wait = sl_min(seeker->range / (LOOKS_PER_RANGE * pilot->missile->speed), LOOK_INTERVAL);
    wait = sl_max(wait, sl_max(pilot->time, LOOK_INTERVAL) * LOOK_INTERVAL_SHARE);
    wait = sl_min(wait, pilot->end_time - pilot->time);
    const sl_entity *target = acquire_after(pilot, *seeker, wait);
    sl_fly_straight(pilot, target ? time_until_lock(pilot, seeker, target, wait) : wait);
    return target;
}

static bool has_any_in_range(const sl_autopilot *pilot, sl_seeker seeker)
{
    seeker.visible = false;
    return acquire_after(pilot, seeker, 0) != NULL;
}

/* Flies until some entity is in range, and returns the target then if there is one. */
static const sl_entity *fly_into_range(sl_autopilot *pilot, sl_seeker seeker)
{
    double wait = seeker.range < INFINITY ? time_until_in_range(pilot, &seeker) : INFINITY;
    sl_fly_straight(pilot, wait);
    seeker.range += 2 * sl_hit_tolerance(pilot); /* the entity is on the very edge of the range */
    return wait < INFINITY ? acquire_after(pilot, seeker, 0) : NULL;
}

const sl_entity *sl_seek(sl_autopilot *pilot, sl_seeker seeker)
{
    const sl_entity *target = acquire_after(pilot, seeker, 0);
    if (!target && seeker.acquire == SL_ACQUIRE_NONE) {
        sl_fly_straight(pilot, INFINITY);
    }
    while (!target && sl_is_flying(pilot)) {
        if (!seeker.visible || !has_any_in_range(pilot, seeker)) {
            target = fly_into_range(pilot, seeker);
        }
        if (!target && sl_is_flying(pilot)) {
            target = fly_and_look(pilot, &seeker);
        }
    }
    return pilot->is_stopped ? NULL : target;
}
