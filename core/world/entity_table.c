/* Builds a world's entity table, and links the entities of each team. */
#include "world/entity_table.h"

#include <assert.h>

static void release_configs(void *object)
{
    const sl_entity_table *table = object;
    for (uint32_t i = 0; i < table->count; i++) {
        sl_shared_release(table->rows[i].config);
    }
}

sl_entity_table *sl_entity_table_create(sl_context *context, sl_meter meter, size_t capacity)
{
    if (!sl_spend(context, 8 * capacity)) {
        return NULL;
    }
    size_t room = sl_room_for(capacity, sizeof(sl_entity_row));
    sl_entity_table *table = sl_shared_create(context, meter, sizeof *table, room, release_configs);
    if (!table) {
        return NULL;
    }
    table->rows = sl_allocate(context, &table->shared.arena, capacity, sizeof(sl_entity_row));
    if (!table->rows) {
        sl_shared_release(table);
        return NULL;
    }
    return table;
}

sl_entity_table *sl_entity_table_copy(sl_context *context, const sl_entity_table *old,
                                      sl_indices removed, size_t added_count)
{
    size_t capacity = old->count - removed.count + added_count;
    sl_entity_table *table = sl_entity_table_create(context, sl_meter_of(old), capacity);
    if (!table) {
        return NULL;
    }
    table->next_serial = old->next_serial;
    for (uint32_t i = 0, gone = 0; i < old->count; i++) {
        if (gone < removed.count && removed.items[gone] == i) {
            gone++;
        } else {
            sl_shared_retain(old->rows[i].config);
            table->rows[table->count++] = old->rows[i];
        }
    }
    return table;
}

bool sl_entity_table_set(sl_context *context, sl_entity_table *table, uint32_t index,
                         const sl_member *member)
{
    const sl_entity_config *config = sl_entity_config_create(context, sl_meter_of(table), member);
    if (!config) {
        return false;
    }
    assert(index <= table->count);
    if (index == table->count) {
        table->rows[table->count++] = (sl_entity_row){.serial = table->next_serial++};
    }
    sl_entity_row *row = &table->rows[index];
    sl_shared_release(row->config);
    row->config = config;
    row->id = config->member.entity.id;
    row->projectile = config->member.projectile;
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        row->senses[kind] = config->member.senses[kind];
    }
    return true;
}

/* `firsts` gives each entity's first teammate, and is overwritten. */
static void link_teams(sl_entity_table *table, const sl_id *team_of, uint32_t *firsts,
                       sl_team *teams)
{
    uint32_t *lasts = firsts; /* once read, a team's first slot tracks the team's last entity */
    for (uint32_t i = 0; i < table->count; i++) {
        sl_entity_row *row = &table->rows[i];
        uint32_t first = firsts[i];
        row->team = row->next_teammate = SL_NOWHERE;
        if (first == i) {
            row->team = table->team_count++;
            teams[row->team] = (sl_team){team_of[i], i};
        } else if (first != SL_NOWHERE) {
            row->team = table->rows[first].team;
            table->rows[lasts[first]].next_teammate = i;
            lasts[first] = i;
        }
    }
}

static bool form_teams(sl_context *context, sl_entity_table *table, const sl_id *team_of)
{
    uint32_t *firsts = sl_id_firsts(context, team_of, table->count);
    if (!firsts) {
        return false;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < table->count; i++) {
        count += firsts[i] == i;
    }
    sl_arena *arena = &table->shared.arena;
    sl_team *teams = sl_allocate(context, arena, count, sizeof *teams);
    if (!teams) {
        return false;
    }
    link_teams(table, team_of, firsts, teams);
    table->teams = teams;
    return sl_id_table_build(context, arena, &table->team_ids, teams, count, sizeof *teams,
                             "teams");
}

bool sl_entity_table_index(sl_context *context, sl_entity_table *table)
{
    sl_id *team_of = SL_SCRATCH(context, sl_id, table->count);
    if (!team_of) {
        return false;
    }
    for (uint32_t i = 0; i < table->count; i++) {
        const sl_entity_config *config = table->rows[i].config;
        team_of[i] = config->member.entity.team;
        table->projectile_count += table->rows[i].projectile != NULL;
        table->config_bytes += sl_shared_bytes(config);
        for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
            const sl_sense *sense = config->member.senses[kind];
            table->sense_counts[kind] += sense != NULL;
            table->has_linger |= sense && sense->linger > 0;
        }
    }
    return form_teams(context, table, team_of) &&
           sl_id_table_build(context, &table->shared.arena, &table->ids, table->rows, table->count,
                             sizeof(sl_entity_row), "entities");
}
