/* The private layout of a world, and of the update in which a tick builds the next world. */
#ifndef SL_WORLD_STATE_H
#define SL_WORLD_STATE_H

#include "world/entity_table.h"
#include "world/overlay.h"

/* The entities that one owner senses, by index, in no order. */
typedef struct sl_set {
    const uint32_t *items;    /* NULL for an owner that has no set */
    const double *lost_times; /* with a linger: for each item, INFINITY while it is sensed */
    uint32_t count;
} sl_set;

/* Memory that a stage's tasks leave to the world: an arena each, so that threads share none. */
typedef struct sl_task_arenas {
    sl_arena *items;
    size_t count;
} sl_task_arenas;

/* The sets of one kind of sense. Zeroed when no entity has that sense. */
typedef struct sl_sets {
    sl_set *of_entities, *of_teams;
    sl_task_arenas arenas; /* hold the items */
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

typedef struct sl_roster_entry sl_roster_entry;

/* See projectile/roster.h. */
typedef struct sl_roster {
    sl_roster_entry *items;
    size_t count;
} sl_roster;

typedef struct sl_deferred_index sl_deferred_index;
typedef struct sl_wall_graph sl_wall_graph;

/* Owns the entities, their index and the sets, which a world with trimmed history shares. */
typedef struct sl_world_storage {
    sl_shared shared;
    sl_sets sets[SL_SENSE_KINDS];
    const sl_wall_graph *wall_graph; /* for culling, or NULL; it lasts until the walls change */
    sl_task_arenas flight_arenas;    /* hold the ids in projectiles' states, and blasts' victims */
    sl_entity_row *departed;         /* see departures.h */
    uint32_t departed_count;
    /* For these, see storage.h. The blocks are NULL unless the world is large. */
    sl_shared *block;
    _Atomic(sl_shared *) spare_block;
    size_t spare_bytes;
    /* For these, see deferred_index.h. */
    bool is_index_deferred;
    _Atomic(sl_deferred_index *) deferred_index; /* NULL until a query needs it */
    sl_indices ended; /* sorted: projectiles that are still in the table, but not in the world */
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
    sl_roster roster;
    sl_entity_set entity_set;
    sl_scene scene;
    sl_history history;
};

static inline size_t sl_member_count(const sl_world *world)
{
    return world->table->count - world->storage->ended.count;
}

static inline uint32_t sl_count_with_departed(const sl_world *world)
{
    return world->table->count + world->storage->departed_count;
}

/* The index may be that of a departed entity. */
static inline const sl_entity_row *sl_row_of(const sl_world *world, uint32_t index)
{
    uint32_t count = world->table->count;
    return index < count ? &world->table->rows[index] : &world->storage->departed[index - count];
}

typedef struct sl_corner sl_corner;
typedef struct sl_trajectory sl_trajectory;

/* How an entity got from the old world to the new one. */
typedef enum sl_transition { SL_MOVED, SL_TELEPORTED, SL_ADDED } sl_transition;

/* One tick in progress. `world` is built from `before`, and is thrown away if anything fails. */
typedef struct sl_update {
    sl_context *context;
    const sl_tick *tick;
    const sl_world *before;
    sl_world *world;
    uint8_t *transitions; /* an sl_transition for each entity */
    /*
     * These map an index in one world to the entity with the same id in the other, or to
     * SL_NOWHERE. They are NULL when every entity keeps its index. An entity that is removed and
     * added again in one tick is mapped too.
     */
    uint32_t *old_indices, *new_indices;
    /* For each entity, or NULL; see trajectory.h. The arrays are NULL if nothing needs them. */
    const sl_corner **corners;
    const sl_trajectory **trajectories;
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

/* About how many bytes the index of this many entities takes. */
size_t sl_index_room(size_t count);

/* What a new world should have room for. Only `entities` is a limit. */
typedef struct sl_world_size {
    size_t entities, projectiles;
    bool has_index;
} sl_world_size;

/*
 * A world with room for its entities, and nothing else. It may reuse memory from `before`, which
 * is NULL for a first world. A NULL result fails the call.
 */
sl_world *sl_world_allocate(sl_context *context, sl_meter meter, sl_world_size size,
                            const sl_world *before);

/* The world's entities with no spatial index, which is enough for a selector. */
static inline sl_entity_set sl_unindexed_entities(const sl_world *world)
{
    return (sl_entity_set){
        .entities = world->entities, .count = world->table->count, .ids = world->table->ids};
}

/* Builds the scene, once the walls and the entities are final. */
bool sl_world_index(sl_context *context, sl_world *world);

/*
 * The index of the entity with this id. If there is none, the call fails and blames item `index` of
 * the tick's `list`.
 */
uint32_t sl_require_entity(const sl_update *update, sl_id id, const char *list, size_t index);

#endif
