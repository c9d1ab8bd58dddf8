/* The handlers that list, get, put, import and delete maps. */
#include "routes/maps.h"

#include "registry/stored_map.h"
#include "routes/change.h"
#include "routes/map_file.h"
#include "routes/parameters.h"
#include "schema/scene_writer.h"

enum { QUICK_EDGES = 2000, QUICK_OBJECT_BYTES = 256 * 1024 };

static void put_bounds(buffer *out, const sl_map *map)
{
    sl_bounds bounds;
    if (sl_map_bounds(map, &bounds)) {
        put_object(out, "bounds");
        put_vector(out, "min", bounds.min);
        put_vector(out, "max", bounds.max);
        put_object_end(out);
    } else {
        put_null(out, "bounds");
    }
}

static void put_document(buffer *out, const char *name, const stored_map *stored)
{
    size_t count = 0;
    const sl_wall *walls = sl_map_walls(stored->map, &count);
    put_object(out, name);
    put_list(out, "walls");
    for (size_t i = 0; i < count; i++) {
        put_wall(out, &walls[i]);
    }
    put_list_end(out);
    if (stored->objects) {
        put_json(out, "objects", stored->objects, stored->objects_length);
    }
    put_object_end(out);
}

static void put_summary(buffer *out, const stored_map *stored)
{
    size_t wall_count = 0;
    sl_map_walls(stored->map, &wall_count);
    put_text(out, "name", stored->entry.name);
    put_count(out, "walls", wall_count);
    put_bounds(out, stored->map);
}

static void put_listed(registry_entry *entry, void *out)
{
    put_object(out, NULL);
    put_summary(out, (const stored_map *)entry);
    put_object_end(out);
}

bool maps_list(route_call *call)
{
    put_object(&call->out, NULL);
    put_list(&call->out, "maps");
    registry_visit(&call->engine->maps, put_listed, &call->out);
    put_list_end(&call->out);
    put_object_end(&call->out);
    return true;
}

bool maps_get(route_call *call)
{
    stored_map *stored = stored_map_find(&call->engine->maps, call->name, call->in.failure);
    if (!stored) {
        return false;
    }
    bool is_small = sl_map_edge_count(stored->map) <= QUICK_EDGES &&
                    stored->objects_length <= QUICK_OBJECT_BYTES;
    bool in_time = is_small || call_may_take_long(call);
    if (in_time) {
        put_document(&call->out, NULL, stored);
    }
    entry_release(&stored->entry);
    return in_time;
}

static void put_warnings(buffer *out, const level_result *level)
{
    put_list(out, "warnings");
    for (size_t i = 0; i < level->warning_count; i++) {
        put_text(out, NULL, level->warnings[i]);
    }
    put_list_end(out);
}

static stored_map *build_map(route_call *call, level_result *level)
{
    level_options options;
    level_file file;
    if (!parameters_read_level(call, &options) ||
        !level_recognise(call->in.context, call->request->body, call->request->body_length, &file,
                         call->in.failure) ||
        !map_file_read(call->workspace->reader, &call->in, &file, &options, level) ||
        !call_check_work_to_spare(call)) {
        return NULL;
    }
    return map_file_build(&call->in, call->name, level);
}

bool maps_put(route_call *call)
{
    level_result level;
    stored_map *stored = call_may_take_long(call) ? build_map(call, &level) : NULL;
    if (!stored) {
        return false;
    }
    put_object(&call->out, NULL);
    put_summary(&call->out, stored);
    put_warnings(&call->out, &level);
    bool put = change_put(call, &call->engine->maps, &stored->entry);
    entry_release(&stored->entry);
    return put;
}

/* The map is built and then dropped, so that an import refuses whatever a PUT would. */
bool maps_import(route_call *call)
{
    level_result level;
    stored_map *built = call_may_take_long(call) ? build_map(call, &level) : NULL;
    if (!built) {
        return false;
    }
    put_object(&call->out, NULL);
    put_document(&call->out, "map", built);
    put_bounds(&call->out, built->map);
    put_warnings(&call->out, &level);
    put_object_end(&call->out);
    entry_release(&built->entry);
    return true;
}

bool maps_delete(route_call *call)
{
    return change_delete(call, &call->engine->maps);
}
