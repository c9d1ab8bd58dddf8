/* Carries the projectiles' states into the new world, flies each, and sorts their events. */
#include "world/projectile/projectiles.h"

#include "base/prefetch.h"
#include "geometry/check.h"
#include "geometry/tolerance.h"
#include "scene/wall_filter.h"
#include "world/departures.h"
#include "world/entity_fields.h"
#include "world/projectile/flight.h"

/*
 * A tick's projectiles share this many bounces, within a least and a greatest share for each. One
 * that uses up its share waits for the next tick, so a trapped projectile cannot stall its world.
 */
enum { BOUNCES_PER_TICK = 1 << 17, LEAST_BOUNCES = 16, GREATEST_BOUNCES = 1024 };

enum { PREFETCH_DISTANCE = 6 };

static bool check_homing(sl_context *context, const sl_homing *homing)
{
    return sl_check_limit(context, "turn_rate", homing->turn_rate) &&
           sl_check_amount(context, "lock_delay", homing->lock_delay) &&
           sl_check_amount(context, "hit_radius", homing->hit_radius) &&
           sl_check_between(context, "guidance", homing->guidance, SL_PURSUIT, SL_PROPORTIONAL) &&
           sl_check_between(context, "acquire", homing->acquire, SL_ACQUIRE_NEAREST,
                            SL_ACQUIRE_NONE) &&
           sl_check_limit(context, "range", homing->range);
}

bool sl_check_projectile(sl_context *context, const sl_member *member)
{
    const sl_projectile *settings = member->projectile;
    if (!sl_shape_is_disc(&member->entity.shape)) {
        return sl_fail(context, SL_INVALID,
                       "a projectile is a point or a disc; give a radius in place of its shape");
    }
    return sl_check_channel(context, settings->channel) &&
           sl_check_amount(context, "restitution", settings->restitution) &&
           sl_check_between(context, "friction", settings->friction, 0, 1) &&
           sl_check_limit(context, "lifetime", settings->lifetime) &&
           sl_check_amount(context, "blast", settings->blast) &&
           sl_check_amount(context, "age", member->projectile_state.age) &&
           (!settings->homing || check_homing(context, settings->homing));
}

static bool allocate_states(sl_context *context, sl_world *world)
{
    world->projectile_states = sl_allocate(context, &world->storage->shared.arena,
                                           world->table->count, sizeof(sl_projectile_state));
    return world->projectile_states != NULL;
}

bool sl_set_up_projectiles(sl_context *context, sl_world *world)
{
    const sl_entity_table *table = world->table;
    if (table->totals.projectiles > 0 && allocate_states(context, world)) {
        for (uint32_t i = 0; i < table->count; i++) {
            world->projectile_states[i] = table->rows[i].config->member.projectile_state;
        }
    }
    return !sl_failed(context);
}

/* The states borrow their ids from the old world and the tick, until keep_state copies those. */
static bool carry_states(const sl_update *update)
{
    sl_world *world = update->world;
    const sl_projectile_state *old = update->before->projectile_states;
    if (!allocate_states(update->context, world)) {
        return false;
    }
    for (uint32_t i = 0; old && i < world->table->count; i++) {
        if (world->table->rows[i].projectile && update->transitions[i] != SL_ADDED) {
            world->projectile_states[i] = old[sl_old_index(update, i)];
        }
    }
    for (size_t i = 0; i < update->tick->upsert_count; i++) {
        const sl_member_change *change = &update->tick->upsert[i];
        if (change->fields & SL_SET_PROJECTILE) {
            uint32_t index = sl_id_table_find(&world->table->ids, change->member.entity.id);
            world->projectile_states[index] = change->member.projectile_state;
        }
    }
    return true;
}

static void keep_state(const sl_update *update, uint32_t index)
{
    sl_arena *arena = &update->world->storage->shared.arena;
    sl_projectile_state *state = &update->world->projectile_states[index];
    if (state->target.kind == SL_ID_TEXT) {
        sl_id_keep(update->context, arena, &state->target);
    }
    if (state->pierced.count > 0 && sl_spend(update->context, state->pierced.count)) {
        sl_copy_id_list(update->context, arena, &state->pierced);
    }
}

/* An age is a sum of many ticks, so it can fall short of the lifetime by their rounding. */
static bool expires(const sl_salvo *salvo, const sl_projectile *settings, double age)
{
    double duration = salvo->targets.duration;
    double rounding = sl_tolerance(fabs(salvo->update->world->time) + age + duration);
    return settings->lifetime - age <= duration + rounding;
}

