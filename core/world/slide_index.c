/* Indexes a world's entities with a leeway for each, and keeps count of how much of it is used. */
#include "world/slide_index.h"

#include "geometry/tolerance.h"
#include "index/entity_grid_build.h"
#include "world/trajectory.h"

/* The room left for moves that cannot be foreseen, in multiples of their likely length. */
enum { LEAST_ROOM = 2, MAX_ROOM = 16 };

void sl_slide_index_begin(sl_slide_index *index, const sl_update *update, const uint32_t *movers)
{
    *index = (sl_slide_index){
        .update = update,
        .movers = movers,
        .set = sl_unindexed_entities(update->world),
        .scene = update->world->overlay->scene,
        .room = LEAST_ROOM,
        .mark = sl_arena_save(&update->context->scratch),
    };
    index->scene.entities = &index->set;
}

/* Gives each mover its leeway. Returns the leeway that every entity needs for being pushed. */
static double allow_for_slides(sl_slide_index *index, size_t first)
{
    const sl_tick *tick = index->update->tick;
    double likely_shove = 0;
    for (size_t i = first; i < tick->slide_count; i++) {
        const sl_slide *slide = &tick->slide[i];
        double reach = sl_shape_reach(&index->set.entities[index->movers[i]].shape) + slide->skin;
        index->leeways[index->movers[i]] += sl_length(slide->by) + index->room * reach;
        if (slide->push) {
            /* The cap keeps one very fast pusher from making every search wide. */
            likely_shove = sl_max(likely_shove, sl_min(sl_length(slide->by), reach));
        }
    }
    return index->room * likely_shove;
}

bool sl_slide_index_refresh(sl_slide_index *index, size_t first_slide)
{
    sl_context *context = index->update->context;
    uint32_t count = index->set.count;
    if (index->leeways && index->overrun == 0) {
        return true;
    }
    sl_arena_rewind(&context->scratch, index->mark);
    index->leeways = sl_allocate_zeroed(context, &context->scratch, count, sizeof(double));
    sl_disc *discs = SL_SCRATCH(context, sl_disc, count);
    if (!index->leeways || !discs ||
        !sl_spend(context, 4 * (index->update->tick->slide_count + count))) {
        return false;
    }
    double shove_room = allow_for_slides(index, first_slide);
    index->room = sl_min(2 * index->room, MAX_ROOM);
    index->overrun = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sl_entity *entity = &index->set.entities[i];
        double leeway = index->leeways[i] + shove_room;
        double rounding = sl_tolerance(sl_magnitude(entity->position) + leeway);
        index->leeways[i] = leeway + rounding;
        double radius = sl_shape_reach(&entity->shape) + index->leeways[i] + rounding;
        discs[i] = (sl_disc){entity->position, radius, i, entity->sensor ? SL_IS_SENSOR : 0};
    }
    return sl_entity_grid_build(context, &context->scratch, &index->set.grid, discs, count);
}

void sl_slide_index_move(sl_slide_index *index, uint32_t entity, const sl_movement *movement)
{
    if (index->leeways) {
        sl_vec start = index->set.entities[entity].position;
        index->leeways[entity] -= sl_distance(start, movement->position);
        index->overrun = sl_max(index->overrun, -index->leeways[entity]);
    }
    sl_move_entity(index->update, entity, movement);
}

sl_indices sl_slide_index_near(const sl_slide_index *index, sl_vec from, sl_vec to, double radius)
{
    sl_context *context = index->update->context;
    const sl_swept_box searched = sl_swept_box_along(from, to, radius + index->overrun);
    const sl_swept_box wanted = sl_swept_box_along(from, to, radius);
    sl_discs discs = {0};
    sl_entity_grid_gather(context, &index->set.grid, &searched, &discs);
    sl_indices near = {0};
    for (size_t i = 0; i < discs.count && sl_spend(context, 2); i++) {
        const sl_entity *entity = &index->set.entities[discs.items[i]->number];
        if (sl_swept_box_may_intersect(&wanted, entity->position, entity->position,
                                       sl_shape_reach(&entity->shape))) {
            SL_PUSH(context, &near, discs.items[i]->number);
        }
    }
    sl_sort_indices(near.items, near.count);
    return near;
}
