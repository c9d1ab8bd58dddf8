/*
 * Answers the queries that need no world. Their scene is the walls and entities in the request,
 * added to a stored map if the URL names one.
 */
#include "registry/stored_map.h"
#include "routes/batch.h"
#include "routes/maps.h"

typedef struct map_source {
    scene_source source;
    const sl_map *map;    /* or NULL */
    const sl_scene *bare; /* the map alone, shared by all queries that add nothing to it */
} map_source;

static bool open_scene(const scene_source *source, decoder *in, const scene_request *request,
                       const field_record *record, scene_view *view)
{
    const map_source *self = (const map_source *)source;
    field_set of_worlds =
        record->given & (FIELD(SCENE_AT) | FIELD(SCENE_EPOCH) | FIELD(SCENE_TICK));
    if (of_worlds && !in->ignore_unknown) {
        size_t which = (size_t)__builtin_ctzll(of_worlds);
        return refuse(in, field_value(record, which), "only a query under /worlds/{name}/ takes %s",
                      record->table->fields[which].name);
    }
    const sl_scene *scene = self->bare;
    if (request->walls.count > 0 || request->entities.count > 0) {
        sl_scene_parts parts = {self->map, request->walls.items, request->walls.count,
                                request->entities.items, request->entities.count};
        if (!check_core(in, record->object, sl_scene_create(in->context, &parts, &scene))) {
            return false;
        }
    }
    *view = (scene_view){.scene = scene, .present = scene};
    return true;
}

static bool answer_on(route_call *call, const sl_map *map)
{
    map_source source = {.source.open = open_scene, .map = map};
    sl_context *request_context = call->workspace->request_context;
    if (sl_scene_create(request_context, &(sl_scene_parts){.map = map}, &source.bare) != SL_OK) {
        return error_from_core(call->in.failure, request_context);
    }
    return batch_answer(call, &source.source);
}

bool post_query(route_call *call)
{
    return answer_on(call, NULL);
}

bool maps_query(route_call *call)
{
    stored_map *stored = stored_map_find(&call->engine->maps, call->name, call->in.failure);
    if (!stored) {
        return false;
    }
    bool answered = answer_on(call, stored->map);
    entry_release(&stored->entry);
    return answered;
}
