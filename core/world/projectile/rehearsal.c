/* Rehearses the projectiles that others can hit, and finds the targets that none can reach. */
#include "world/projectile/rehearsal.h"

#include "world/projectile/coast.h"

/* From this many entities per projectile, it pays to index only those within reach. */
enum { LEAST_ENTITIES_EACH = 8 };

/* A projectile that bounces this often in one tick may be trapped, and is costly to fly twice. */
enum { MAX_REHEARSED_BOUNCES = 12 };

/*
 * A projectile that others can hit is flown once beforehand to find its trajectory. So it makes no
 * difference which of two projectiles comes first in the world.
 */
static bool rehearse(sl_salvo *salvo)
{
    sl_targets *targets = &salvo->targets;
    for (size_t i = 0; i < targets->list.count && !sl_failed(salvo->context); i++) {
        sl_target *target = &targets->list.items[i];
        if (target->is_projectile) {
            sl_flier flier;
            sl_fly(salvo, sl_roster_find(&salvo->update->world->roster, target->index), &flier);
            target->trajectory = sl_trajectory_flown(&flier);
        }
    }
    targets->straight = NULL;
    return !sl_failed(salvo->context) && sl_index_targets(targets);
}

/* Bounds what a projectile without homing can hit or blast. Targets can only shorten its flight. */
static sl_bounds bounds_reached(sl_salvo *salvo, sl_roster_entry *entry)
{
    const sl_world *world = salvo->update->world;
    const sl_entity *entity = &world->entities[entry->index];
    sl_vec to = sl_advance(entity->position, entity->velocity, salvo->targets.duration);
    sl_bounds bounds = sl_bounds_of(entity->position, to);
    if (!sl_clears_walls(salvo, entry, entity->position, to)) {
        sl_flier flier;
        sl_fly(salvo, entry, &flier);
        const sl_trajectory path = sl_trajectory_flown(&flier);
        bounds = sl_trajectory_bounds(&path);
    }
    double reach = sl_max(entry->radius, world->table->rows[entry->index].projectile->blast);
    return sl_bounds_grow(bounds, reach + sl_safe_gap(sl_bounds_magnitude(bounds) + reach));
}

/*
 * Rehearses every flight before there are any targets, and marks the space that they reach. Returns
 * false if that stays unknown.
 */
static bool find_space_reached(sl_salvo salvo, sl_occupancy *reached)
{
    const sl_roster *roster = &salvo.update->world->roster;
    sl_bounds *boxes = SL_SCRATCH(salvo.context, sl_bounds, roster->count);
    salvo.max_bounces = MAX_REHEARSED_BOUNCES;
    for (size_t i = 0; i < roster->count && sl_spend(salvo.context, 8); i++) {
        salvo.events.count = 0;
        boxes[i] = bounds_reached(&salvo, &roster->items[i]);
        if (salvo.events.count >= MAX_REHEARSED_BOUNCES) {
            return false;
        }
    }
    return !sl_failed(salvo.context) &&
           sl_occupancy_build(salvo.context, reached, boxes, roster->count);
}

/* A rocket may seek a target anywhere, so it needs them all. */
static bool is_reach_worth_finding(const sl_world *world)
{
    bool is_worth = world->roster.count <= world->table->count / LEAST_ENTITIES_EACH;
    for (size_t i = 0; is_worth && i < world->roster.count; i++) {
        is_worth = !world->roster.items[i].is_homing;
    }
    return is_worth;
}

bool sl_prepare_targets(sl_salvo *salvo)
{
    sl_salvo own = *salvo; /* so that the salvo's lists stay empty, for each task to copy */
    own.is_rehearsal = true;
    sl_occupancy reached;
    bool is_known =
        is_reach_worth_finding(salvo->update->world) && find_space_reached(own, &reached);
    bool is_prepared = sl_list_targets(&own.targets, is_known ? &reached : NULL) &&
                       sl_index_targets(&own.targets) &&
                       (own.targets.projectile_count == 0 || rehearse(&own));
    salvo->targets = own.targets;
    return is_prepared;
}