/* Flies the projectile for the whole tick, and changes nothing in the world. */
static void fly(sl_salvo *salvo, uint32_t index, sl_flier *flier)
{
    const sl_world *world = salvo->update->world;
    const sl_entity *entity = &world->entities[index];
    const sl_projectile *settings = world->table->rows[index].projectile;
    double duration = salvo->targets.duration;
    double life_left = settings->lifetime - world->projectile_states[index].age;
    *flier = (sl_flier){
        .salvo = salvo,
        .index = index,
        .settings = settings,
        .state = world->projectile_states[index],
        .walls = sl_without_walls(salvo->context, &world->overlay->scene, settings->exclude_walls),
        .radius = entity->shape.radius,
        .position = entity->position,
        .velocity = entity->velocity,
        .end_time = sl_clamp(life_left, 0, duration),
    };
    salvo->bends.count = 0;
    if (flier->end_time > 0 && sl_spend(salvo->context, 16)) {
        (settings->homing ? sl_fly_homing : sl_fly_ballistic)(flier);
    }
    flier->state.age = sl_min(flier->state.age + flier->time, SL_MAX_MAGNITUDE);
    if (!flier->has_ended && expires(salvo, settings, world->projectile_states[index].age)) {
        sl_record_event(flier, (sl_projectile_event){.kind = SL_EVENT_EXPIRED, .ended = true});
    }
}

static sl_trajectory trajectory_flown(const sl_flier *flier)
{
    const sl_salvo *salvo = flier->salvo;
    const sl_timed_point *bends =
        sl_duplicate(salvo->context, &salvo->context->scratch, salvo->bends.items,
                     salvo->bends.count, sizeof *bends);
    return (sl_trajectory){
        .start = salvo->entities.entities[flier->index].position,
        .bends = bends,
        .bend_count = bends ? salvo->bends.count : 0,
        .end = {flier->has_ended ? flier->time / salvo->targets.duration : 1, flier->position},
    };
}

/*
 * A projectile that others can hit is flown once beforehand to find its trajectory. So it makes no
 * difference which of two projectiles comes first in the world.
 */
static bool rehearse(sl_salvo *salvo)
{
    sl_targets *targets = &salvo->targets;
    salvo->is_rehearsal = true;
    for (size_t i = 0; i < targets->list.count && !sl_failed(salvo->context); i++) {
        sl_target *target = &targets->list.items[i];
        if (target->is_projectile) {
            sl_flier flier;
            fly(salvo, target->index, &flier);
            target->trajectory = trajectory_flown(&flier);
        }
    }
    salvo->is_rehearsal = false;
    salvo->events.count = 0;
    targets->straight = NULL;
    return !sl_failed(salvo->context) && sl_index_targets(targets);
}

/* Whether the projectile starts from where the last tick left it. */
static bool starts_in_place(const sl_update *update, uint32_t index)
{
    return update->transitions[index] == SL_MOVED &&
           sl_vec_equal(update->before->entities[sl_old_index(update, index)].position,
                        update->world->entities[index].position);
}

/* Records the flight's trajectory, unless that is the straight line that sl_trajectory_of gives. */
static void record_trajectory(const sl_update *update, const sl_flier *flier)
{
    uint32_t index = flier->index;
    bool is_straight =
        flier->salvo->bends.count == 0 && !flier->has_ended && starts_in_place(update, index);
    sl_trajectory *trajectory = is_straight ? NULL : SL_SCRATCH(update->context, sl_trajectory, 1);
    if (trajectory) {
        *trajectory = trajectory_flown(flier);
    }
    update->trajectories[index] = trajectory;
}

/*
 * In most ticks a projectile comes near nothing. This moves such a one to just where its full
 * flight would, and returns false for any other.
 */
static bool coast(sl_salvo *salvo, uint32_t index)
{
    const sl_update *update = salvo->update;
    const sl_projectile *settings = update->world->table->rows[index].projectile;
    sl_entity *entity = &update->world->entities[index];
    sl_projectile_state *state = &update->world->projectile_states[index];
    sl_vec to = sl_advance(entity->position, entity->velocity, salvo->targets.duration);
    if (!sl_spend(salvo->context, 24) || settings->homing || expires(salvo, settings, state->age) ||
        (update->trajectories && !starts_in_place(update, index)) ||
        !sl_is_way_clear(salvo, entity, to, sl_projectile_channel(settings))) {
        return false;
    }
    if (update->trajectories) {
        update->trajectories[index] = NULL;
    }
    entity->position = to;
    state->age = sl_min(state->age + salvo->targets.duration, SL_MAX_MAGNITUDE);
    return true;
}

