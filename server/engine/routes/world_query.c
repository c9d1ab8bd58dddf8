/* Answers queries against a world, after checking the epoch and tick that they expect. */
#include "routes/world_query.h"

#include <inttypes.h>

#include "routes/batch.h"
#include "routes/worlds.h"

bool world_conflict(decoder *in, const sl_world *state)
{
    in->failure->has_tick = true;
    in->failure->tick = sl_world_summarize(state).tick;
    return false;
}

bool world_check_epoch(decoder *in, const value *json, const world_source *source, sl_id epoch)
{
    if (sl_id_equal(epoch, source->world->epoch)) {
        return true;
    }
    refuse_as(in, ERROR_CONFLICT, json,
              "the world \"%s\" was made with %s epoch, so it is not the one that you mean; PUT "
              "yours again",
              source->world->entry.name, source->world->epoch.kind ? "another" : "no");
    return world_conflict(in, source->state);
}

/* A world that has come back from a checkpoint has the right epoch, but an earlier tick. */
static bool check_tick(decoder *in, const value *json, const sl_world *state, uint64_t wanted)
{
    uint64_t tick = sl_world_summarize(state).tick;
    if (tick == wanted) {
        return true;
    }
    refuse_as(in, ERROR_CONFLICT, json,
              "the world is at tick %" PRIu64 ", not %" PRIu64 "; to ask about the past, give at",
              tick, wanted);
    return world_conflict(in, state);
}

static bool open_scene(const scene_source *source, decoder *in, const scene_request *request,
                       const field_record *record, scene_view *view)
{
    const world_source *self = (const world_source *)source;
    if (has_field(record, SCENE_EPOCH) &&
        !world_check_epoch(in, field_value(record, SCENE_EPOCH), self, request->epoch)) {
        return false;
    }
    if (has_field(record, SCENE_TICK) &&
        !check_tick(in, field_value(record, SCENE_TICK), self->state, request->tick)) {
        return false;
    }
    if (request->walls.count > 0 || request->entities.count > 0) {
        bool has_walls = request->walls.count > 0;
        return refuse(in, field_value(record, has_walls ? SCENE_WALLS : SCENE_ENTITIES),
                      "a query of a world brings no %s; add them with a tick's %s",
                      has_walls ? "walls" : "entities", has_walls ? "upsert_walls" : "upsert");
    }
    const sl_scene *present = NULL;
    if (!check_core(in, record->object,
                    sl_world_indexed_scene(in->context, self->state, &present))) {
        return false;
    }
    *view = (scene_view){.scene = present, .present = present};
    if (!has_field(record, SCENE_AT)) {
        return true;
    }
    view->rewound = self->state;
    view->at = request->at;
    return check_core(
        in, record->object,
        sl_world_rewind_area(in->context, self->state, &view->at, NULL, &view->scene));
}

world_source world_source_of(const stored_world *world, const sl_world *state)
{
    return (world_source){{open_scene}, world, state};
}

/*
 * A query keeps the world's state and history in memory until it ends, and trimming frees none of
 * that. So a long query starts only if all that is held now leaves the ticks their reserve.
 */
static bool may_hold_state(route_call *call)
{
    if (call->request->must_be_quick) {
        return true;
    }
    if (!memory_reserve(&call->engine->bulk_budget, 1)) {
        return error_out_of_memory(call->in.failure);
    }
    memory_release(&call->engine->bulk_budget, 1);
    return true;
}

bool worlds_query(route_call *call)
{
    if (!may_hold_state(call)) {
        return false;
    }
    stored_world *world = stored_world_find(&call->engine->worlds, call->name, call->in.failure);
    if (!world) {
        return false;
    }
    sl_world *state = stored_world_state(world);
    world_source source = world_source_of(world, state);
    bool answered = batch_answer(call, &source.source);
    sl_world_release(state);
    entry_release(&world->entry);
    return answered;
}
