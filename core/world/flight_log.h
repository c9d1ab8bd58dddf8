/*
 * What a frame of history keeps of the projectiles that did not simply go straight from the
 * previous frame to this one: those that were fired, turned or ended between the two.
 */
#ifndef SL_WORLD_FLIGHT_LOG_H
#define SL_WORLD_FLIGHT_LOG_H

#include "world/trajectory.h"

typedef struct sl_logged_flight {
    uint64_t serial;
    const sl_entity_config *config;
    sl_trajectory trajectory;
} sl_logged_flight;

typedef struct sl_flight_log {
    sl_logged_flight *items; /* by serial number */
    size_t count;
} sl_flight_log;

/* Logs the update's flights in the arena. The new world's store keeps their configs alive. */
bool sl_log_flights(const sl_update *update, sl_arena *arena, sl_flight_log *log);

/* NULL if the entity with this serial number has no entry. */
const sl_logged_flight *sl_find_logged_flight(const sl_flight_log *log, uint64_t serial);

/* The projectile at a phase of a tick that took `seconds`. False if it had ended by then. */
bool sl_replay_flight(const sl_logged_flight *flight, double phase, double seconds,
                      sl_entity *entity);

#endif
