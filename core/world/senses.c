/* Computes each entity's watch, cull and sensor sets for a tick, in tasks for any thread. */
#include "base/prefetch.h"
#include "sight/shape_visibility.h"
#include "sight/visible_set.h"
#include "world/cull/cull.h"
#include "world/sensor.h"
#include "world/set_diff.h"
#include "world/tasks.h"

enum {
    MAX_OWNERS_PER_TASK = 128,
    MIN_PAIRS_PER_TASK = 2048, /* of a viewer and an entity; fewer do not repay waking a thread */
    ENOUGH_TASKS = 32,         /* to keep the threads evenly busy */
};

typedef struct owner {
    const sl_sense *sense;
    uint32_t index;
} owner;

typedef SL_LIST(owner) owner_list;

typedef struct sensing {
    const sl_update *update;
    sl_sense_kind kind;
    sl_sets *sets;
    owner_list owners;
    size_t owners_per_task;
    const sl_wall_graph *graph; /* for culling; or NULL */
    sl_entity_grid paths;       /* for sensors */
    sl_set *crossings;          /* likewise */
} sensing;

/* Holds one owner's set while it is worked out. */
typedef struct finding {
    sl_context *context;
    const sl_update *update;
    const sl_entity *owner;
    const sl_sense *sense;
    sl_selector selector;
    sl_indices found;
    SL_LIST(double) lost_times; /* for the lingering targets, which come last in `found` */
} finding;

/* A straggler is a target that was in the set, and that the normal search no longer finds. */
typedef struct straggler {
    uint32_t index;
    double lost_time;
} straggler;

typedef SL_LIST(straggler) stragglers;

static stragglers find_stragglers(finding *find, sl_set before)
{
    sl_context *context = find->context;
    const sl_update *update = find->update;
    stragglers missing = {0};
    sl_set sensed = {.items = find->found.items, .count = (uint32_t)find->found.count};
    if (!sl_spend(context, before.count) ||
        !sl_visit_set(context, sensed, update->world->table->count)) {
        return missing;
    }
    for (uint32_t i = 0; i < before.count; i++) {
        uint32_t index = sl_new_index(update, before.items[i]);
        if (index != SL_NOWHERE && update->transitions[index] != SL_ADDED &&
            !sl_was_visited(context, index) && sl_selects_index(context, &find->selector, index)) {
            double lost_time = before.lost_times ? before.lost_times[i] : INFINITY;
            SL_PUSH(context, &missing, (straggler){index, sl_min(lost_time, update->world->time)});
        }
    }
    return missing;
}

/* Moves the targets that are still seen at the longer range from `missing` to the set. */
static void hold_in_sight(finding *find, stragglers *missing)
{
    const sl_world *world = find->update->world;
    sl_entity watcher = *find->owner;
    watcher.range = find->sense->range;
    sl_observer observer = sl_make_observer(find->context, &world->scene, &watcher);
    size_t kept = 0;
    for (size_t i = 0; i < missing->count; i++) {
        straggler target = missing->items[i];
        if (sl_sees_entity(find->context, &observer, &world->entities[target.index])) {
            SL_PUSH(find->context, &find->found, target.index);
        } else {
            missing->items[kept++] = target;
        }
    }
    missing->count = kept;
}

static void hold_stragglers(finding *find, sl_sense_kind kind, uint32_t index)
{
    const sl_sense *sense = find->sense;
    bool sees_further = kind == SL_WATCH && sense->has_range && sense->range > find->owner->range;
    if ((!sees_further && sense->linger == 0) || find->update->transitions[index] == SL_ADDED) {
        return;
    }
    stragglers missing = find_stragglers(find, sl_old_set(find->update, kind, index));
    if (sees_further && missing.count > 0) {
        hold_in_sight(find, &missing);
    }
    for (size_t i = 0; i < missing.count; i++) {
        if (find->update->world->time - missing.items[i].lost_time < sense->linger) {
            SL_PUSH(find->context, &find->found, missing.items[i].index);
            SL_PUSH(find->context, &find->lost_times, missing.items[i].lost_time);
        }
    }
}

static sl_set keep_indices(sl_context *context, sl_arena *arena, sl_indices indices)
{
    const uint32_t *items =
        sl_duplicate(context, arena, indices.items, indices.count, sizeof *items);
    return (sl_set){.items = items, .count = items ? (uint32_t)indices.count : 0};
}

