/* Builds a world's entity table, and links the entities of each team. */
#include "world/entity_table.h"

#include <assert.h>

/* The `team` of a row that was set, until the table is indexed. Other rows keep the old table's. */
#define TEAM_NOT_LOOKED_UP (SL_NOWHERE - 1)

static void release_store(void *object)
{
    sl_shared_release(((const sl_entity_table *)object)->store);
}

/* Takes over the reference to the store, which is NULL if the call has failed. */
static sl_entity_table *create_table(sl_context *context, sl_config_store *store, size_t capacity)
{
    size_t room = sl_room_for(capacity, sizeof(sl_entity_row));
    sl_entity_table *table =
        store && sl_spend(context, 8 * capacity)
            ? sl_shared_create(context, sl_meter_of(store), sizeof *table, room, release_store)
            : NULL;
    if (!table) {
        sl_shared_release(store);
        return NULL;
    }
    table->store = store;
    table->rows = sl_allocate(context, &table->shared.arena, capacity, sizeof(sl_entity_row));
    if (!table->rows) {
        sl_shared_release(table);
        return NULL;
    }
    return table;
}

sl_entity_table *sl_entity_table_create(sl_context *context, sl_meter meter, size_t capacity)
{
    return create_table(context, sl_config_store_create(context, meter, NULL, capacity), capacity);
}

static void tally(size_t *total, size_t amount, bool is_added)
{
    *total = is_added ? *total + amount : *total - amount;
}

static void tally_config(sl_entity_totals *totals, const sl_entity_config *config, bool is_added)
{
    const sl_member *member = &config->member;
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        const sl_sense *sense = member->senses[kind];
        tally(&totals->senses[kind], sense != NULL, is_added);
        tally(&totals->lingering, sense && sense->linger > 0, is_added);
    }
    const sl_projectile *projectile = member->projectile;
    tally(&totals->in_teams, member->entity.team.kind != SL_ID_NONE, is_added);
    tally(&totals->projectiles, projectile != NULL, is_added);
    tally(&totals->selective_projectiles,
          projectile && (projectile->filter.has_layers || projectile->homing), is_added);
    const sl_homing *homing = projectile ? projectile->homing : NULL;
    tally(&totals->seeking_projectiles, homing && homing->acquire != SL_ACQUIRE_NONE, is_added);
    tally(&totals->config_bytes, sl_shared_bytes(config), is_added);
}

void sl_copy_without(void *to, const void *from, size_t count, size_t size, sl_indices removed)
{
    for (size_t i = 0; i <= removed.count; i++) {
        size_t first = i > 0 ? removed.items[i - 1] + 1 : 0;
        size_t end = i < removed.count ? removed.items[i] : count;
        if (i > 0 || to != from) {
            memmove((char *)to + (first - i) * size, (const char *)from + first * size,
                    (end - first) * size);
        }
    }
}

static sl_entity_table *copy_rows(sl_context *context, const sl_entity_table *old,
                                  sl_indices removed, size_t added_count, sl_config_store *store)
{
    size_t kept = old->count - removed.count;
    sl_entity_table *table = create_table(context, store, kept + added_count);
    if (!table) {
        return NULL;
    }
    table->next_serial = old->next_serial;
    table->count = (uint32_t)kept;
    sl_copy_without(table->rows, old->rows, old->count, sizeof *old->rows, removed);
    table->totals = old->totals;
    for (size_t i = 0; i < removed.count; i++) {
        tally_config(&table->totals, old->rows[removed.items[i]].config, false);
    }
    return table;
}

sl_entity_table *sl_entity_table_copy(sl_context *context, const sl_entity_table *old,
                                      sl_indices removed, size_t added_count, size_t set_count)
{
    size_t retained = sl_entity_table_is_wasteful(old) ? old->count - removed.count : 0;
    sl_config_store *store = sl_config_store_create(
        context, sl_meter_of(old), sl_entity_table_is_wasteful(old) ? NULL : old->store,
        retained + set_count);
    sl_entity_table *table = copy_rows(context, old, removed, added_count, store);
    for (size_t i = 0; table && i < retained; i++) {
        sl_config_store_add(store, sl_shared_retain(table->rows[i].config));
    }
    return table;
}

