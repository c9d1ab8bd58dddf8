/* Flies each of the new world's projectiles, and sorts their events. */
#include "world/projectile/projectiles.h"

#include "base/prefetch.h"
#include "geometry/check.h"
#include "world/departures.h"
#include "world/projectile/coast.h"
#include "world/projectile/rehearsal.h"
#include "world/tasks.h"

/*
 * A tick's projectiles share this many bounces, within a least and a greatest share for each. One
 * that uses up its share waits for the next tick, so a trapped projectile cannot stall its world.
 */
enum { BOUNCES_PER_TICK = 1 << 17, LEAST_BOUNCES = 16, GREATEST_BOUNCES = 1024 };

enum { PROJECTILES_PER_TASK = 512 };

/* The results of one task's flights. */
typedef struct outcome {
    sl_arena arena; /* holds the lists, which the world should not keep */
    sl_projectile_events events;
    sl_indices ended;
} outcome;

typedef struct flight_job {
    const sl_salvo *salvo; /* each task flies with a copy */
    size_t task_size, task_count;
    outcome *outcomes;
} flight_job;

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
        sl_fail(context, SL_INVALID,
                "a projectile is a point or a disc; give a radius in place of its shape");
        return sl_blame_field(context, "shape");
    }
    return sl_check_channel(context, settings->channel) &&
           sl_check_amount(context, "restitution", settings->restitution) &&
           sl_check_between(context, "friction", settings->friction, 0, 1) &&
           sl_check_limit(context, "lifetime", settings->lifetime) &&
           sl_check_amount(context, "blast", settings->blast) &&
           sl_check_amount(context, "age", member->projectile_state.age) &&
           (!settings->homing || check_homing(context, settings->homing));
}

/* Records the flight's trajectory, unless that is the straight line that sl_trajectory_of gives. */
static void record_trajectory(const sl_flier *flier)
{
    const sl_salvo *salvo = flier->salvo;
    bool is_straight = salvo->bends.count == 0 && !flier->has_ended &&
                       sl_starts_in_place(salvo->update, flier->index);
    sl_trajectory *trajectory =
        is_straight ? NULL : sl_allocate(salvo->context, salvo->arena, 1, sizeof *trajectory);
    if (trajectory) {
        *trajectory = sl_trajectory_flown(flier);
    }
    salvo->update->trajectories[flier->index] = trajectory;
}

/* Returns whether the projectile is still in flight. */
static bool fly_and_store(sl_salvo *salvo, sl_roster_entry *entry)
{
    sl_flier flier;
    sl_fly(salvo, entry, &flier);
    if (salvo->keeps_trajectories) {
        record_trajectory(&flier);
    }
    sl_entity *entity = &salvo->update->world->entities[entry->index];
    if (!sl_vec_equal(entity->velocity, flier.velocity)) {
        /* Otherwise the next tick would take this turn for steering, and look less far ahead. */
        entry->clearway = (sl_clearway){0};
    }
    entity->position = flier.position;
    entity->velocity = flier.velocity;
    entry->state = flier.has_ended ? (sl_projectile_state){0} : flier.state;
    sl_keep_state(salvo->context, salvo->arena, &entry->state);
    return !flier.has_ended;
}

static void fly_some(void *subject, size_t task, sl_context *context, sl_arena *arena)
{
    const flight_job *job = subject;
    sl_salvo salvo = *job->salvo;
    salvo.context = context;
    salvo.arena = arena;
    const sl_world *world = salvo.update->world;
    size_t first = task * job->task_size;
    size_t left = world->roster.count - first;
    sl_roster entries = {&world->roster.items[first],
                         left < job->task_size ? left : job->task_size};

    sl_indices others = sl_coast(&salvo, entries);
    for (size_t i = 0; i < others.count; i++) {
        const sl_entity_row *row = &world->table->rows[entries.items[others.items[i]].index];
        sl_prefetch_bytes(row->projectile, sizeof *row->projectile);
    }
    sl_indices ended = {0};
    for (size_t i = 0; i < others.count && !sl_failed(context); i++) {
        sl_roster_entry *entry = &entries.items[others.items[i]];
        if (!fly_and_store(&salvo, entry)) {
            SL_PUSH(context, &ended, entry->index);
        }
    }
    outcome *own = &job->outcomes[task];
    own->arena.meter = arena->meter;
    const sl_projectile_event *events =
        sl_duplicate(context, &own->arena, salvo.events.items, salvo.events.count, sizeof *events);
    own->events = (sl_projectile_events){events, salvo.events.count};
    own->ended = ended;
    own->ended.items =
        sl_duplicate(context, &own->arena, ended.items, ended.count, sizeof(uint32_t));
}

