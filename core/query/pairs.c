/* All overlapping pairs of entities: the index proposes pairs, and exact tests confirm them. */
#include <sightline/proximity.h>

#include "geometry/intersect.h"
#include "scene/scene.h"

static bool discs_overlap(const sl_disc *first, const sl_disc *second)
{
    sl_vec offset = sl_sub(first->center, second->center);
    double reach = first->radius + second->radius;
    /* The kernels propose few pairs that do not overlap, and most overlap by far. */
    return sl_dot(offset, offset) + SL_SMALLEST_TRUSTED < reach * reach * (1 - SL_ROUNDING) ||
           sl_compare_distance(first->center, second->center, second->center, first->radius,
                               second->radius) < 0;
}

static bool entities_overlap(sl_context *context, const sl_entity_set *set, const sl_disc *first,
                             const sl_disc *second)
{
    if (first->flags & second->flags & SL_IS_DISC) {
        return discs_overlap(first, second);
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_intersection meeting =
        sl_intersect_shapes(context, sl_entity_edges(context, &set->entities[first->number]),
                            sl_entity_edges(context, &set->entities[second->number]));
    sl_arena_rewind(&context->scratch, mark);
    return meeting == SL_OVERLAPPING;
}

static sl_pair in_order(const sl_entity *entities, uint32_t one, uint32_t other)
{
    uint32_t earlier = one < other ? one : other;
    return (sl_pair){&entities[earlier], &entities[one + other - earlier]};
}

/* Writes the pairs of the batch that are selected and overlap. Returns where they end. */
static sl_pair *confirm(sl_context *context, sl_selector selector, sl_pair_batch batch,
                        sl_pair *next)
{
    const sl_entity *entities = selector.set->entities;
    for (size_t i = 0; i < batch.count && !sl_failed(context); i++) {
        sl_pair_mask match = batch.items[i];
        const sl_disc disc = batch.discs[match.disc];
        unsigned lanes = sl_selects(context, &selector, &disc) ? match.lanes : 0;
        for (; lanes; lanes &= lanes - 1) {
            const sl_disc *other = &batch.others[match.window + (uint32_t)__builtin_ctz(lanes)];
            if (sl_selects(context, &selector, other) &&
                entities_overlap(context, selector.set, &disc, other)) {
                *next++ = in_order(entities, disc.number, other->number);
            }
        }
    }
    return next;
}

static sl_pair_list find_pairs(sl_context *context, const sl_entity_set *set,
                               const sl_filter *filter)
{
    sl_selector selector = sl_select(context, set, filter);
    sl_disc_pairs near = {0};
    sl_entity_grid_pairs(context, &set->grid, &near);
    sl_pair *pairs = sl_spend(context, near.count) ? SL_RESULT(context, sl_pair, near.count) : NULL;
    if (!pairs) {
        return (sl_pair_list){0};
    }
    sl_pair *end = pairs;
    for (size_t i = 0; i < near.batches.count; i++) {
        end = confirm(context, selector, near.batches.items[i], end);
    }
    assert(end <= pairs + near.count);
    return (sl_pair_list){pairs, (size_t)(end - pairs)};
}

sl_status sl_overlapping_pairs(sl_context *context, const sl_scene *scene, const sl_filter *filter,
                               sl_pair_list *pairs)
{
    sl_arena_mark mark = sl_begin(context);
    *pairs = find_pairs(context, scene->entities, filter);
    return sl_end(context, mark);
}
