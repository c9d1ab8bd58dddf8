#include "world/roster.h"

static void release_traits(void *block)
{
    const sl_roster *roster = block;
    for (uint32_t i = 0; i < roster->count; i++) {
        sl_block_release(roster->entries[i].traits);
    }
}

sl_roster *sl_roster_create(sl_context *context, sl_meter *meter, size_t capacity,
                            uint64_t next_serial)
{
    if (!sl_spend(context, 8 * capacity)) {
        return NULL;
    }
    size_t room = sl_room_for(capacity, sizeof(sl_entry));
    sl_roster *roster = sl_block_create(context, meter, sizeof *roster, room, release_traits);
    if (!roster) {
        return NULL;
    }
    roster->next_serial = next_serial;
    roster->entries = sl_allocate(context, &roster->block.arena, capacity, sizeof(sl_entry));
    if (!roster->entries) {
        sl_block_release(roster);
        return NULL;
    }
    return roster;
}

void sl_roster_carry(sl_roster *roster, const sl_entry *entry)
{
    sl_block_retain(entry->traits);
    roster->entries[roster->count++] = *entry;
}

bool sl_roster_set(sl_context *context, sl_roster *roster, uint32_t index, const sl_member *member)
{
    const sl_traits *traits = sl_traits_create(context, sl_meter_of(roster), member);
    if (!traits) {
        return false;
    }
    if (index == roster->count) {
        roster->entries[roster->count++] = (sl_entry){.serial = roster->next_serial++};
    }
    sl_entry *entry = &roster->entries[index];
    sl_block_release(entry->traits);
    entry->traits = traits;
    entry->id = traits->member.entity.id;
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        entry->senses[kind] = traits->member.senses[kind];
    }
    return true;
}

/* `firsts` has each member's earliest teammate, and is used up. */
static void link_teams(sl_roster *roster, const sl_id *team_of, uint32_t *firsts, sl_team *teams)
{
    uint32_t *lasts = firsts; /* a first member's place is free once it has been read */
    for (uint32_t i = 0; i < roster->count; i++) {
        sl_entry *entry = &roster->entries[i];
        uint32_t first = firsts[i];
        entry->team = entry->next_teammate = SL_NOWHERE;
        if (first == i) {
            entry->team = roster->team_count++;
            teams[entry->team] = (sl_team){team_of[i], i};
        } else if (first != SL_NOWHERE) {
            entry->team = roster->entries[first].team;
            roster->entries[lasts[first]].next_teammate = i;
            lasts[first] = i;
        }
    }
}

static bool form_teams(sl_context *context, sl_roster *roster, const sl_id *team_of)
{
    uint32_t *firsts = sl_id_firsts(context, team_of, roster->count);
    if (!firsts) {
        return false;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < roster->count; i++) {
        count += firsts[i] == i;
    }
    sl_arena *arena = &roster->block.arena;
    sl_team *teams = sl_allocate(context, arena, count, sizeof *teams);
    if (!teams) {
        return false;
    }
    link_teams(roster, team_of, firsts, teams);
    roster->teams = teams;
    return sl_id_table_build(context, arena, &roster->team_ids, teams, count, sizeof *teams,
                             "teams");
}

bool sl_roster_seal(sl_context *context, sl_roster *roster)
{
    sl_id *team_of = SL_SCRATCH(context, sl_id, roster->count);
    if (!team_of) {
        return false;
    }
    for (uint32_t i = 0; i < roster->count; i++) {
        const sl_traits *traits = roster->entries[i].traits;
        team_of[i] = traits->member.entity.team;
        roster->trait_bytes += sl_block_bytes(traits);
        for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
            const sl_sense *sense = traits->member.senses[kind];
            roster->sense_counts[kind] += sense != NULL;
            roster->has_linger |= sense && sense->linger > 0;
        }
    }
    return form_teams(context, roster, team_of) &&
           sl_id_table_build(context, &roster->block.arena, &roster->ids, roster->entries,
                             roster->count, sizeof(sl_entry), "entities");
}
