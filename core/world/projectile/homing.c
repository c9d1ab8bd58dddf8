/*
 * Flies a homing projectile with the autopilot that sl_home uses. The autopilot assumes a target
 * that keeps its velocity, so it is started anew at each bend of the target's trajectory, and
 * after each lock, bounce and pierced lock.
 */
#include "geometry/tolerance.h"
#include "motion/depenetrate.h"
#include "motion/safe_position.h"
#include "query/seek.h"
#include "world/projectile/flight.h"

/* In one tick, a rocket may fly this many legs for each bounce that it is allowed. */
enum { LEGS_PER_BOUNCE = 16 };

typedef struct guided_flight {
    sl_flier *flier;
    sl_obstacles walls;
    sl_body body;
    sl_missile missile;
    sl_autopilot pilot;
    size_t legs_left, bounces_left;
    sl_contact wall; /* that the last leg ended at; or zeroed */
} guided_flight;

/* The autopilot calls this to test each leg. */
static bool stops(void *state, const sl_leg *given, sl_leg_end *end)
{
    guided_flight *flight = state;
    sl_flier *flier = flight->flier;
    sl_leg leg = *given;
    leg.may_start_inside = flier->time == 0 && flight->body.shape.radius == 0;
    sl_impact impact;
    sl_vec stop = leg.to;
    bool meets_wall =
        sl_advance_body(flier->salvo->context, &flight->walls, &flight->body, &leg, &stop, &impact);
    double time = leg.start_time + leg.duration * (meets_wall ? impact.fraction : 1);
    if (!sl_vec_equal(leg.from, leg.to)) {
        flier->velocity = sl_scale(sl_unit(sl_sub(leg.to, leg.from)), flight->missile.speed);
    }
    bool arrives = sl_fly_leg(flier, stop, sl_min(time, flier->end_time), meets_wall);
    if (arrives && meets_wall) {
        flight->wall = impact.contact;
        flight->wall.wall = impact.earliest_wall ? impact.earliest_wall : impact.contact.wall;
    }
    if (arrives && !meets_wall) {
        *end = (sl_leg_end){leg.to, 1};
    } else {
        double flown = flier->time - leg.start_time;
        *end = (sl_leg_end){flier->position, flown < leg.duration ? flown / leg.duration : 1};
    }
    flight->legs_left -= flight->legs_left > 0;
    return !arrives || meets_wall || flight->legs_left == 0;
}

static void chase(guided_flight *flight)
{
    sl_flier *flier = flight->flier;
    const sl_targets *targets = &flier->salvo->targets;
    sl_autopilot *pilot = &flight->pilot;
    sl_target_motion motion = sl_target_motion_at(targets, flier->lock, pilot->time);
    if (motion.until <= pilot->time) { /* the lock is a projectile that has ended */
        flier->lock = NULL;
        sl_fly_straight(pilot, INFINITY);
        return;
    }
    motion.position = sl_advance(motion.position, motion.velocity, -pilot->time);
    const sl_entity target = sl_target_entity(targets, flier->lock, motion);
    pilot->track = sl_track_of(pilot->context, &target);
    pilot->end_time = sl_min(pilot->end_time, motion.until);
    sl_fly_guided(pilot);
}

/* Returns whether the projectile has taken a lock. */
static bool seek(guided_flight *flight)
{
    sl_flier *flier = flight->flier;
    sl_targets *targets = &flier->salvo->targets;
    const sl_homing *homing = flier->settings->homing;
    if (homing->acquire == SL_ACQUIRE_NONE) {
        sl_fly_straight(&flight->pilot, INFINITY);
        return false;
    }
    if (!targets->straight && !sl_straighten_targets(targets)) {
        return false;
    }
    sl_scene scene = *flier->walls;
    scene.entities = targets->straight->entities;
    const sl_filter filter = *sl_flier_selector(flier)->filter;
    const sl_selector selector = sl_select(flight->pilot.context, scene.entities, &filter);
    const sl_seeker seeker = {.scene = &scene,
                              .selector = &selector,
                              .acquire = homing->acquire,
                              .range = homing->range,
                              .visible = homing->visible};
    size_t pierce_before = flier->state.pierce;
    const sl_entity *found = sl_seek(&flight->pilot, seeker);
    /* The selector is out of date if the projectile has pierced something while it looked. */
    if (found && flier->state.pierce == pierce_before) {
        flier->lock = sl_find_target(targets, (uint32_t)(found - scene.entities->entities));
    }
    return flier->lock != NULL;
}

