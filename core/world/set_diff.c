/* Turns the old and new sets into the `entered` and `left` rows of a tick's report. */
#include "world/set_diff.h"

#include "base/prefetch.h"

typedef struct differ {
    const sl_update *update;
    sl_sense_kind kind;
    SL_LIST(sl_set_change) rows;
    sl_indices entered, left; /* of one row; `left` is in the old world's indices */
    sl_indices left_new;      /* what crossed, but was not in the old world */
} differ;

typedef struct owned_sets {
    sl_id owner;
    bool is_team;
    bool exists; /* after the tick */
    sl_set before, after, crossings;
} owned_sets;

bool sl_visit_set(sl_context *context, sl_set set, size_t entity_count)
{
    if (!sl_begin_visit(context, entity_count)) {
        return false;
    }
    for (uint32_t i = 0; i < set.count; i++) {
        sl_first_visit(context, set.items[i]);
    }
    return true;
}

/* What crossed a sensor both enters and leaves it. The old set must be marked as visited. */
static void add_crossings(differ *diff, sl_set crossings)
{
    const sl_update *update = diff->update;
    sl_indices *entered = &diff->entered;
    for (uint32_t i = 0; i < crossings.count; i++) {
        uint32_t crossing = crossings.items[i];
        uint32_t old_index = sl_old_index(update, crossing);
        if (old_index == SL_NOWHERE) {
            entered->items[entered->count++] = crossing;
            SL_PUSH(update->context, &diff->left_new, crossing);
        } else if (!sl_was_visited(update->context, old_index)) {
            entered->items[entered->count++] = crossing;
            diff->left.items[diff->left.count++] = old_index;
        }
    }
}

/* Marks the old set, then unmarks the entities that stay. Those still marked have left. */
static void find_differences(differ *diff, const owned_sets *sets)
{
    const sl_update *update = diff->update;
    sl_context *context = update->context;
    if (!sl_visit_set(context, sets->before, update->before->table->count)) {
        return;
    }
    add_crossings(diff, sets->crossings);
    sl_indices *entered = &diff->entered;
    uint32_t stay_count = 0;
    for (uint32_t i = 0; i < sets->after.count; i++) {
        uint32_t old_index = sl_old_index(update, sets->after.items[i]);
        bool stays = old_index != SL_NOWHERE && sl_forget_visit(context, old_index);
        entered->items[entered->count] = sets->after.items[i];
        entered->count += !stays;
        stay_count += stays;
    }
    if (stay_count == sets->before.count) {
        return;
    }
    sl_indices *left = &diff->left;
    for (uint32_t i = 0; i < sets->before.count; i++) {
        left->items[left->count] = sets->before.items[i];
        left->count += sl_was_visited(context, sets->before.items[i]);
    }
}

/* Sorts the indices, so that the ids come in the order in which the entities were added. */
static void write_ids(const sl_world *world, sl_indices indices, sl_id *ids)
{
    sl_sort_indices(indices.items, indices.count);
    for (size_t i = 0; i < indices.count; i++) {
        uint32_t index = indices.items[i];
        ids[i] = index < world->table->count ? sl_id_table_at(&world->table->ids, index)
                                             : sl_row_of(world, index)->id;
    }
}

/* Lists the ids of some entities of the old world, followed by some of the new world. */
static sl_id_list list_ids(const sl_update *update, sl_indices in_old, sl_indices in_new)
{
    size_t count = in_old.count + in_new.count;
    sl_id *ids = count > 0 ? SL_RESULT(update->context, sl_id, count) : NULL;
    if (!ids || !sl_spend(update->context, 4 * count)) {
        return (sl_id_list){0};
    }
    write_ids(update->before, in_old, ids);
    write_ids(update->world, in_new, ids + in_old.count);
    return (sl_id_list){ids, count};
}

static void diff_sets(differ *diff, const owned_sets *sets)
{
    const sl_update *update = diff->update;
    sl_context *context = update->context;
    size_t most = (size_t)sets->before.count + sets->after.count + sets->crossings.count;
    diff->entered.count = diff->left.count = diff->left_new.count = 0;
    if (!sl_spend(context, 2 + most) || !SL_RESERVE(context, &diff->entered, most) ||
        !SL_RESERVE(context, &diff->left, most)) {
        return;
    }
    if (most > 0) {
        find_differences(diff, sets);
    }
    bool full = update->tick->full;
    if (diff->entered.count == 0 && diff->left.count == 0 && !(full && sets->exists)) {
        return;
    }
    sl_set_change row = {
        .owner = sets->owner,
        .is_team = sets->is_team,
        .entered = list_ids(update, (sl_indices){0}, diff->entered),
        .left = list_ids(update, diff->left, diff->left_new),
    };
    if (full && sets->after.count > 0) {
        sl_indices seen = {.items = diff->entered.items, .count = sets->after.count};
        memcpy(seen.items, sets->after.items, seen.count * sizeof *seen.items);
        row.seen = list_ids(update, (sl_indices){0}, seen);
    }
    SL_PUSH(context, &diff->rows, row);
}

