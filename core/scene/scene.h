/*
 * The one scene type, whether inline, a map, a world or a rewound world: a shared map, a small
 * overlay of changes to it, and entities. It owns none of them.
 *
 * A wall's slot is its index in the map, or for an added wall the map's count plus its own index.
 * A changed map wall is hidden in the map and added again, with the rank of the one it replaces.
 */
#ifndef SL_SCENE_SCENE_H
#define SL_SCENE_SCENE_H

#include "scene/entity_set.h"
#include "scene/wall_set.h"

struct sl_scene {
    const sl_wall_set *map;
    const uint64_t *hidden; /* a bit for each of the map's walls, or NULL for none */
    const sl_wall_set *added;
    const uint32_t *ranks; /* each added wall's place in the order of all, or NULL for its slot */
    const sl_entity_set *entities;
};

/* Empty sets, for the parts that a scene lacks. */
extern const sl_wall_set SL_NO_WALLS;
extern const sl_entity_set SL_NO_ENTITIES;

static inline const sl_wall *sl_scene_wall(const sl_scene *scene, uint32_t slot)
{
    uint32_t in_map = scene->map->count;
    return slot < in_map ? &scene->map->walls[slot] : &scene->added->walls[slot - in_map];
}

/* Ranks are below 2^31. An owner that is not an added wall's slot is its own rank. */
static inline uint32_t sl_wall_rank(const sl_scene *scene, uint32_t slot)
{
    uint32_t added = slot - scene->map->count;
    return scene->ranks && added < scene->added->count ? scene->ranks[added] : slot;
}

static inline bool sl_wall_is_hidden(const sl_scene *scene, uint32_t slot)
{
    return scene->hidden && slot < scene->map->count &&
           (scene->hidden[slot / 64] >> (slot % 64) & 1);
}

/* `channel` is an sl_channel or SL_ANY_CLOSED_WALL, here and wherever walls are searched. */
static inline bool sl_edge_blocks(const sl_scene *scene, const sl_edge *edge, unsigned channel)
{
    return (edge->blocks & channel) && !sl_wall_is_hidden(scene, edge->owner);
}

/* Whether every edge of one of the scene's indexes is straight, and blocks from both sides. */
static inline bool sl_all_edges_block(const sl_scene *scene, const sl_edge_grid *index,
                                      unsigned channel)
{
    return (index->all_block & channel) && !scene->hidden;
}

static inline bool sl_scene_has_polygons(const sl_scene *scene)
{
    return scene->map->grid.holders || scene->added->grid.holders;
}

static inline bool sl_scene_has_walls(const sl_scene *scene)
{
    return scene->map->count > 0 || scene->added->count > 0;
}

#endif
