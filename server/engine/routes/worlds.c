/* The handlers that list, get, put and delete worlds. */
#include "routes/worlds.h"

#include "routes/change.h"
#include "routes/world_document.h"

/* The most entities and walls that a request which must be quick will write. */
enum { QUICK_THINGS = 2000 };

static void put_clock(buffer *out, const stored_world *world, const sl_world_summary *summary)
{
    put_text(out, "name", world->entry.name);
    put_count(out, "tick", summary->tick);
    put_number(out, "time", summary->time);
}

static sl_world_summary summarize(stored_world *world)
{
    sl_world *state = stored_world_state(world);
    sl_world_summary summary = sl_world_summarize(state);
    sl_world_release(state);
    return summary;
}

static void put_listed(registry_entry *entry, void *out)
{
    stored_world *world = (stored_world *)entry;
    if (stored_world_has_expired(world)) {
        return;
    }
    sl_world_summary summary = summarize(world);
    put_object(out, NULL);
    put_clock(out, world, &summary);
    if (world->map) {
        put_text(out, "map", world->map->entry.name);
    }
    put_count(out, "entities", summary.member_count);
    put_count(out, "walls", summary.wall_count);
    put_object_end(out);
}

bool worlds_list(route_call *call)
{
    registry *worlds = &call->engine->worlds;
    if (registry_count(worlds) > QUICK_THINGS && !call_may_take_long(call)) {
        return false;
    }
    put_object(&call->out, NULL);
    put_list(&call->out, "worlds");
    registry_visit(worlds, put_listed, &call->out);
    put_list_end(&call->out);
    put_object_end(&call->out);
    return true;
}

static bool write_document(route_call *call, const stored_world *world, const sl_world *state)
{
    error_info absent;
    stored_map *current =
        world->map ? stored_map_find(&call->engine->maps, world->map->entry.name, &absent) : NULL;
    sl_world_summary summary = sl_world_summarize(state);
    bool is_small =
        current == world->map && summary.member_count + summary.own_edge_count <= QUICK_THINGS;
    bool written =
        (is_small || call_may_take_long(call)) &&
        world_document_write(&call->out, call->in.context, world, state,
                             current && sl_world_fits_map(state, current->map), call->in.failure);
    entry_release(current ? &current->entry : NULL);
    return written;
}

bool worlds_get(route_call *call)
{
    stored_world *world = stored_world_find(&call->engine->worlds, call->name, call->in.failure);
    if (!world) {
        return false;
    }
    sl_world *state = stored_world_state(world);
    bool written = write_document(call, world, state);
    sl_world_release(state);
    entry_release(&world->entry);
    return written;
}

static stored_world *read_world(route_call *call)
{
    call->source = source_of(call->request->body, call->request->body_length);
    return call_read_object(call) ? world_document_read(call->engine, &call->in, call->name, NULL)
                                  : NULL;
}

bool worlds_put(route_call *call)
{
    registry *worlds = &call->engine->worlds;
    stored_world *world = call_may_take_long(call) ? read_world(call) : NULL;
    if (!world) {
        return false;
    }
    sl_world_summary summary = summarize(world);
    put_object(&call->out, NULL);
    put_clock(&call->out, world, &summary);
    bool put =
        reap_named(worlds, call->name, call->in.failure) && change_put(call, worlds, &world->entry);
    entry_release(&world->entry);
    return put;
}

bool worlds_delete(route_call *call)
{
    registry *worlds = &call->engine->worlds;
    return call_may_take_long(call) && reap_named(worlds, call->name, call->in.failure) &&
           change_delete(call, worlds);
}
