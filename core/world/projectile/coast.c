/* Moves the projectiles that stay in their clearways and pass no target. */
#include "world/projectile/coast.h"

#include "base/prefetch.h"

/* A clearway lasts this many ticks, or up to twice as many, so that few run out together. */
enum { CLEARWAY_TICKS = 32 };

/* Two moves whose directions differ by less than this, in radians, are taken as one course. */
#define SAME_COURSE 0x1p-20

/* How far ahead to prefetch. An entry says where its entity is, so it is fetched sooner. */
enum { ENTITIES_AHEAD = 6, ENTRIES_AHEAD = 14 };

/* A long clearway is wasted if the game steers the projectile, or the walls keep changing. */
static bool is_steady(const sl_update *update, const sl_clearway *clearway, sl_vec move)
{
    return update->world->overlay == update->before->overlay &&
           fabs(sl_cross(clearway->span, move)) <= SAME_COURSE * fabs(sl_dot(clearway->span, move));
}

bool sl_renew_clearway(const sl_salvo *salvo, sl_roster_entry *entry, sl_vec from, sl_vec to)
{
    bool looks_ahead = is_steady(salvo->update, &entry->clearway, sl_sub(to, from));
    const sl_clearway_query query = {
        .from = from,
        .to = to,
        .radius = entry->radius,
        .channel = (sl_channel)entry->channel,
        .ticks = looks_ahead ? CLEARWAY_TICKS + entry->index % CLEARWAY_TICKS : 1,
    };
    entry->clearway =
        sl_find_clearway(salvo->context, &salvo->update->world->overlay->scene, &query);
    return sl_clearway_holds(&entry->clearway, from, to);
}

static bool clears_targets(sl_salvo *salvo, sl_vec from, sl_vec to, double radius)
{
    radius += sl_safe_gap(sl_max(sl_magnitude(from), sl_magnitude(to)) + radius);
    if (sl_is_vacant(&salvo->targets.occupancy, sl_bounds_grow(sl_bounds_of(from, to), radius))) {
        return true;
    }
    salvo->near.count = 0;
    sl_entity_grid_around(salvo->context, &salvo->targets.grid, sl_lerp(from, to, 0.5),
                          radius + sl_distance(from, to) / 2, &salvo->near);
    return salvo->near.count == 0;
}

static bool coast(sl_salvo *salvo, sl_roster_entry *entry)
{
    const sl_update *update = salvo->update;
    sl_entity *entity = &update->world->entities[entry->index];
    sl_vec from = entity->position;
    sl_vec to = sl_advance(from, entity->velocity, salvo->targets.duration);
    if (entry->is_homing || sl_expires(salvo, entry) ||
        (salvo->keeps_trajectories && !sl_starts_in_place(update, entry->index)) ||
        !sl_clears_walls(salvo, entry, from, to) ||
        !clears_targets(salvo, from, to, entry->radius)) {
        return false;
    }
    if (salvo->keeps_trajectories) {
        update->trajectories[entry->index] = NULL;
    }
    entity->position = to;
    entry->state.age = sl_min(entry->state.age + salvo->targets.duration, SL_MAX_MAGNITUDE);
    sl_keep_state(salvo->context, salvo->arena, &entry->state);
    return true;
}

SL_PREFETCHER prefetch_ahead(const sl_world *world, sl_roster entries, size_t place)
{
    if (place + ENTRIES_AHEAD < entries.count) {
        const sl_entity *entity = &world->entities[entries.items[place + ENTITIES_AHEAD].index];
        __builtin_prefetch(&entity->position, 1);
        __builtin_prefetch(&entity->velocity.y);
        sl_prefetch_bytes(&entries.items[place + ENTRIES_AHEAD], sizeof *entries.items);
    }
}

sl_indices sl_coast(sl_salvo *salvo, sl_roster entries)
{
    const sl_world *world = salvo->update->world;
    sl_indices others = {0};
    sl_spend(salvo->context, 32 * (uint64_t)entries.count);
    for (uint32_t i = 0; i < entries.count && !sl_failed(salvo->context); i++) {
        prefetch_ahead(world, entries, i);
        if (!coast(salvo, &entries.items[i])) {
            __builtin_prefetch(&world->table->rows[entries.items[i].index].projectile);
            SL_PUSH(salvo->context, &others, i);
        }
    }
    return others;
}