/* An owner that has lost its sense, or is gone, gets a last row in which everything leaves. */
static void diff_entity(differ *diff, uint32_t index, const sl_set *crossings)
{
    const sl_world *world = diff->update->world;
    const sl_set *sets = world->storage->sets[diff->kind].of_entities;
    owned_sets own = {.before = sl_old_set(diff->update, diff->kind, index)};
    own.exists = sets && sets[index].items;
    if (own.exists) {
        own.after = sets[index];
        own.crossings = crossings ? crossings[index] : (sl_set){0};
    }
    if (own.exists || own.before.count > 0) {
        own.owner = world->table->rows[index].id;
        diff_sets(diff, &own);
    }
}

/* Sets are stored in spatial order, not their owners' order, so reading them misses the cache. */
SL_PREFETCHER prefetch_set(const sl_world *world, sl_sense_kind kind, uint32_t index)
{
    enum { AHEAD = 4 };
    const sl_set *sets = world->storage->sets[kind].of_entities;
    if (sets && index + AHEAD < world->table->count) {
        __builtin_prefetch(sets[index + AHEAD].items);
    }
}

/* Most entities, such as bullets, have no set in either world. */
static inline bool has_set(const sl_set *sets, uint32_t index)
{
    return sets && sets[index].items;
}

static void diff_entities(differ *diff, const sl_set *crossings)
{
    const sl_update *update = diff->update;
    const sl_entity_table *old = update->before->table;
    const sl_set *before = update->before->storage->sets[diff->kind].of_entities;
    const sl_set *after = update->world->storage->sets[diff->kind].of_entities;
    uint32_t next = 0;
    for (uint32_t old_index = 0; old_index < old->count; old_index++) {
        prefetch_set(update->before, diff->kind, old_index);
        prefetch_set(update->world, diff->kind, next);
        uint32_t new_index = sl_new_index(update, old_index);
        if (new_index == SL_NOWHERE && has_set(before, old_index)) {
            diff_sets(diff,
                      &(owned_sets){.owner = old->rows[old_index].id, .before = before[old_index]});
        } else if (new_index != SL_NOWHERE && update->transitions[new_index] != SL_ADDED) {
            if (has_set(before, old_index) || has_set(after, next)) {
                diff_entity(diff, next, crossings);
            }
            next++;
        }
    }
    while (next < update->world->table->count) {
        diff_entity(diff, next++, crossings);
    }
}

static sl_set set_of_team(const sl_world *world, sl_sense_kind kind, sl_id id)
{
    const sl_set *sets = world->storage->sets[kind].of_teams;
    uint32_t team = sl_id_table_find(&world->table->team_ids, id);
    return sets && team != SL_NOWHERE ? sets[team] : (sl_set){0};
}

static void diff_team(differ *diff, sl_id id)
{
    owned_sets sets = {
        .owner = id,
        .is_team = true,
        .before = set_of_team(diff->update->before, diff->kind, id),
    };
    sl_set after = set_of_team(diff->update->world, diff->kind, id);
    if (after.items) {
        sets.exists = true;
        sets.after = after;
    }
    diff_sets(diff, &sets);
}

static void diff_teams(differ *diff)
{
    const sl_entity_table *old = diff->update->before->table;
    const sl_entity_table *table = diff->update->world->table;
    for (uint32_t team = 0; team < table->team_count; team++) {
        diff_team(diff, table->teams[team].id);
    }
    for (uint32_t team = 0; old != table && team < old->team_count; team++) {
        if (sl_id_table_find(&table->team_ids, old->teams[team].id) == SL_NOWHERE) {
            diff_team(diff, old->teams[team].id);
        }
    }
}

bool sl_diff_sets(const sl_update *update, sl_sense_kind kind, const sl_set *crossings,
                  sl_set_changes *changes)
{
    sl_context *context = update->context;
    size_t owner_count = update->world->table->totals.senses[kind];
    if (owner_count == 0 && !update->before->storage->sets[kind].of_entities) {
        return true;
    }
    differ diff = {.update = update, .kind = kind};
    if (!SL_RESERVE(context, &diff.rows, owner_count)) {
        return false;
    }
    diff_entities(&diff, crossings);
    diff_teams(&diff);
    *changes = (sl_set_changes){SL_KEEP(context, &diff.rows), diff.rows.count};
    return !sl_failed(context);
}
