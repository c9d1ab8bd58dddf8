/*
 * A world's entities in order, indexed by id and by team. Worlds share one table until an entity is
 * added, removed or reconfigured. The next table is then derived from the last: it copies the rows
 * and the indexes, and looks only at the entities that changed.
 */
#ifndef SL_WORLD_ENTITY_TABLE_H
#define SL_WORLD_ENTITY_TABLE_H

#include "base/id_table.h"
#include "base/list.h"
#include "world/config_store.h"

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

/* Sums over the rows. */
typedef struct sl_entity_totals {
    size_t senses[SL_SENSE_KINDS];
    size_t lingering; /* senses with a linger */
    size_t in_teams;
    size_t projectiles;
    size_t selective_projectiles; /* with layers or homing, so they may hit a sensor */
    size_t seeking_projectiles;   /* with homing that may take a new lock */
    size_t config_bytes;
} sl_entity_totals;

typedef struct sl_entity_table {
    sl_shared shared;
    sl_config_store *store;
    sl_entity_row *rows;
    uint32_t count;
    uint64_t next_serial;
    sl_entity_totals totals;

    /* Filled in by sl_entity_table_index. */
    sl_id_table ids;
    const sl_team *teams; /* in the order of their first entities */
    uint32_t team_count;
    sl_id_table team_ids;
} sl_entity_table;

/* Copies an array without the items at the sorted indices `removed`. It may work in place. */
void sl_copy_without(void *to, const void *from, size_t count, size_t size, sl_indices removed);

/* Empty, with room for `capacity` rows. NULL fails the call. */
sl_entity_table *sl_entity_table_create(sl_context *context, sl_meter meter, size_t capacity);

/*
 * A copy without the rows at the sorted indices `removed`. It has room for `set_count` calls of
 * sl_entity_table_set, of which `added_count` append a row.
 */
sl_entity_table *sl_entity_table_copy(sl_context *context, const sl_entity_table *old,
                                      sl_indices removed, size_t added_count, size_t set_count);

/* A copy whose rows cannot be set. It keeps the removed rows' configurations alive. */
sl_entity_table *sl_entity_table_without(sl_context *context, const sl_entity_table *old,
                                         sl_indices removed);

/* Gives the row a new configuration. An index of `count` appends a row. */
bool sl_entity_table_set(sl_context *context, sl_entity_table *table, uint32_t index,
                         const sl_member *member);

/*
 * Indexes the rows, after which the table never changes. A copy needs the `old` and `removed` that
 * it was made from. For a new table, `old` is NULL.
 */
bool sl_entity_table_index(sl_context *context, sl_entity_table *table, const sl_entity_table *old,
                           sl_indices removed);

/* Returns whether sl_entity_table_copy would free much memory. */
static inline bool sl_entity_table_is_wasteful(const sl_entity_table *table)
{
    return sl_config_store_is_wasteful(table->store, table->totals.config_bytes);
}

/* The memory that the table keeps alive. */
static inline size_t sl_entity_table_bytes(const sl_entity_table *table)
{
    return sl_shared_bytes(table) + table->store->bytes;
}

#endif
