/*
 * A world's entities in order, indexed by id and by team. Worlds share one table until an entity is
 * added, removed or reconfigured.
 */
#ifndef SL_WORLD_ENTITY_TABLE_H
#define SL_WORLD_ENTITY_TABLE_H

#include "base/id_table.h"
#include "base/list.h"
#include "world/entity_config.h"

typedef struct sl_entity_row {
    sl_id id;
    const sl_entity_config *config;
    uint64_t serial;                        /* increases down the table, and is never reused */
    uint32_t team;                          /* or SL_NOWHERE */
    uint32_t next_teammate;                 /* or SL_NOWHERE */
    const sl_sense *senses[SL_SENSE_KINDS]; /* copied from the config, to save a cache miss */
    const sl_projectile *projectile;        /* likewise */
} sl_entity_row;

typedef struct sl_team {
    sl_id id;
    uint32_t first_entity;
} sl_team;

typedef struct sl_entity_table {
    sl_shared shared;
    sl_entity_row *rows;
    uint32_t count;
    uint64_t next_serial;

    /* Filled in by sl_entity_table_index. */
    sl_id_table ids;
    const sl_team *teams; /* in the order of their first entities */
    uint32_t team_count;
    sl_id_table team_ids;
    uint32_t sense_counts[SL_SENSE_KINDS];
    uint32_t projectile_count;
    bool has_linger;
    size_t config_bytes;
} sl_entity_table;

/* Empty, with room for `capacity` rows. NULL fails the call. */
sl_entity_table *sl_entity_table_create(sl_context *context, sl_meter meter, size_t capacity);

/* A copy without the rows at the sorted indices `removed`, and with room to add some. */
sl_entity_table *sl_entity_table_copy(sl_context *context, const sl_entity_table *old,
                                      sl_indices removed, size_t added_count);

/* Gives the row a new configuration. An index of `count` appends a row. */
bool sl_entity_table_set(sl_context *context, sl_entity_table *table, uint32_t index,
                         const sl_member *member);

/* Indexes the rows, after which the table never changes. */
bool sl_entity_table_index(sl_context *context, sl_entity_table *table);

#endif
