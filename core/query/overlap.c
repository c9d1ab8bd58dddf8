/* The overlap queries: finds the entities and the walls that a shape overlaps. */
#include <sightline/proximity.h>

#include "geometry/check.h"
#include "motion/body.h"

sl_status sl_overlapping_entities(sl_context *context, const sl_scene *scene, const sl_shape *shape,
                                  const sl_filter *filter, sl_entity_list *entities)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_shape(context, shape)) {
        sl_selector selector = sl_select(context, scene->entities, filter);
        sl_obstacles obstacles = {.scene = scene, .entities = &selector};
        sl_indices owners = sl_overlapped(context, &obstacles, sl_shape_edges(context, shape), NULL,
                                          SL_ANY_OVERLAP);
        for (size_t i = 0; i < owners.count; i++) {
            owners.items[i] -= SL_ENTITY_OWNER;
        }
        *entities = sl_list_entities(context, scene->entities, owners);
    }
    return sl_end(context, mark);
}

typedef struct ranked_wall {
    uint32_t rank;
    const sl_wall *wall;
} ranked_wall;

static int compare_ranks(const void *a, const void *b)
{
    return SL_COMPARE(((const ranked_wall *)a)->rank, ((const ranked_wall *)b)->rank);
}

static sl_wall_list list_walls(sl_context *context, const sl_scene *scene, sl_indices slots)
{
    ranked_wall *ranked = SL_SCRATCH(context, ranked_wall, slots.count);
    const sl_wall **walls = SL_RESULT(context, const sl_wall *, slots.count);
    if (!ranked || !walls) {
        return (sl_wall_list){0};
    }
    for (size_t i = 0; i < slots.count; i++) {
        uint32_t slot = slots.items[i];
        ranked[i] = (ranked_wall){sl_wall_rank(scene, slot), sl_scene_wall(scene, slot)};
    }
    sl_sort(ranked, slots.count, sizeof *ranked, compare_ranks);
    for (size_t i = 0; i < slots.count; i++) {
        walls[i] = ranked[i].wall;
    }
    return (sl_wall_list){walls, slots.count};
}

sl_status sl_overlapping_walls(sl_context *context, const sl_scene *scene, const sl_shape *shape,
                               sl_wall_list *walls)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_shape(context, shape)) {
        sl_obstacles obstacles = {.scene = scene,
                                  .channel = sl_scene_channel(scene, SL_ANY_CLOSED_WALL)};
        sl_indices slots = sl_overlapped(context, &obstacles, sl_shape_edges(context, shape), NULL,
                                         SL_ANY_OVERLAP);
        *walls = list_walls(context, scene, slots);
    }
    return sl_end(context, mark);
}
