#include <sightline/proximity.h>

#include "geometry/check.h"
#include "geometry/meet.h"
#include "scene/body.h"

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
        sl_obstacles obstacles = {.scene = scene, .channel = SL_ANY_CLOSED_WALL};
        sl_indices slots = sl_overlapped(context, &obstacles, sl_shape_edges(context, shape), NULL,
                                         SL_ANY_OVERLAP);
        *walls = list_walls(context, scene, slots);
    }
    return sl_end(context, mark);
}

static bool entities_overlap(sl_context *context, const sl_entity_set *set, sl_disc_pair pair)
{
    const sl_disc *first = pair.first;
    const sl_disc *second = pair.second;
    if (first->flags & second->flags & SL_IS_DISC) {
        return sl_compare_distance(first->center, second->center, second->center, first->radius,
                                   second->radius) < 0;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_meeting meeting =
        sl_shapes_meet(context, sl_entity_edges(context, &set->entities[first->number]),
                       sl_entity_edges(context, &set->entities[second->number]));
    sl_arena_rewind(&context->scratch, mark);
    return meeting == SL_OVERLAPPING;
}

static sl_pair_list find_pairs(sl_context *context, const sl_entity_set *set,
                               const sl_filter *filter)
{
    sl_selector selector = sl_select(context, set, filter);
    sl_disc_pairs near = {0};
    sl_entity_grid_pairs(context, &set->grid, &near);
    sl_pair *pairs = sl_spend(context, near.count) ? SL_RESULT(context, sl_pair, near.count) : NULL;
    size_t count = 0;
    for (size_t i = 0; pairs && i < near.count && !sl_failed(context); i++) {
        sl_disc_pair pair = near.items[i];
        if (sl_selects(context, &selector, pair.first) &&
            sl_selects(context, &selector, pair.second) && entities_overlap(context, set, pair)) {
            uint32_t one = pair.first->number;
            uint32_t other = pair.second->number;
            pairs[count++] = (sl_pair){&set->entities[one < other ? one : other],
                                       &set->entities[one < other ? other : one]};
        }
    }
    return (sl_pair_list){pairs, count};
}

sl_status sl_overlapping_pairs(sl_context *context, const sl_scene *scene, const sl_filter *filter,
                               sl_pair_list *pairs)
{
    sl_arena_mark mark = sl_begin(context);
    *pairs = find_pairs(context, scene->entities, filter);
    return sl_end(context, mark);
}
