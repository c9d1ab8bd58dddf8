/*
 * The table of queries, and the steps that all of them share: opening a scene and framing a reply.
 */
#include "queries/query.h"

#include <math.h>

#include "base/spelling.h"

const query_type *const query_types[QUERY_TYPE_COUNT] = {
    &visible_query, &reflect_query, &nearest_query, &overlap_query, &home_query,
    &cast_query,    &move_query,    &view_query,    &fog_query,     &path_query,
};

const query_type *query_type_named(const char *name, size_t length)
{
    for (size_t i = 0; i < QUERY_TYPE_COUNT; i++) {
        if (spelling_matches(name, length, query_types[i]->name)) {
            return query_types[i];
        }
    }
    return NULL;
}

static const field scene_fields[] = {
    [SCENE_WALLS] = {"walls", read_walls, offsetof(scene_request, walls)},
    [SCENE_ENTITIES] = {"entities", read_entities, offsetof(scene_request, entities)},
    [SCENE_AT] = {"at", read_number, offsetof(scene_request, at)},
    [SCENE_EPOCH] = {"epoch", read_id, offsetof(scene_request, epoch)},
    [SCENE_TICK] = {"tick", read_whole, offsetof(scene_request, tick)},
};
const field_table scene_table = FIELD_TABLE(scene_fields, NULL);

static const field search_fields[] = {FILTER_FIELDS(offsetof(scene_request, filter))};
const field_table search_table = FIELD_TABLE(search_fields, &scene_table);

bool query_begin(query_call *call, const value *request, const field_table *table, void *target,
                 field_record *record)
{
    if (!read_fields(&call->in, request, table, target, record)) {
        return false;
    }
    field_record scene = *record;
    while (scene.table != &scene_table) {
        scene = base_record(&scene);
    }
    call->view.walls = (sl_wall_filter){0};
    return call->source->open(call->source, &call->in, target, &scene, &call->view);
}

bool query_filter_walls(query_call *call, sl_wall_filter filter)
{
    scene_view *view = &call->view;
    view->walls = filter;
    return (filter.channel == 0 && filter.exclude.count == 0) ||
           query_check(call,
                       sl_scene_filter_walls(call->in.context, view->scene, &filter, &view->scene));
}

bool query_needs_entities(query_call *call, sl_area area)
{
    scene_view *view = &call->view;
    return !view->rewound ||
           (query_check(call, sl_world_rewind_area(call->in.context, view->rewound, &view->at,
                                                   &area, &view->scene)) &&
            query_filter_walls(call, view->walls));
}

bool query_needs_all_entities(query_call *call)
{
    return query_needs_entities(call, (sl_area){.radius = INFINITY});
}

bool query_answer(query_call *call, const query_type *type, const value *request)
{
    size_t start = call->out->length;
    call->in.root = request;
    call->in.edges = 0;
    put_object(call->out, NULL);
    if (!type->answer(call, request)) {
        call->out->length = start;
        return false;
    }
    if (call->view.rewound) {
        put_number(call->out, "at", call->view.at);
    }
    put_object_end(call->out);
    return true;
}
