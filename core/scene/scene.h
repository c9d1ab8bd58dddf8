/*
 * The scene that every query runs against, whether inline, a map, a world or a rewound world. It
 * has groups of walls, and entities, and owns none of them.
 *
 * Each group has its own index, so walls can be added without indexing the others again. The first
 * group is the map. A wall's slot is its number, counted through all the groups. Its rank is its
 * place in the order that results and ties follow. A wall is changed by masking it in its group and
 * adding the new version, with the same rank, to a later group.
 */
#ifndef SL_SCENE_SCENE_H
#define SL_SCENE_SCENE_H

#include "scene/channel.h"
#include "scene/entity_set.h"
#include "scene/wall_set.h"

enum { SL_MAX_WALL_GROUPS = 12 };

typedef struct sl_wall_group {
    const sl_wall_set *set;
    uint32_t first_slot;
    const uint32_t *ranks;  /* rising, and below 2^31; NULL if each wall's rank is its slot */
    const uint64_t *masked; /* a bit for each wall, or NULL if none is masked */
    double magnitude;       /* of the largest coordinate of the walls that are not masked */
} sl_wall_group;

static inline sl_wall_group sl_group_of_set(const sl_wall_set *set, uint32_t first_slot)
{
    return (sl_wall_group){.set = set, .first_slot = first_slot, .magnitude = set->grid.magnitude};
}

struct sl_scene {
    const sl_wall_group *groups;
    uint32_t group_count;
    uint32_t slot_count;
    double magnitude; /* the largest of the groups', so the same however the walls are grouped */
    bool has_masked_walls;
    bool has_polygons;
    const sl_entity_set *entities;
    unsigned channel;    /* a view's: replaces each query's default channel, unless 0 */
    sl_indices excluded; /* a view's: the sorted slots of the walls that it masks */
};

/* Empty sets, for the parts that a scene lacks. */
extern const sl_wall_set SL_NO_WALLS;
extern const sl_entity_set SL_NO_ENTITIES;

/* A scene of these groups, which it borrows, and no entities. */
sl_scene sl_scene_of_groups(const sl_wall_group *groups, uint32_t count);

static inline const sl_wall_group *sl_group_of_slot(const sl_scene *scene, uint32_t slot)
{
    assert(slot < scene->slot_count);
    const sl_wall_group *group = scene->groups;
    while (slot - group->first_slot >= group->set->count) {
        group++;
    }
    return group;
}

static inline const sl_wall *sl_scene_wall(const sl_scene *scene, uint32_t slot)
{
    const sl_wall_group *group = sl_group_of_slot(scene, slot);
    return &group->set->walls[slot - group->first_slot];
}

/* An owner that is not a wall's slot is its own rank. */
static inline uint32_t sl_wall_rank(const sl_scene *scene, uint32_t slot)
{
    if (slot >= scene->slot_count) {
        return slot;
    }
    const sl_wall_group *group = sl_group_of_slot(scene, slot);
    return group->ranks ? group->ranks[slot - group->first_slot] : slot;
}

/* If not, the order of the slots is that of the ranks. */
static inline bool sl_has_reordered_walls(const sl_scene *scene)
{
    return scene->group_count > 1 && scene->groups[1].ranks;
}

static inline bool sl_group_masks(const sl_wall_group *group, uint32_t slot)
{
    uint32_t index = slot - group->first_slot;
    return group->masked && (group->masked[index / 64] >> (index % 64) & 1);
}

static inline bool sl_wall_is_masked(const sl_scene *scene, uint32_t slot)
{
    return scene->has_masked_walls &&
           (sl_group_masks(sl_group_of_slot(scene, slot), slot) ||
            (scene->excluded.count > 0 && sl_sorted_indices_have(scene->excluded, slot)));
}

/* The channel for a query that names none, and usually meets the walls of `usual`. */
static inline unsigned sl_scene_channel(const sl_scene *scene, unsigned usual)
{
    return sl_channel_or(scene->channel, usual);
}

/* The channel whose walls hide things in this scene. */
static inline unsigned sl_sight_channel(const sl_scene *scene)
{
    return sl_scene_channel(scene, SL_SIGHT);
}

/* The channel for a query that may name one in `given`. */
static inline unsigned sl_query_channel(const sl_scene *scene, sl_channel given, unsigned usual)
{
    return sl_channel_or(given, sl_scene_channel(scene, usual));
}

/* `channel` is an sl_channel or SL_ANY_CLOSED_WALL, here and wherever walls are searched. */
static inline bool sl_edge_blocks(const sl_scene *scene, const sl_edge *edge, unsigned channel)
{
    return (edge->blocks & channel) && !sl_wall_is_masked(scene, edge->owner);
}

/* Whether every edge of the group is straight, and blocks from both sides. */
static inline bool sl_all_edges_block(const sl_scene *scene, const sl_wall_group *group,
                                      unsigned channel)
{
    return (group->set->grid.common_channels & channel) && !group->masked &&
           scene->excluded.count == 0;
}

static inline bool sl_scene_has_walls(const sl_scene *scene)
{
    return scene->slot_count > 0;
}

#endif
