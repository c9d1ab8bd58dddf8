/* Lists the entities of a neighbourhood. */
#include "motion/neighborhood.h"

static bool insert_disc(sl_few_edges *edges, size_t first, const sl_edge *disc)
{
    if (edges->count == SL_FEW_EDGES) {
        return false;
    }
    size_t place = edges->count++;
    for (; place > first && edges->items[place - 1].owner > disc->owner; place--) {
        edges->items[place] = edges->items[place - 1];
    }
    edges->items[place] = *disc;
    return true;
}

/* The larger of the gaps along the two axes; negative inside the bounds. */
static double gap_to(sl_bounds bounds, sl_vec point)
{
    return sl_max(sl_max(bounds.min.x - point.x, point.x - bounds.max.x),
                  sl_max(bounds.min.y - point.y, point.y - bounds.max.y));
}

static double reach_of(const sl_entity *entity)
{
    return sl_shape_is_disc(&entity->shape) ? entity->shape.radius : sl_shape_reach(&entity->shape);
}

/* An index of entities may be padded for moves to come, so this looks at where each really is. */
bool sl_list_disc_entities(sl_context *context, const sl_obstacles *obstacles,
                           const sl_swept_box *swept, sl_few_edges *edges)
{
    const sl_entity_set *set = obstacles->scene->entities;
    const sl_bounds bounds = sl_swept_box_bounds(swept);
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_discs found = {0};
    sl_entity_grid_gather(context, &set->grid, swept, &found);
    size_t near = 0;
    for (size_t i = 0; i < found.count; i++) {
        const sl_entity *entity = &set->entities[found.items[i]->number];
        found.items[near] = found.items[i];
        near += gap_to(bounds, entity->position) <= reach_of(entity);
    }
    size_t first = edges->count;
    bool is_whole = true;
    for (size_t i = 0; i < near && is_whole; i++) {
        const sl_entity *entity = &set->entities[found.items[i]->number];
        if (sl_selects(context, obstacles->entities, found.items[i])) {
            const sl_edge disc = {entity->position, entity->position, entity->shape.radius,
                                  .owner = SL_ENTITY_OWNER | found.items[i]->number};
            is_whole = sl_shape_is_disc(&entity->shape) && insert_disc(edges, first, &disc);
        }
    }
    sl_arena_rewind(&context->scratch, mark);
    return is_whole;
}
