/*
 * Each slide meets the entities where the slides before it left them. Indexing them anew for each
 * would be quadratic, so they are indexed once, with room for all the moves that are to come.
 */
#include "world/entity_edits.h"

#include "index/entity_grid_build.h"

/* The room left for being pushed out of an overlap, in multiples of a body's reach. */
enum { LEAST_GENEROUS = 2, MAX_GENEROUS = 16 };

typedef struct slide_run {
    const sl_update *update;
    uint32_t *movers; /* for each slide, its member */
    double *leeways;  /* for each member, how far it may stray before the index is wrong */
    sl_entity_set set;
    sl_scene scene;
    bool is_indexed;
    double generosity;  /* doubles whenever a leeway proves too small, so that few do */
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
            run->generosity * (sl_shape_reach(&entities[run->movers[i]].shape) + slide->skin);
        run->leeways[run->movers[i]] += sl_length(slide->by) + push_out;
    }
    run->generosity = sl_min(2 * run->generosity, MAX_GENEROUS);
    for (uint32_t i = 0; i < run->set.count; i++) {
        const sl_entity *entity = &entities[i];
        double rounding = (sl_magnitude(entity->position) + run->leeways[i]) * 0x1p-40;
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
    entity->position = movement->position;
    return true;
}

static bool note_starts(sl_update *update)
{
    const sl_world *world = update->world;
    if (update->tick->slide_count == 0) {
        return true;
    }
    update->slide_starts = SL_SCRATCH(update->context, sl_vec, world->table->count);
    for (uint32_t i = 0; update->slide_starts && i < world->table->count; i++) {
        update->slide_starts[i] = world->entities[i].position;
    }
    return update->slide_starts != NULL;
}

const sl_movement *sl_apply_slides(sl_update *update)
{
    const sl_world *world = update->world;
    slide_run run = {
        .update = update,
        .set = {.entities = world->entities,
                .count = world->table->count,
                .ids = world->table->ids},
        .scene = world->overlay->scene,
        .generosity = LEAST_GENEROUS,
    };
    run.scene.entities = &run.set;
    sl_movement *movements = SL_RESULT(update->context, sl_movement, update->tick->slide_count);
    if (!movements || !find_movers(&run) || !note_starts(update)) {
        return NULL;
    }
    run.mark = sl_arena_save(&update->context->scratch);
    for (size_t i = 0; i < update->tick->slide_count; i++) {
        if (!slide_one(&run, i, &movements[i])) {
            sl_blame(update->context, "slide", i);
            return NULL;
        }
    }
    return movements;
}