/*
 * A flight writes to its own entity, so flights that read other projectiles' entities cannot run
 * side by side. A rocket that looks for a lock reads them all.
 */
static bool are_independent(const sl_salvo *salvo)
{
    const sl_world *world = salvo->update->world;
    return salvo->targets.projectile_count == 0 && world->table->totals.seeking_projectiles == 0;
}

static sl_indices list_ended(sl_context *context, const flight_job *job)
{
    sl_indices ended = {0};
    for (size_t task = 0; task < job->task_count; task++) {
        for (size_t i = 0; i < job->outcomes[task].ended.count; i++) {
            SL_PUSH(context, &ended, job->outcomes[task].ended.items[i]);
        }
    }
    return ended;
}

typedef struct event_key {
    double time;
    size_t place; /* in the unsorted list, which makes the sort stable */
    const sl_projectile_event *event;
} event_key;

static int compare_event_keys(const void *a, const void *b)
{
    const event_key *first = a;
    const event_key *second = b;
    int order = SL_COMPARE(first->time, second->time);
    return order ? order : SL_COMPARE(first->place, second->place);
}

static sl_projectile_events sort_events(sl_context *context, const flight_job *job)
{
    SL_LIST(event_key) keys = {0};
    for (size_t task = 0; task < job->task_count; task++) {
        sl_projectile_events some = job->outcomes[task].events;
        for (size_t i = 0; i < some.count; i++) {
            const event_key key = {some.items[i].time, keys.count, &some.items[i]};
            SL_PUSH(context, &keys, key);
        }
    }
    sl_projectile_event *events = SL_RESULT(context, sl_projectile_event, keys.count);
    if (!events || !sl_spend(context, 16 * keys.count)) {
        return (sl_projectile_events){0};
    }
    sl_sort(keys.items, keys.count, sizeof *keys.items, compare_event_keys);
    for (size_t i = 0; i < keys.count; i++) {
        events[i] = *keys.items[i].event;
    }
    return (sl_projectile_events){events, keys.count};
}

/* Returns the indices of the projectiles that ended. */
static sl_indices fly_all(const sl_salvo *salvo, sl_projectile_events *events)
{
    sl_context *context = salvo->context;
    sl_world *world = salvo->update->world;
    flight_job job = {.salvo = salvo};
    job.task_size = are_independent(salvo) ? PROJECTILES_PER_TASK : world->roster.count;
    job.task_count = (world->roster.count + job.task_size - 1) / job.task_size;
    job.outcomes = sl_allocate_zeroed(context, &context->scratch, job.task_count, sizeof(outcome));
    sl_indices ended = {0};
    if (job.outcomes && sl_run_tasks(salvo->update, &world->storage->flight_arenas, job.task_count,
                                     fly_some, &job)) {
        *events = sort_events(context, &job);
        ended = list_ended(context, &job);
    }
    for (size_t task = 0; job.outcomes && task < job.task_count; task++) {
        sl_arena_clear(&job.outcomes[task].arena, 0);
    }
    return ended;
}

static size_t bounces_for_each(size_t projectile_count)
{
    size_t share = BOUNCES_PER_TICK / projectile_count;
    share = share < GREATEST_BOUNCES ? share : GREATEST_BOUNCES;
    return share > LEAST_BOUNCES ? share : LEAST_BOUNCES;
}

static bool keep_states(sl_context *context, const sl_world *world)
{
    for (size_t i = 0; i < world->roster.count; i++) {
        sl_keep_state(context, &world->storage->shared.arena, &world->roster.items[i].state);
    }
    return !sl_failed(context);
}

bool sl_fly_projectiles(sl_update *update, sl_tick_report *report)
{
    const sl_world *world = update->world;
    const sl_entity_table *table = world->table;
    report->has_projectiles = table->totals.projectiles > 0;
    if (!report->has_projectiles || !sl_roster_carry(update)) {
        return !sl_failed(update->context);
    }
    if (world->time == update->before->time) {
        return keep_states(update->context, world);
    }
    sl_salvo salvo = {
        .context = update->context,
        .arena = &update->context->scratch,
        .update = update,
        .entities = sl_unindexed_entities(world),
        .targets = {.update = update, .duration = world->time - update->before->time},
        .max_bounces = bounces_for_each(table->totals.projectiles),
        .keeps_trajectories =
            table->totals.senses[SL_SENSOR] > 0 || update->before->history.seconds > 0,
    };
    if ((salvo.keeps_trajectories && !sl_allocate_trajectories(update)) ||
        !sl_prepare_targets(&salvo)) {
        return false;
    }
    sl_indices ended = fly_all(&salvo, &report->projectiles);
    return !sl_failed(update->context) && sl_remove_departed(update, ended, report);
}
