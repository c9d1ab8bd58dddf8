#include "world/set_diff.h"

#include "base/prefetch.h"

typedef struct comparer {
    const sl_draft *draft;
    sl_sense_kind kind;
    SL_LIST(sl_set_change) rows;
    sl_indices entered, left; /* of one row; `left` in the indices of the world before */
    sl_indices left_new;      /* passers that the world before did not have */
} comparer;

typedef struct owned_sets {
    sl_id owner;
    bool is_team;
    bool exists; /* after the tick */
    sl_set before, after, passers;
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
static void find_passers(comparer *compare, sl_set passers)
{
    const sl_draft *draft = compare->draft;
    sl_indices *entered = &compare->entered;
    for (uint32_t i = 0; i < passers.count; i++) {
        uint32_t passer = passers.items[i];
        uint32_t earlier = sl_earlier_index(draft, passer);
        if (earlier == SL_NOWHERE) {
            entered->items[entered->count++] = passer;
            SL_PUSH(draft->context, &compare->left_new, passer);
        } else if (!sl_was_visited(draft->context, earlier)) {
            entered->items[entered->count++] = passer;
            compare->left.items[compare->left.count++] = earlier;
        }
    }
}

/* Marks the set before, and rubs out those that stay. Any mark that remains has left. */
static void find_changes(comparer *compare, const owned_sets *sets)
{
    const sl_draft *draft = compare->draft;
    sl_context *context = draft->context;
    if (!sl_visit_set(context, sets->before, draft->before->roster->count)) {
        return;
    }
    find_passers(compare, sets->passers);
    sl_indices *entered = &compare->entered;
    uint32_t stayers = 0;
    for (uint32_t i = 0; i < sets->after.count; i++) {
        uint32_t earlier = sl_earlier_index(draft, sets->after.items[i]);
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
static void write_ids(const sl_roster *roster, sl_indices indices, sl_id *ids)
{
    sl_sort_indices(indices.items, indices.count);
    for (size_t i = 0; i < indices.count; i++) {
        ids[i] = sl_id_table_at(&roster->ids, indices.items[i]);
    }
}

/* The ids of some members of the world before, and then of some of the new world. */
static sl_id_list list_ids(const sl_draft *draft, sl_indices earlier, sl_indices later)
{
    size_t count = earlier.count + later.count;
    sl_id *ids = count > 0 ? SL_RESULT(draft->context, sl_id, count) : NULL;
    if (!ids || !sl_spend(draft->context, 4 * count)) {
        return (sl_id_list){0};
    }
    write_ids(draft->before->roster, earlier, ids);
    write_ids(draft->world->roster, later, ids + earlier.count);
    return (sl_id_list){ids, count};
}

static void compare_sets(comparer *compare, const owned_sets *sets)
{
    const sl_draft *draft = compare->draft;
    sl_context *context = draft->context;
    size_t most = (size_t)sets->before.count + sets->after.count + sets->passers.count;
    compare->entered.count = compare->left.count = compare->left_new.count = 0;
    if (!sl_spend(context, 2 + most) || !SL_RESERVE(context, &compare->entered, most) ||
        !SL_RESERVE(context, &compare->left, most)) {
        return;
    }
    if (most > 0) {
        find_changes(compare, sets);
    }
    bool full = draft->tick->full;
    if (compare->entered.count == 0 && compare->left.count == 0 && !(full && sets->exists)) {
        return;
    }
    sl_set_change row = {
        .owner = sets->owner,
        .is_team = sets->is_team,
        .entered = list_ids(draft, (sl_indices){0}, compare->entered),
        .left = list_ids(draft, compare->left, compare->left_new),
    };
    if (full && sets->after.count > 0) {
        sl_indices seen = {.items = compare->entered.items, .count = sets->after.count};
        memcpy(seen.items, sets->after.items, seen.count * sizeof *seen.items);
        row.seen = list_ids(draft, (sl_indices){0}, seen);
    }
    SL_PUSH(context, &compare->rows, row);
}

/* An owner that has lost its sense, or is gone, gets a last row in which everything leaves. */
static void compare_member(comparer *compare, uint32_t index, const sl_set *passers)
{
    const sl_world *world = compare->draft->world;
    const sl_set *sets = world->storage->sets[compare->kind].of_members;
    owned_sets own = {.before = sl_earlier_set(compare->draft, compare->kind, index)};
    own.exists = sets && sets[index].items;
    if (own.exists) {
        own.after = sets[index];
        own.passers = passers ? passers[index] : (sl_set){0};
    }
    if (own.exists || own.before.count > 0) {
        own.owner = world->roster->entries[index].id;
        compare_sets(compare, &own);
    }
}

/* Sets lie in the order in which they were worked out, which is not their owners'. */
SL_PREFETCHER prefetch_set(const sl_world *world, sl_sense_kind kind, uint32_t index)
{
    enum { AHEAD = 4 };
    const sl_set *sets = world->storage->sets[kind].of_members;
    if (sets && index + AHEAD < world->roster->count) {
        __builtin_prefetch(sets[index + AHEAD].items);
    }
}

static void compare_members(comparer *compare, const sl_set *passers)
{
    const sl_draft *draft = compare->draft;
    const sl_roster *old = draft->before->roster;
    const sl_set *before = draft->before->storage->sets[compare->kind].of_members;
    uint32_t next = 0;
    for (uint32_t earlier = 0; earlier < old->count; earlier++) {
        prefetch_set(draft->before, compare->kind, earlier);
        prefetch_set(draft->world, compare->kind, next);
        uint32_t later = sl_later_index(draft, earlier);
        if (later == SL_NOWHERE && before) {
            compare_sets(compare, &(owned_sets){.owner = old->entries[earlier].id,
                                                .before = before[earlier]});
        } else if (later != SL_NOWHERE && draft->arrivals[later] != SL_ADDED) {
            compare_member(compare, next++, passers);
        }
    }
    while (next < draft->world->roster->count) {
        compare_member(compare, next++, passers);
    }
}

static sl_set set_of_team(const sl_world *world, sl_sense_kind kind, sl_id id)
{
    const sl_set *sets = world->storage->sets[kind].of_teams;
    uint32_t team = sl_id_table_find(&world->roster->team_ids, id);
    return sets && team != SL_NOWHERE ? sets[team] : (sl_set){0};
}

static void compare_team(comparer *compare, sl_id id)
{
    owned_sets sets = {
        .owner = id,
        .is_team = true,
        .before = set_of_team(compare->draft->before, compare->kind, id),
    };
    sl_set after = set_of_team(compare->draft->world, compare->kind, id);
    if (after.items) {
        sets.exists = true;
        sets.after = after;
    }
    compare_sets(compare, &sets);
}

static void compare_teams(comparer *compare)
{
    const sl_roster *old = compare->draft->before->roster;
    const sl_roster *roster = compare->draft->world->roster;
    for (uint32_t team = 0; team < roster->team_count; team++) {
        compare_team(compare, roster->teams[team].id);
    }
    for (uint32_t team = 0; old != roster && team < old->team_count; team++) {
        if (sl_id_table_find(&roster->team_ids, old->teams[team].id) == SL_NOWHERE) {
            compare_team(compare, old->teams[team].id);
        }
    }
}

bool sl_list_changes(const sl_draft *draft, sl_sense_kind kind, const sl_set *passers,
                     sl_set_changes *changes)
{
    sl_context *context = draft->context;
    size_t owner_count = draft->world->roster->sense_counts[kind];
    if (owner_count == 0 && !draft->before->storage->sets[kind].of_members) {
        return true;
    }
    comparer compare = {.draft = draft, .kind = kind};
    if (!SL_RESERVE(context, &compare.rows, owner_count)) {
        return false;
    }
    compare_members(&compare, passers);
    compare_teams(&compare);
    *changes = (sl_set_changes){SL_KEEP(context, &compare.rows), compare.rows.count};
    return !sl_failed(context);
}