/* Returns whether the projectile is still in flight. */
static bool fly_and_store(sl_salvo *salvo, uint32_t index)
{
    const sl_update *update = salvo->update;
    sl_flier flier;
    fly(salvo, index, &flier);
    if (update->trajectories) {
        record_trajectory(update, &flier);
    }
    update->world->entities[index].position = flier.position;
    update->world->entities[index].velocity = flier.velocity;
    update->world->projectile_states[index] = flier.state;
    return !flier.has_ended;
}

/* Each projectile's settings lie in an allocation of their own, so they are rarely in the cache. */
SL_PREFETCHER prefetch_projectile(const sl_world *world, uint32_t index)
{
    if (index < world->table->count && world->table->rows[index].projectile) {
        __builtin_prefetch(&world->table->rows[index].projectile->channel);
        __builtin_prefetch(&world->table->rows[index].projectile->homing);
        __builtin_prefetch(&world->projectile_states[index].age);
        __builtin_prefetch(&world->projectile_states[index].target);
        __builtin_prefetch(&world->entities[index].position);
        __builtin_prefetch(&world->entities[index].shape.radius);
    }
}

/* Returns the indices of the projectiles that ended. */
static sl_indices fly_all(sl_salvo *salvo)
{
    const sl_world *world = salvo->update->world;
    sl_indices ended = {0};
    for (uint32_t i = 0; i < world->table->count && !sl_failed(salvo->context); i++) {
        prefetch_projectile(world, i + PREFETCH_DISTANCE);
        if (!world->table->rows[i].projectile) {
            continue;
        }
        if (coast(salvo, i) || fly_and_store(salvo, i)) {
            keep_state(salvo->update, i);
        } else {
            SL_PUSH(salvo->context, &ended, i);
        }
    }
    return ended;
}

typedef struct event_key {
    double time;
    size_t place; /* in the unsorted list, which makes the sort stable */
} event_key;

static int compare_event_keys(const void *a, const void *b)
{
    const event_key *first = a;
    const event_key *second = b;
    int order = SL_COMPARE(first->time, second->time);
    return order ? order : SL_COMPARE(first->place, second->place);
}

static sl_projectile_events sort_events(const sl_salvo *salvo)
{
    size_t count = salvo->events.count;
    event_key *keys = SL_SCRATCH(salvo->context, event_key, count);
    sl_projectile_event *events = SL_RESULT(salvo->context, sl_projectile_event, count);
    if (!keys || !events || !sl_spend(salvo->context, 16 * count)) {
        return (sl_projectile_events){0};
    }
    for (size_t i = 0; i < count; i++) {
        keys[i] = (event_key){salvo->events.items[i].time, i};
    }
    sl_sort(keys, count, sizeof *keys, compare_event_keys);
    for (size_t i = 0; i < count; i++) {
        events[i] = salvo->events.items[keys[i].place];
    }
    return (sl_projectile_events){events, count};
}

static size_t bounces_for_each(size_t projectile_count)
{
    size_t share = BOUNCES_PER_TICK / projectile_count;
    share = share < GREATEST_BOUNCES ? share : GREATEST_BOUNCES;
    return share > LEAST_BOUNCES ? share : LEAST_BOUNCES;
}

bool sl_fly_projectiles(sl_update *update, sl_tick_report *report)
{
    const sl_world *world = update->world;
    const sl_entity_table *table = world->table;
    report->has_projectiles = table->totals.projectiles > 0;
    if (!report->has_projectiles || !carry_states(update)) {
        return !sl_failed(update->context);
    }
    sl_salvo salvo = {
        .context = update->context,
        .update = update,
        .entities = sl_unindexed_entities(world),
        .targets = {.update = update, .duration = world->time - update->before->time},
        .max_bounces = bounces_for_each(table->totals.projectiles),
    };
    if (salvo.targets.duration == 0) {
        for (uint32_t i = 0; i < table->count; i++) {
            if (table->rows[i].projectile) {
                keep_state(update, i);
            }
        }
        return !sl_failed(update->context);
    }
    bool needs_trajectories =
        table->totals.senses[SL_SENSOR] > 0 || update->before->history.seconds > 0;
    if ((needs_trajectories && !sl_allocate_trajectories(update)) ||
        !sl_list_targets(&salvo.targets) || !sl_index_targets(&salvo.targets) ||
        (salvo.targets.projectile_count > 0 && !rehearse(&salvo))) {
        return false;
    }
    sl_indices ended = fly_all(&salvo);
    report->projectiles = sort_events(&salvo);
    return !sl_failed(update->context) && sl_remove_departed(update, ended, report);
}