/* Flies until something happens that the autopilot cannot allow for. */
static void fly_stage(guided_flight *flight)
{
    sl_flier *flier = flight->flier;
    const sl_homing *homing = flier->settings->homing;
    sl_autopilot *pilot = &flight->pilot;
    double heading = sl_angle(flier->velocity);
    sl_vec velocity = flier->velocity;
    flight->missile.speed = sl_length(velocity);
    flight->wall = (sl_contact){0};
    *pilot = (sl_autopilot){.context = flier->salvo->context,
                            .missile = &flight->missile,
                            .airspace = {.stops = stops, .state = flight},
                            .position = flier->position,
                            .heading = heading,
                            .time = flier->time,
                            .end_time = flier->end_time};
    double delay = homing->lock_delay - flier->state.age - flier->time;
    bool has_locked = false;
    if (delay > sl_tolerance(homing->lock_delay + flier->end_time)) {
        sl_fly_straight(pilot, delay);
    } else if (flier->lock) {
        chase(flight);
    } else {
        has_locked = seek(flight);
    }
    flier->time = pilot->is_stopped ? flier->time : pilot->time;
    flier->velocity = pilot->heading == heading
                          ? velocity
                          : sl_scale(sl_direction(pilot->heading), flight->missile.speed);
    if (has_locked) {
        sl_id id = flier->salvo->entities.entities[flier->lock->index].id;
        sl_record_event(flier, (sl_projectile_event){.kind = SL_EVENT_LOCK, .entity = id});
    } else if (flight->wall.wall) {
        flight->bounces_left--;
        sl_meet_wall(flier, &flight->wall, sl_rebound(flier, &flight->wall));
    }
}

static const sl_target *lock_named(const sl_flier *flier, sl_id id)
{
    bool is_barred = sl_id_equal(id, flier->settings->owner);
    for (size_t i = 0; i < flier->state.pierced.count; i++) {
        is_barred |= sl_id_equal(id, flier->state.pierced.items[i]);
    }
    uint32_t index = sl_id_table_find(&flier->salvo->entities.ids, id);
    return is_barred || index == flier->index ? NULL
                                              : sl_find_target(&flier->salvo->targets, index);
}

void sl_fly_homing(sl_flier *flier)
{
    sl_salvo *salvo = flier->salvo;
    const sl_homing *homing = flier->settings->homing;
    guided_flight flight = {
        .flier = flier,
        .walls = {.scene = flier->walls, .channel = sl_projectile_channel(flier->settings)},
        .body = {.shape = sl_circle((sl_vec){0, 0}, flier->radius)},
        .missile = {.turn_rate = homing->turn_rate,
                    .hit_radius = homing->hit_radius + flier->radius,
                    .guidance = homing->guidance},
        .legs_left = LEGS_PER_BOUNCE * salvo->max_bounces,
        .bounces_left = salvo->max_bounces,
    };
    /* A point that cannot bounce ends at a wall that it starts in, as sl_home has it. */
    if (flier->radius > 0 || flier->state.bounces > 0) {
        sl_depenetration freed = sl_depenetrate(salvo->context, &flight.walls, &flight.body,
                                                flier->position, flier->velocity, SL_DEFAULT_PUSH);
        sl_start_from(flier, freed.position);
    }
    flier->lock = lock_named(flier, flier->state.target);
    while (flier->time < flier->end_time && !flier->has_ended && flight.legs_left > 0 &&
           flight.bounces_left > 0 && sl_spend(salvo->context, 16)) {
        flight.legs_left--;
        fly_stage(&flight);
    }
    if (flier->time < flier->end_time && !flier->has_ended) {
        sl_fly_leg(flier, flier->position, flier->end_time, false);
    }
    flier->state.target =
        flier->lock ? salvo->entities.entities[flier->lock->index].id : (sl_id){0};
}
