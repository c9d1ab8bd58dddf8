/*
 * A world's walls: a base, which is its map or else the walls that it was made with, and the
 * world's changes on top of that.
 *
 * The changes are kept as a log-structured merge tree keeps its keys. The walls that a tick writes
 * form a new group, which absorbs the groups below it until the next is several times larger. So
 * there are few groups, a wall is indexed again only a few times in its life, and successive
 * overlays share all but their smallest groups.
 */
#ifndef SL_WORLD_OVERLAY_H
#define SL_WORLD_OVERLAY_H

#include <sightline/world.h>

#include "base/shared.h"
#include "scene/scene.h"

/* Holds the objects that own one group's memory, and counts what is not masked. */
typedef struct sl_group_storage {
    const void *walls;       /* NULL for a map or an empty base */
    const void *hidden_bits; /* NULL if no wall is masked */
    size_t live_walls, live_edges;
    bool needs_measuring;  /* an outermost wall was masked, in an unfinished copy */
    size_t outermost_edge; /* where measuring starts */
} sl_group_storage;

typedef struct sl_overlay {
    sl_shared shared;
    sl_map *map;                              /* or NULL */
    sl_wall_group groups[SL_MAX_WALL_GROUPS]; /* the first is the base */
    sl_group_storage storage[SL_MAX_WALL_GROUPS];
    sl_scene scene;     /* of the groups in use, without entities */
    uint32_t next_rank; /* for the next new wall */
} sl_overlay;

/* A wall's rank is its place in the world's order of walls, which breaks ties between hits. */
typedef struct sl_ranked_wall {
    uint32_t rank;
    const sl_wall *wall;
} sl_ranked_wall;

typedef SL_LIST(sl_ranked_wall) sl_ranked_walls;

/* Makes an overlay whose base is the map, or else the walls. NULL fails the call. */
sl_overlay *sl_overlay_of_base(sl_context *context, sl_meter meter, sl_map *map,
                               const sl_wall *walls, size_t count);

/* Makes a copy that shares every group. The two functions below change it. NULL fails the call. */
sl_overlay *sl_overlay_copy(sl_context *context, const sl_overlay *overlay);

/* Masks a wall of the copy, or unmasks one. `original` is the overlay that was copied. */
bool sl_overlay_mask(sl_context *context, sl_overlay *copy, const sl_overlay *original,
                     uint32_t slot, bool is_masked);

/* Adds the walls, which may be none, and merges groups as needed. This finishes the copy. */
bool sl_overlay_add(sl_context *context, sl_overlay *copy, sl_ranked_walls walls);

/* Returns the wall's slot, or SL_NOWHERE. */
uint32_t sl_overlay_find(const sl_overlay *overlay, sl_id id);

size_t sl_overlay_wall_count(const sl_overlay *overlay);

/* Counts the edges of the walls that are not the map's. */
size_t sl_overlay_own_edge_count(const sl_overlay *overlay);

/* Returns the memory that the overlay holds and `other` does not. `other` may be NULL. */
size_t sl_overlay_bytes(const sl_overlay *overlay, const sl_overlay *other);

/* See sl_world_walls. */
void sl_overlay_list(sl_context *context, const sl_overlay *overlay, bool on_map,
                     sl_wall_list *walls, sl_id_list *removed);

#endif
