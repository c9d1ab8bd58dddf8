/* An indexed set of walls: a map's, or those that a query or a world adds to a map. */
#ifndef SL_SCENE_WALL_SET_H
#define SL_SCENE_WALL_SET_H

#include <sightline/scene.h>

#include <stdatomic.h>

#include "base/cache.h"
#include "base/id_table.h"
#include "index/edge_search.h"

/* Never changes once built. A zeroed set is empty. */
typedef struct sl_wall_set {
    const sl_wall *walls;
    uint32_t count;
    sl_id_table ids;
    sl_edge_grid grid;  /* an edge's owner is its wall's slot; an open wall's edges block nothing */
    sl_cache *roadmaps; /* NULL unless the set is kept; its owner clears this before freeing it */
    bool *is_door;      /* for each wall, if the set is kept; see sl_map_mark_door */
} sl_wall_set;

/*
 * Checks the walls and indexes a copy of them in the arena. They get slots, and any missing ids,
 * counting from `first_slot`. With `keep`, the copy owns its outlines and texts too.
 */
bool sl_wall_set_build(sl_context *context, sl_arena *arena, sl_wall_set *set, const sl_wall *walls,
                       size_t count, uint32_t first_slot, bool keep);

bool sl_check_wall(sl_context *context, const sl_wall *wall);

/* Set on the edges of every closed wall, so that a search can ask for all, whatever they block. */
enum { SL_ANY_CLOSED_WALL = 8 };

struct sl_map {
    atomic_size_t references;
    sl_arena arena;
    sl_wall_set set;
};

#endif
