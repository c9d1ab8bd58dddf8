/*
 * Keeps alive the configurations that an entity table points to. If each table held a reference to
 * each of them, adding one entity would touch them all. So a table's store holds only what that
 * table added, and refers to the previous table's store for the rest.
 */
#ifndef SL_WORLD_CONFIG_STORE_H
#define SL_WORLD_CONFIG_STORE_H

#include "world/entity_config.h"

typedef struct sl_config_store {
    sl_shared shared;
    const struct sl_config_store *previous; /* or NULL */
    const sl_entity_config **configs;
    size_t count, capacity;
    /* These two count the previous stores too. The bytes include those of the configurations. */
    size_t chain_length, bytes;
} sl_config_store;

/* Takes a reference to `previous`, which may be NULL. NULL fails the call. */
sl_config_store *sl_config_store_create(sl_context *context, sl_meter meter,
                                        const sl_config_store *previous, size_t capacity);

/* Takes over a reference to the configuration. The store must have room. */
void sl_config_store_add(sl_config_store *store, const sl_entity_config *config);

/*
 * Returns whether the store is wasteful, given the size of the configurations that are still in
 * use. The next table then starts a new chain, which lets go of the others.
 */
bool sl_config_store_is_wasteful(const sl_config_store *store, size_t used_bytes);

#endif
