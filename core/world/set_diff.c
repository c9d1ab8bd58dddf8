#include "world/set_diff.h"

#include "base/prefetch.h"

typedef struct comparer {
    const sl_update *update;
    sl_sense_kind kind;
    SL_LIST(sl_set_change) rows;
    sl_indices entered, left; /* of one row; `left` in the indices of the world before */
    sl_indices left_new;      /* crossings that the world before did not have */
} comparer;

typedef struct owned_sets {
    sl_id owner;
    bool is_team;
    bool exists; /* after the tick */
    sl_set before, after, crossings;
} owned_sets;

bool sl_visit_set(sl_context *context, sl_set set, size_t member_count)
{
    if (!sl_begin_visit(context, member_count)) {
        return false;
    }
    for (uint32_t i = 0; i < set.count; i++) {
        sl_first_visit(context, set.items[i]);
    }
    return true;
}

/* A passer is in neither set, so it both enters and leaves. The set before must be visited. */
static void add_crossings(comparer *compare, sl_set crossings)
{
    const sl_update *update = compare->update;
    sl_indices *entered = &compare->entered;
    for (uint32_t i = 0; i < crossings.count; i++) {
        uint32_t passer = crossings.items[i];
        uint32_t earlier = sl_old_index(update, passer);
        if (earlier == SL_NOWHERE) {
            entered->items[entered->count++] = passer;
            SL_PUSH(update->context, &compare->left_new, passer);
        } else if (!sl_was_visited(update->context, earlier)) {
            entered->items[entered->count++] = passer;
            compare->left.items[compare->left.count++] = earlier;
        }
    }
}

/* Marks the set before, and rubs out those that stay. Any mark that remains has left. */
static void find_changes(comparer *compare, const owned_sets *sets)
{
    const sl_update *update = compare->update;
    sl_context *context = update->context;
    if (!sl_visit_set(context, sets->before, update->before->table->count)) {
        return;
    }
    add_crossings(compare, sets->crossings);
    sl_indices *entered = &compare->entered;
    uint32_t stayers = 0;
    for (uint32_t i = 0; i < sets->after.count; i++) {
        uint32_t earlier = sl_old_index(update, sets->after.items[i]);
        bool stays = earlier != SL_NOWHERE && sl_forget_visit(context, earlier);
        entered->items[entered->count] = sets->after.items[i];
        entered->count += !stays;
        stayers += stays;
    }
    if (stayers == sets->before.count) {
        return;
    }
    sl_indices *left = &compare->left;
    for (uint32_t i = 0; i < sets->before.count; i++) {
        left->items[left->count] = sets->before.items[i];
        left->count += sl_was_visited(context, sets->before.items[i]);
    }
}

/* Sorts the indices, which puts the ids in the order in which their members were added. */
static void write_ids(const sl_entity_table *table, sl_indices indices, sl_id *ids)
{
    sl_sort_indices(indices.items, indices.count);
    for (size_t i = 0; i < indices.count; i++) {
        ids[i] = sl_id_table_at(&table->ids, indices.items[i]);
    }
}

/* The ids of some members of the world before, and then of some of the new world. */
static sl_id_list list_ids(const sl_update *update, sl_indices earlier, sl_indices later)
{
    size_t count = earlier.count + later.count;
    sl_id *ids = count > 0 ? SL_RESULT(update->context, sl_id, count) : NULL;
    if (!ids || !sl_spend(update->context, 4 * count)) {
        return (sl_id_list){0};
    }
    write_ids(update->before->table, earlier, ids);
    write_ids(update->world->table, later, ids + earlier.count);
    return (sl_id_list){ids, count};
}

static void compare_sets(comparer *compare, const owned_sets *sets)
{
    const sl_update *update = compare->update;
    sl_context *context = update->context;
    size_t most = (size_t)sets->before.count + sets->after.count + sets->crossings.count;
    compare->entered.count = compare->left.count = compare->left_new.count = 0;
    if (!sl_spend(context, 2 + most) || !SL_RESERVE(context, &compare->entered, most) ||
        !SL_RESERVE(context, &compare->left, most)) {
        return;
    }
    if (most > 0) {
        find_changes(compare, sets);
    }
    bool full = update->tick->full;
    if (compare->entered.count == 0 && compare->left.count == 0 && !(full && sets->exists)) {
        return;
    }
    sl_set_change row = {
        .owner = sets->owner,
        .is_team = sets->is_team,
        .entered = list_ids(update, (sl_indices){0}, compare->entered),
        .left = list_ids(update, compare->left, compare->left_new),
    };
    if (full && sets->after.count > 0) {
        sl_indices seen = {.items = compare->entered.items, .count = sets->after.count};
        memcpy(seen.items, sets->after.items, seen.count * sizeof *seen.items);
        row.seen = list_ids(update, (sl_indices){0}, seen);
    }
    SL_PUSH(context, &compare->rows, row);
}

