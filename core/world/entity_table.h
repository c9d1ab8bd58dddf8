/* Who is in a world, and on which team. Ticks that only move things share one roster. */
#ifndef SL_WORLD_ROSTER_H
#define SL_WORLD_ROSTER_H

#include "base/id_table.h"
#include "world/entity_config.h"

typedef struct sl_entry {
    sl_id id;
    const sl_traits *traits;
    uint64_t serial;                        /* rises along the roster, and is never given again */
    uint32_t team;                          /* or SL_NOWHERE */
    uint32_t next_teammate;                 /* or SL_NOWHERE */
    const sl_sense *senses[SL_SENSE_KINDS]; /* the traits', where a tick finds them sooner */
} sl_entry;

typedef struct sl_team {
    sl_id id;
    uint32_t first_member;
} sl_team;

typedef struct sl_roster {
    sl_block block;
    sl_entry *entries;
    uint32_t count;
    uint64_t next_serial;

    /* Filled in by sl_roster_seal. */
    sl_id_table ids;
    const sl_team *teams; /* in the order of their first members */
    uint32_t team_count;
    sl_id_table team_ids;
    uint32_t sense_counts[SL_SENSE_KINDS];
    bool has_linger;
    size_t trait_bytes;
} sl_roster;

/* Empty, with room for `capacity` entries. NULL fails the call. */
sl_roster *sl_roster_create(sl_context *context, sl_meter *meter, size_t capacity,
                            uint64_t next_serial);

/* Appends an entry of an earlier roster. */
void sl_roster_carry(sl_roster *roster, const sl_entry *entry);

/* Gives the entry new traits, or with an index of `count` appends a new member. */
bool sl_roster_set(sl_context *context, sl_roster *roster, uint32_t index, const sl_member *member);

/* Indexes the entries, after which the roster never changes. */
bool sl_roster_seal(sl_context *context, sl_roster *roster);

#endif
