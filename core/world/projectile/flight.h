/*
 * One projectile's flight through one tick. ballistic.c and homing.c decide which straight legs it
 * flies among the walls. The routines here test each leg against the targets, and record events.
 * Times are seconds from the start of the tick.
 */
#ifndef SL_WORLD_PROJECTILE_FLIGHT_H
#define SL_WORLD_PROJECTILE_FLIGHT_H

#include "motion/trace.h"
#include "world/projectile/roster.h"
#include "world/projectile/targets.h"

/* A target that a leg meets. */
typedef struct sl_target_hit {
    const sl_target *target;
    double fraction; /* of the leg */
    sl_vec normal;
} sl_target_hit;

/* What the flights of one task share. The lists are in scratch memory. */
typedef struct sl_salvo {
    sl_context *context;
    sl_arena *arena; /* for what outlives the task */
    const sl_update *update;
    sl_entity_set entities; /* for selectors */
    sl_targets targets;
    size_t max_bounces;      /* for each projectile in this tick */
    bool keeps_trajectories; /* for sensors or history */
    bool is_rehearsal;       /* projectiles pass through each other, and have no blast */
    SL_LIST(sl_projectile_event) events;
    /* Each flight reuses these. */
    SL_LIST(sl_timed_point) bends;
    SL_LIST(sl_target_hit) hits;
    sl_discs near;
} sl_salvo;

typedef struct sl_flier {
    sl_salvo *salvo;
    uint32_t index;
    const sl_projectile *settings;
    sl_projectile_state state;
    const sl_scene *walls; /* without those that it ignores */
    double radius;
    sl_vec position, velocity;
    double time;
    double end_time; /* of the tick, or of its life if that is sooner */
    bool has_ended;
    bool is_at_wall;       /* its last leg ended at one */
    const sl_target *lock; /* or NULL */
    /* Most flights come near nothing, so sl_flier_selector makes these when they are needed. */
    bool has_selector;
    sl_filter filter;
    sl_selector selector;
} sl_flier;

/* An age is a sum of many ticks, so it can fall short of the lifetime by their rounding. */
static inline bool sl_expires(const sl_salvo *salvo, const sl_roster_entry *entry)
{
    double duration = salvo->targets.duration;
    double rounding = sl_tolerance(fabs(salvo->update->world->time) + entry->state.age + duration);
    return entry->lifetime - entry->state.age <= duration + rounding;
}

/* Flies the projectile for the whole tick, and changes nothing in the world. */
void sl_fly(sl_salvo *salvo, const sl_roster_entry *entry, sl_flier *flier);

/* The path of the salvo's latest flight. Its bends are in the salvo's arena. */
sl_trajectory sl_trajectory_flown(const sl_flier *flier);

/* Passes what the projectile may hit: never its owner, itself, or what it has pierced. */
const sl_selector *sl_flier_selector(sl_flier *flier);

/* Moves the projectile in no time, before its first leg, as when a wall pushes it out. */
void sl_start_from(sl_flier *flier, sl_vec position);

/*
 * Flies straight to a point that no wall is in the way of, hitting the targets on the way. Returns
 * false if the flight ended, or pierced its lock, before it got there.
 */
bool sl_fly_leg(sl_flier *flier, sl_vec to, double time, bool ends_at_wall);

/* Bounces off the wall with this new velocity, or ends at the wall if no bounce is left. */
void sl_meet_wall(sl_flier *flier, const sl_contact *contact, sl_vec rebound);

/* The velocity with which the projectile would bounce off the wall. */
sl_vec sl_rebound(const sl_flier *flier, const sl_contact *contact);

/*
 * Records an event at the projectile's position and time. The caller gives only the kind and what
 * was met.
 */
void sl_record_event(sl_flier *flier, sl_projectile_event event);

/* Each of these flies until `end_time`, the flight's end, or the tick's limit on bounces. */
void sl_fly_ballistic(sl_flier *flier);
void sl_fly_homing(sl_flier *flier);

#endif
