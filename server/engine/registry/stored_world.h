/*
 * A named world: its latest state, and what the core does not know of it. Readers take a reference
 * to the state, so they see whole ticks and never hold one up. Any thread may call these.
 */
#ifndef ENGINE_REGISTRY_STORED_WORLD_H
#define ENGINE_REGISTRY_STORED_WORLD_H

#include <sightline/world.h>

#include "registry/stored_map.h"

/* A tick's request and reply, kept so that a retry gets the same answer. */
typedef struct tick_receipt tick_receipt;

typedef struct stored_world {
    registry_entry entry;
    const registry *home; /* the registry that it was made for */
    stored_map *map;      /* the one that it was made on, even if that is gone now; or NULL */
    sl_id epoch;          /* may be absent */
    double ttl;           /* may be INFINITY */
    uint64_t saved_tick;  /* with --data; once the world is published, only checkpoints use it */

    pthread_mutex_t ticking; /* held through a whole tick; guards the next two */
    tick_receipt *receipt;   /* of the last tick, if that had a number; from malloc */
    size_t receipt_bytes;
    atomic_size_t history_bytes; /* what trimming its history can free; changed under `ticking` */
    atomic_uint_least64_t last_work; /* of its last tick, as a forecast of the next */

    pthread_mutex_t lock; /* held for an instant; guards the next three */
    sl_world *state;
    double last_used;
    size_t spare_bytes; /* as the budget's `cached` counts them */

    char epoch_text[];
} stored_world;

/*
 * Takes references of its own to the state and the map. The caller holds one to the result. On
 * failure it returns NULL and sets the error.
 */
stored_world *stored_world_create(const registry *worlds, const char *name, sl_world *state,
                                  stored_map *map, sl_id epoch, double ttl, error_info *failure);

/* Returns a new reference to the world and restarts its ttl, or NULL with a not_found error. */
stored_world *stored_world_find(registry *worlds, const char *name, error_info *failure);

/* Returns a new reference to the latest state. This does not restart the ttl. */
sl_world *stored_world_state(stored_world *world);

/* A world that has expired stays expired, and is treated as absent. */
bool stored_world_has_expired(stored_world *world);

/*
 * Makes a tick final. Hold `ticking`. The world takes a reference to the state, and takes over the
 * receipt (or NULL), whose bytes are reserved in the memory budget.
 */
void stored_world_advance(stored_world *world, sl_world *state, tick_receipt *receipt,
                          size_t receipt_bytes);

/*
 * Tells the budget how much spare memory the world has, so that it can be dropped for other uses.
 * Call it after dropping that, and after every tick, even one that fails.
 */
void stored_world_count_spare(stored_world *world);

/* Cuts the world's history down to `bytes`, and returns whether it did. A world in the
 * middle of a tick is left alone, unless `may_wait` is set. */
bool stored_world_trim_history(stored_world *world, size_t bytes, bool may_wait);

#endif