static sl_set keep_finding(const finding *find, sl_arena *arena)
{
    sl_set set = keep_indices(find->context, arena, find->found);
    if (find->lost_times.count == 0 || sl_failed(find->context)) {
        return set;
    }
    double *lost_times = sl_allocate(find->context, arena, set.count, sizeof *lost_times);
    size_t sensed = set.count - find->lost_times.count;
    for (size_t i = 0; lost_times && i < set.count; i++) {
        lost_times[i] = i < sensed ? INFINITY : find->lost_times.items[i - sensed];
    }
    set.lost_times = lost_times;
    return set;
}

static void sense_one(sl_context *context, sensing *job, owner one, sl_arena *arena)
{
    uint32_t index = one.index;
    const sl_update *update = job->update;
    const sl_scene *scene = &update->world->scene;
    finding find = {.context = context,
                    .update = update,
                    .owner = &update->world->entities[index],
                    .sense = one.sense};
    find.selector = sl_select(context, scene->entities, &find.sense->filter);
    if (job->kind == SL_WATCH) {
        sl_observer observer = sl_make_observer(context, scene, find.owner);
        sl_find_visible_set(context, &observer, &find.selector, &find.found);
    } else if (job->kind == SL_CULL) {
        find.found =
            sl_find_relevant(context, scene, job->graph, find.owner, find.sense, &find.selector);
    } else {
        find.found = sl_find_overlapping(context, scene, find.owner, &find.selector);
        sl_indices crossings =
            sl_find_crossings(context, update, &job->paths, index, &find.selector, find.found);
        job->crossings[index] = keep_indices(context, arena, crossings);
    }
    if (job->kind != SL_SENSOR) {
        hold_stragglers(&find, job->kind, index);
    }
    job->sets->of_entities[index] = keep_finding(&find, arena);
}

/* Owners are scattered in memory, so each is prefetched while the previous one is worked out. */
SL_PREFETCHER prefetch_owner(const sensing *job, owner one)
{
    const sl_entity *entity = &job->update->world->entities[one.index];
    sl_prefetch_bytes(entity, sizeof *entity);
    __builtin_prefetch(&entity->sensor);
    sl_prefetch_bytes(one.sense, sizeof *one.sense);
    __builtin_prefetch(&one.sense->linger);
    __builtin_prefetch(&job->sets->of_entities[one.index], 1);
}

static void sense_some(void *subject, size_t task, sl_context *context, sl_arena *arena)
{
    sensing *job = subject;
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    size_t first = task * job->owners_per_task;
    size_t left = job->owners.count - first;
    size_t end = first + (left < job->owners_per_task ? left : job->owners_per_task);
    for (size_t i = first; i < end && sl_spend(context, 16); i++) {
        prefetch_owner(job, job->owners.items[i + 1 < end ? i + 1 : i]);
        sense_one(context, job, job->owners.items[i], arena);
        sl_arena_rewind(&context->scratch, mark);
    }
}

/*
 * Culling takes a proof for each target, so a few viewers among many entities are worth sharing
 * out. The size depends only on the world, so a tick takes the same memory with any crew.
 */
static size_t choose_owners_per_task(const sensing *job)
{
    if (job->kind != SL_CULL) {
        return MAX_OWNERS_PER_TASK;
    }
    size_t worthwhile = MIN_PAIRS_PER_TASK / job->update->world->table->count;
    size_t even_share = job->owners.count / ENOUGH_TASKS;
    size_t size = worthwhile > even_share ? worthwhile : even_share;
    return size < MAX_OWNERS_PER_TASK ? size + 1 : MAX_OWNERS_PER_TASK;
}

static bool run_tasks(sensing *job)
{
    job->owners_per_task = choose_owners_per_task(job);
    size_t count = (job->owners.count + job->owners_per_task - 1) / job->owners_per_task;
    return sl_run_tasks(job->update, &job->sets->arenas, count, sense_some, job);
}

/* Lists the owners in spatial order, so that successive owners look at the same walls. */
static owner_list list_owners(sl_context *context, const sl_world *world, sl_sense_kind kind)
{
    owner_list owners = {0};
    sl_discs all = {0};
    sl_entity_grid_around(context, &world->entity_set.grid, (sl_vec){0, 0}, INFINITY, &all);
    if (SL_RESERVE(context, &owners, all.count)) {
        for (size_t i = 0; i < all.count; i++) {
            uint32_t index = all.items[i]->number;
            const sl_sense *sense = world->table->rows[index].senses[kind];
            owners.items[owners.count] = (owner){sense, index};
            owners.count += sense != NULL;
        }
    }
    return owners;
}

