/*
 * Each slide meets the entities where the slides before it left them. Indexing them anew for each
 * would be quadratic, so they are indexed once, with room for all the moves that are to come.
 */
#include "world/slide.h"

#include "geometry/tolerance.h"
#include "world/trajectory.h"

#include "index/entity_grid_build.h"

/* The room left for being pushed out of an overlap, in multiples of a body's reach. */
enum { LEAST_PUSH_ROOM = 2, MAX_PUSH_ROOM = 16 };

typedef struct slide_run {
    const sl_update *update;
    uint32_t *movers; /* for each slide, its entity */
    double *leeways;  /* for each entity, how far it may stray before the index is wrong */
    sl_entity_set set;
    sl_scene scene;
    bool is_indexed;
    double push_room;   /* doubles whenever a leeway proves too small, so that few do */
    sl_arena_mark mark; /* scratch memory after this is the index's */
} slide_run;

static bool find_movers(slide_run *run)
{
    const sl_tick *tick = run->update->tick;
    run->movers = SL_SCRATCH(run->update->context, uint32_t, tick->slide_count);
    for (size_t i = 0; run->movers && i < tick->slide_count; i++) {
        run->movers[i] = sl_require_entity(run->update, tick->slide[i].id, "slide", i);
        if (run->movers[i] == SL_NOWHERE) {
            return false;
        }
    }
    return run->movers != NULL;
}

static bool index_for_slides_from(slide_run *run, size_t first)
{
    sl_context *context = run->update->context;
    const sl_tick *tick = run->update->tick;
    const sl_entity *entities = run->set.entities;
    sl_arena_rewind(&context->scratch, run->mark);
    run->leeways = sl_allocate_zeroed(context, &context->scratch, run->set.count, sizeof(double));
    sl_disc *discs = SL_SCRATCH(context, sl_disc, run->set.count);
    if (!run->leeways || !discs || !sl_spend(context, 4 * (tick->slide_count + run->set.count))) {
        return false;
    }
    for (size_t i = first; i < tick->slide_count; i++) {
        const sl_slide *slide = &tick->slide[i];
        double push_out =
            run->push_room * (sl_shape_reach(&entities[run->movers[i]].shape) + slide->skin);
        run->leeways[run->movers[i]] += sl_length(slide->by) + push_out;
    }
    run->push_room = sl_min(2 * run->push_room, MAX_PUSH_ROOM);
    for (uint32_t i = 0; i < run->set.count; i++) {
        const sl_entity *entity = &entities[i];
        double rounding = sl_tolerance(sl_magnitude(entity->position) + run->leeways[i]);
        run->leeways[i] += rounding;
        double radius = sl_shape_reach(&entity->shape) + run->leeways[i] + rounding;
        discs[i] = (sl_disc){entity->position, radius, i, entity->sensor ? SL_IS_SENSOR : 0};
    }
    run->is_indexed = true;
    return sl_entity_grid_build(context, &context->scratch, &run->set.grid, discs, run->set.count);
}

static bool slide_one(slide_run *run, size_t number, sl_movement *movement)
{
    sl_context *context = run->update->context;
    const sl_slide *slide = &run->update->tick->slide[number];
    if (slide->filter.has_layers && !run->is_indexed && !index_for_slides_from(run, number)) {
        return false;
    }
    uint32_t mover = run->movers[number];
    sl_entity *entity = &run->update->world->entities[mover];
    sl_move_query query = {entity->position,
                           slide->by,
                           sl_placed(context, &entity->shape, (sl_vec){0, 0}, entity->angle),
                           slide->skin,
                           slide->filter,
                           slide->options};
    query.filter.subject = entity->id;
    if (sl_failed(context) ||
        !sl_nested(context, sl_move(context, &run->scene, &query, movement))) {
        return false;
    }
    if (run->is_indexed) {
        run->leeways[mover] -= sl_distance(entity->position, movement->position);
        run->is_indexed = run->leeways[mover] >= 0;
    }
    sl_move_entity(run->update, mover, movement);
    return true;
}

bool sl_apply_slides(const sl_update *update, sl_tick_report *report)
{
    sl_context *context = update->context;
    slide_run run = {
        .update = update,
        .set = sl_unindexed_entities(update->world),
        .scene = update->world->overlay->scene,
        .push_room = LEAST_PUSH_ROOM,
    };
    run.scene.entities = &run.set;
    sl_movement *movements = SL_RESULT(context, sl_movement, update->tick->slide_count);
    if (!movements || !find_movers(&run)) {
        return false;
    }
    run.mark = sl_arena_save(&context->scratch);
    for (size_t i = 0; i < update->tick->slide_count; i++) {
        if (!slide_one(&run, i, &movements[i])) {
            return sl_blame(context, "slide", i);
        }
    }
    report->slid = movements;
    return true;
}
