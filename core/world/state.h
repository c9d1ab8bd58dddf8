/* The inside of a world, and the update in which a tick builds the next one. */
#ifndef SL_WORLD_STATE_H
#define SL_WORLD_STATE_H

#include "world/entity_table.h"
#include "world/overlay.h"

/* Members, by their index, in no order. */
typedef struct sl_set {
    const uint32_t *items;    /* NULL for an owner that has no set */
    const double *lost_times; /* with a linger: for each item, INFINITY while it is sensed */
    uint32_t count;
} sl_set;

/* The sets of one kind of sense. Zeroed when no member has it. */
typedef struct sl_sets {
    sl_set *of_entities, *of_teams;
    sl_arena *arenas; /* hold the members' items: one for each task, so that threads share none */
    size_t arena_count;
} sl_sets;

typedef struct sl_frame sl_frame;

typedef struct sl_history_entry {
    const sl_frame *frame;
    size_t new_bytes; /* what the frame holds and the entry before it does not */
} sl_history_entry;

typedef struct sl_history {
    double seconds;
    size_t max_bytes;
    const sl_history_entry *entries; /* oldest first; the last is the present */
    size_t count;
    size_t past_bytes; /* what dropping all but the last entry would free */
} sl_history;

static inline const sl_frame *sl_latest_frame(const sl_history *history)
{
    return history->entries[history->count - 1].frame;
}

/* Holds the entities, their index and the sets, so that a world with less history can share them.
 */
typedef struct sl_world_storage {
    sl_shared shared;
    sl_sets sets[SL_SENSE_KINDS];
} sl_world_storage;

struct sl_world {
    sl_shared shared; /* holds only the history's entries */
    uint64_t tick;
    double time;
    bool has_ticked;
    const sl_overlay *overlay;
    const sl_entity_table *table;
    sl_world_storage *storage;
    sl_entity *entities; /* in the table's order */
    sl_entity_set entity_set;
    sl_scene scene;
    sl_history history;
};

/* How a member came to be where it is, from most to least like the member that it was. */
typedef enum sl_transition { SL_MOVED, SL_TELEPORTED, SL_ADDED } sl_transition;

typedef struct sl_update {
    sl_context *context;
    const sl_tick *tick;
    const sl_world *before;
    sl_world *world;
    uint8_t *transitions; /* an sl_transition for each member */
    /* Where the member with the same id is in the other world, or SL_NOWHERE. NULL when every
     * member keeps its index. One that is removed and added again has the same id. */
    uint32_t *old_indices, *new_indices;
    sl_vec *slide_starts; /* where each member stood before the slides; NULL if there are none */
    size_t new_config_bytes;
} sl_update;

static inline uint32_t sl_old_index(const sl_update *update, uint32_t index)
{
    return update->old_indices ? update->old_indices[index] : index;
}

static inline uint32_t sl_new_index(const sl_update *update, uint32_t old_index)
{
    return update->new_indices ? update->new_indices[old_index] : old_index;
}

/* A world with room for this many entities, and nothing else. NULL fails the call. */
sl_world *sl_world_allocate(sl_context *context, sl_meter meter, size_t count);

/* Makes the scene, once the overlay and the table are set and the entities stand still. */
bool sl_world_index(sl_context *context, sl_world *world);

/* The index of the member that item `index` of a tick's `list` names; SL_NOWHERE fails the call. */
uint32_t sl_require_entity(const sl_update *update, sl_id id, const char *list, size_t index);

#endif