static const sl_wall_graph *obtain_wall_graph(const sl_update *update, size_t pair_count)
{
    const sl_world *world = update->world;
    const sl_wall_graph *known = update->before->storage->wall_graph;
    if (known && world->overlay == update->before->overlay) {
        return sl_shared_retain(known);
    }
    return sl_build_wall_graph(update->context, sl_meter_of(world->storage), &world->scene,
                               pair_count);
}

/* The flags of the layers that any of the owners asks for, or 0 if they may ask for anything. */
static uint32_t flags_of_wanted_layers(const sensing *job)
{
    const sl_layer_table *layers = job->update->world->entity_set.layers;
    uint32_t bits = 0;
    for (size_t i = 0; layers && i < job->owners.count; i++) {
        const sl_filter *filter = &job->owners.items[i].sense->filter;
        if (!filter->has_layers ||
            !sl_spend(job->update->context, (uint64_t)filter->layers.count * layers->count)) {
            return 0;
        }
        bits |= sl_layer_bits(layers, filter->layers);
    }
    return bits << SL_LAYER_SHIFT;
}

static bool prepare(sensing *job)
{
    sl_context *context = job->update->context;
    sl_world *world = job->update->world;
    sl_arena *arena = &world->storage->shared.arena;
    size_t count = world->table->count;
    job->owners = list_owners(context, world, job->kind);
    job->sets->of_entities = sl_allocate_zeroed(context, arena, count, sizeof(sl_set));
    if (job->kind == SL_CULL) {
        job->graph = obtain_wall_graph(job->update, job->owners.count * count);
        world->storage->wall_graph = job->graph;
    }
    if (sl_failed(context)) {
        return false;
    }
    if (job->kind != SL_SENSOR) {
        return true;
    }
    job->crossings = sl_allocate_zeroed(context, &context->scratch, count, sizeof(sl_set));
    return job->crossings && sl_index_paths(job->update, flags_of_wanted_layers(job), &job->paths);
}

/*
 * Returns the union of the sets of a team's members, without the members. `gathered` has room for
 * every entity.
 */
static sl_set unite(sl_context *context, sl_world *world, const sl_sets *sets, uint32_t team,
                    sl_indices gathered)
{
    const sl_entity_row *rows = world->table->rows;
    bool has_set = false;
    if (!sl_begin_visit(context, world->table->count)) {
        return (sl_set){0};
    }
    for (uint32_t member = world->table->teams[team].first_entity; member != SL_NOWHERE;
         member = rows[member].next_teammate) {
        sl_set set = sets->of_entities[member];
        if (!sl_spend(context, 1 + set.count) || !set.items) {
            continue;
        }
        has_set = true;
        for (uint32_t i = 0; i < set.count; i++) {
            if (sl_first_visit(context, set.items[i]) && rows[set.items[i]].team != team) {
                gathered.items[gathered.count++] = set.items[i];
            }
        }
    }
    return has_set ? keep_indices(context, &world->storage->shared.arena, gathered) : (sl_set){0};
}

static bool unite_teams(sl_context *context, sl_world *world, sl_sets *sets)
{
    const sl_entity_table *table = world->table;
    if (table->team_count == 0) {
        return true;
    }
    sl_indices gathered = {.items = SL_SCRATCH(context, uint32_t, table->count)};
    sets->of_teams =
        sl_allocate(context, &world->storage->shared.arena, table->team_count, sizeof(sl_set));
    for (uint32_t team = 0; gathered.items && sets->of_teams && team < table->team_count; team++) {
        sets->of_teams[team] = unite(context, world, sets, team, gathered);
    }
    return !sl_failed(context);
}

bool sl_update_sets(const sl_update *update, sl_sense_kind kind, const sl_set **crossings)
{
    if (update->world->table->totals.senses[kind] == 0) {
        return true;
    }
    sensing job = {.update = update, .kind = kind, .sets = &update->world->storage->sets[kind]};
    if (!prepare(&job) || !run_tasks(&job)) {
        return false;
    }
    *crossings = job.crossings;
    return kind == SL_SENSOR || unite_teams(update->context, update->world, job.sets);
}
