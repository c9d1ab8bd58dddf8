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

/* A long entity, such as a lift, may be far from bounds that the circle around it meets. */
static bool lies_outside(const sl_entity *entity, sl_bounds bounds, double size)
{
    sl_vec turn = entity->angle == 0 ? (sl_vec){1, 0} : sl_direction(entity->angle);
    const sl_bounds own = sl_shape_bounds(&entity->shape);
    sl_vec center = sl_add(entity->position, sl_rotate(sl_bounds_center(own), turn));
    sl_vec half = sl_scale(sl_sub(own.max, own.min), 0.5);
    sl_vec turned = {fabs(turn.x) * half.x + fabs(turn.y) * half.y,
                     fabs(turn.y) * half.x + fabs(turn.x) * half.y};
    const sl_bounds placed = {sl_sub(center, turned), sl_add(center, turned)};
    return !sl_bounds_intersect(bounds, sl_bounds_grow(placed, sl_tolerance(size)));
}

/* Returns false if the entity can be neither listed nor left out. */
static bool add_entity(const sl_entity *entity, uint32_t number, sl_bounds bounds,
                       sl_neighborhood *near)
{
    if (sl_shape_is_disc(&entity->shape)) {
        const sl_edge disc = {entity->position, entity->position, entity->shape.radius,
                              .owner = SL_ENTITY_OWNER | number};
        return insert_disc(&near->edges, near->wall_edges, &disc);
    }
    double size = sl_magnitude(entity->position) + sl_shape_reach(&entity->shape);
    near->size = sl_max(near->size, size);
    return lies_outside(entity, bounds, size);
}

/* An index of entities may be padded for moves to come, so this looks at where each really is. */
bool sl_list_disc_entities(sl_context *context, const sl_obstacles *obstacles,
                           const sl_swept_box *swept, sl_neighborhood *near)
{
    const sl_entity_set *set = obstacles->scene->entities;
    const sl_bounds bounds = sl_swept_box_bounds(swept);
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_discs found = {0};
    sl_entity_grid_gather(context, &set->grid, swept, &found);
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        const sl_entity *entity = &set->entities[found.items[i]->number];
        found.items[count] = found.items[i];
        count += gap_to(bounds, entity->position) <= reach_of(entity);
    }
    bool is_whole = true;
    for (size_t i = 0; i < count && is_whole; i++) {
        if (sl_selects(context, obstacles->entities, found.items[i])) {
            uint32_t number = found.items[i]->number;
            is_whole = add_entity(&set->entities[number], number, bounds, near);
        }
    }
    sl_arena_rewind(&context->scratch, mark);
    return is_whole;
}
