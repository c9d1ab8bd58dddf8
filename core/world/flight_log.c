/* Copies the trajectories of a tick's projectiles into history, and reads them back. */
#include "world/flight_log.h"

#include <stdlib.h>

static int compare_serials(const void *a, const void *b)
{
    return SL_COMPARE(((const sl_logged_flight *)a)->serial, ((const sl_logged_flight *)b)->serial);
}

/*
 * A projectile that took over the id of a removed entity is left out, since a rewound scene still
 * has that entity.
 */
static bool needs_entry(const sl_update *update, uint32_t index)
{
    return update->trajectories[index] && sl_row_of(update->world, index)->projectile &&
           (update->transitions[index] != SL_ADDED || sl_old_index(update, index) == SL_NOWHERE);
}

bool sl_log_flights(const sl_update *update, sl_arena *arena, sl_flight_log *log)
{
    sl_context *context = update->context;
    const sl_world *world = update->world;
    if (!update->trajectories || world->time == update->before->time) {
        return true;
    }
    uint32_t entity_count = sl_count_with_departed(world);
    size_t count = 0;
    for (uint32_t i = 0; i < entity_count; i++) {
        count += needs_entry(update, i);
    }
    if (count == 0) {
        return true;
    }
    log->items = sl_allocate(context, arena, count, sizeof *log->items);
    for (uint32_t i = 0; log->items && i < entity_count && !sl_failed(context); i++) {
        if (needs_entry(update, i)) {
            const sl_entity_row *row = sl_row_of(world, i);
            sl_trajectory path = *update->trajectories[i];
            path.bends =
                sl_duplicate(context, arena, path.bends, path.bend_count, sizeof *path.bends);
            log->items[log->count++] = (sl_logged_flight){row->serial, row->config, path};
        }
    }
    sl_sort(log->items, log->count, sizeof *log->items, compare_serials);
    return sl_spend(context, 16 * count);
}

const sl_logged_flight *sl_find_logged_flight(const sl_flight_log *log, uint64_t serial)
{
    const sl_logged_flight key = {.serial = serial};
    return log->count > 0 ? bsearch(&key, log->items, log->count, sizeof key, compare_serials)
                          : NULL;
}

bool sl_replay_flight(const sl_logged_flight *flight, double phase, double seconds,
                      sl_entity *entity)
{
    sl_stretch stretch = sl_stretch_at(&flight->trajectory, phase);
    *entity = flight->config->member.entity;
    entity->position = sl_position_on(stretch, phase);
    entity->velocity = sl_velocity_on(stretch, seconds);
    return phase <= flight->trajectory.end.phase;
}