/* An owner that has lost its sense, or is gone, gets a last row in which everything leaves. */
static void compare_member(comparer *compare, uint32_t index, const sl_set *crossings)
{
    const sl_world *world = compare->update->world;
    const sl_set *sets = world->storage->sets[compare->kind].of_entities;
    owned_sets own = {.before = sl_old_set(compare->update, compare->kind, index)};
    own.exists = sets && sets[index].items;
    if (own.exists) {
        own.after = sets[index];
        own.crossings = crossings ? crossings[index] : (sl_set){0};
    }
    if (own.exists || own.before.count > 0) {
        own.owner = world->table->rows[index].id;
        compare_sets(compare, &own);
    }
}

/* Sets lie in the order in which they were worked out, which is not their owners'. */
SL_PREFETCHER prefetch_set(const sl_world *world, sl_sense_kind kind, uint32_t index)
{
    enum { AHEAD = 4 };
    const sl_set *sets = world->storage->sets[kind].of_entities;
    if (sets && index + AHEAD < world->table->count) {
        __builtin_prefetch(sets[index + AHEAD].items);
    }
}

static void compare_members(comparer *compare, const sl_set *crossings)
{
    const sl_update *update = compare->update;
    const sl_entity_table *old = update->before->table;
    const sl_set *before = update->before->storage->sets[compare->kind].of_entities;
    uint32_t next = 0;
    for (uint32_t earlier = 0; earlier < old->count; earlier++) {
        prefetch_set(update->before, compare->kind, earlier);
        prefetch_set(update->world, compare->kind, next);
        uint32_t later = sl_new_index(update, earlier);
        if (later == SL_NOWHERE && before) {
            compare_sets(compare,
                         &(owned_sets){.owner = old->rows[earlier].id, .before = before[earlier]});
        } else if (later != SL_NOWHERE && update->transitions[later] != SL_ADDED) {
            compare_member(compare, next++, crossings);
        }
    }
    while (next < update->world->table->count) {
        compare_member(compare, next++, crossings);
    }
}

static sl_set set_of_team(const sl_world *world, sl_sense_kind kind, sl_id id)
{
    const sl_set *sets = world->storage->sets[kind].of_teams;
    uint32_t team = sl_id_table_find(&world->table->team_ids, id);
    return sets && team != SL_NOWHERE ? sets[team] : (sl_set){0};
}

static void compare_team(comparer *compare, sl_id id)
{
    owned_sets sets = {
        .owner = id,
        .is_team = true,
        .before = set_of_team(compare->update->before, compare->kind, id),
    };
    sl_set after = set_of_team(compare->update->world, compare->kind, id);
    if (after.items) {
        sets.exists = true;
        sets.after = after;
    }
    compare_sets(compare, &sets);
}

static void compare_teams(comparer *compare)
{
    const sl_entity_table *old = compare->update->before->table;
    const sl_entity_table *table = compare->update->world->table;
    for (uint32_t team = 0; team < table->team_count; team++) {
        compare_team(compare, table->teams[team].id);
    }
    for (uint32_t team = 0; old != table && team < old->team_count; team++) {
        if (sl_id_table_find(&table->team_ids, old->teams[team].id) == SL_NOWHERE) {
            compare_team(compare, old->teams[team].id);
        }
    }
}

bool sl_diff_sets(const sl_update *update, sl_sense_kind kind, const sl_set *crossings,
                  sl_set_changes *changes)
{
    sl_context *context = update->context;
    size_t owner_count = update->world->table->sense_counts[kind];
    if (owner_count == 0 && !update->before->storage->sets[kind].of_entities) {
        return true;
    }
    comparer compare = {.update = update, .kind = kind};
    if (!SL_RESERVE(context, &compare.rows, owner_count)) {
        return false;
    }
    compare_members(&compare, crossings);
    compare_teams(&compare);
    *changes = (sl_set_changes){SL_KEEP(context, &compare.rows), compare.rows.count};
    return !sl_failed(context);
}