sl_entity_table *sl_entity_table_without(sl_context *context, const sl_entity_table *old,
                                         sl_indices removed)
{
    return copy_rows(context, old, removed, 0, sl_shared_retain(old->store));
}

bool sl_entity_table_set(sl_context *context, sl_entity_table *table, uint32_t index,
                         const sl_member *member)
{
    const sl_entity_config *config = sl_entity_config_create(context, sl_meter_of(table), member);
    if (!config) {
        return false;
    }
    sl_config_store_add(table->store, config);
    assert(index <= table->count);
    if (index == table->count) {
        table->rows[table->count++] = (sl_entity_row){.serial = table->next_serial++};
    } else {
        tally_config(&table->totals, table->rows[index].config, false);
    }
    tally_config(&table->totals, config, true);
    sl_entity_row *row = &table->rows[index];
    row->config = config;
    row->id = config->member.entity.id;
    row->team = config->member.entity.team.kind == SL_ID_NONE ? SL_NOWHERE : TEAM_NOT_LOOKED_UP;
    row->next_teammate = SL_NOWHERE;
    row->projectile = config->member.projectile;
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        row->senses[kind] = config->member.senses[kind];
    }
    return true;
}

/*
 * Gives the rows that were set a provisional team number: the old table's, or a higher one for a
 * new team. Returns a bound on those numbers.
 */
static size_t look_up_teams(sl_context *context, sl_entity_table *table, const sl_entity_table *old)
{
    uint32_t old_count = old ? old->team_count : 0;
    sl_indices newcomers = {0};
    SL_LIST(sl_id) new_teams = {0};
    for (uint32_t i = 0; i < table->count; i++) {
        sl_entity_row *row = &table->rows[i];
        if (row->team != TEAM_NOT_LOOKED_UP) {
            continue;
        }
        sl_id team = row->config->member.entity.team;
        row->team = old ? sl_id_table_find(&old->team_ids, team) : SL_NOWHERE;
        if (row->team == SL_NOWHERE) {
            SL_PUSH(context, &newcomers, i);
            SL_PUSH(context, &new_teams, team);
        }
    }
    const uint32_t *firsts = sl_id_firsts(context, new_teams.items, (uint32_t)new_teams.count);
    for (size_t i = 0; !sl_failed(context) && i < newcomers.count; i++) {
        table->rows[newcomers.items[i]].team = old_count + firsts[i];
    }
    return old_count + newcomers.count;
}

/* Numbers the teams in the order of their first entities, and links the entities of each. */
static bool form_teams(sl_context *context, sl_entity_table *table, const sl_entity_table *old)
{
    size_t most = look_up_teams(context, table, old);
    /* For each provisional number, its latest entity so far plus one. */
    uint32_t *latest = sl_allocate_zeroed(context, &context->scratch, most, sizeof *latest);
    sl_team *teams = SL_SCRATCH(context, sl_team, most);
    if (sl_failed(context) || !latest || !teams) {
        return false;
    }
    for (uint32_t i = 0; i < table->count; i++) {
        sl_entity_row *row = &table->rows[i];
        if (row->team == SL_NOWHERE) {
            continue;
        }
        uint32_t *last = &latest[row->team];
        if (*last == 0) {
            row->team = table->team_count++;
            teams[row->team] = (sl_team){row->config->member.entity.team, i};
        } else {
            row->team = table->rows[*last - 1].team;
            table->rows[*last - 1].next_teammate = i;
        }
        row->next_teammate = SL_NOWHERE;
        *last = i + 1;
    }
    sl_arena *arena = &table->shared.arena;
    table->teams = sl_duplicate(context, arena, teams, table->team_count, sizeof *teams);
    return table->teams && sl_id_table_build(context, arena, &table->team_ids, table->teams,
                                             table->team_count, sizeof *teams, "teams");
}

bool sl_entity_table_index(sl_context *context, sl_entity_table *table, const sl_entity_table *old,
                           sl_indices removed)
{
    sl_arena *arena = &table->shared.arena;
    if (table->totals.in_teams > 0 && !form_teams(context, table, old)) {
        return false;
    }
    return old ? sl_id_table_derive(context, arena, &table->ids, table->rows, table->count,
                                    &old->ids, removed, "entities")
               : sl_id_table_build(context, arena, &table->ids, table->rows, table->count,
                                   sizeof(sl_entity_row), "entities");
}
