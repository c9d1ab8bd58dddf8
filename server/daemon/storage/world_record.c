/* Writes a world as the contents of its file, and reads it back. */
#include "storage/world_record.h"

#include "routes/world_document.h"
#include "json/writer.h"

bool world_record_write(buffer *out, stored_world *world, uint64_t *tick, error_info *failure)
{
    sl_context *context = memory_context_create(world->home->budget, SIZE_MAX);
    if (!context) {
        return error_out_of_memory(failure);
    }
    sl_world *state = stored_world_state(world);
    *tick = sl_world_summarize(state).tick;
    put_object(out, NULL);
    if (world->map) {
        put_text(out, "base", world->map->digest);
    }
    put_name(out, "world");
    bool written = world_document_write(out, context, world, state, true, failure);
    put_object_end(out);
    put_finish(out);
    sl_world_release(state);
    sl_context_destroy(context);
    return written && (out->state == BUFFER_OK || error_out_of_memory(failure));
}

static bool copy_name(const value *json, char name[NAME_SIZE], error_info *failure)
{
    if (!json || json->kind != VALUE_TEXT) {
        return error_set(failure, ERROR_INVALID, "it does not say which map it was made on");
    }
    if (!name_check(json->text, json->count, failure)) {
        return false;
    }
    memcpy(name, json->text, json->count);
    name[json->count] = '\0';
    return true;
}

static stored_world *decode(engine_instance *engine, map_snapshots *snapshots, decoder *in,
                            const char *name)
{
    const value *record = in->root;
    in->root = record->kind == VALUE_OBJECT ? value_member(record, "world") : NULL;
    if (!in->root || in->root->kind != VALUE_OBJECT) {
        error_set(in->failure, ERROR_INVALID, "it holds no world");
        return NULL;
    }
    const value *map = value_member(in->root, "map");
    if (!map) {
        return world_document_read(engine, in, name, NULL);
    }
    char digest[NAME_SIZE];
    char map_name[NAME_SIZE];
    if (!copy_name(value_member(record, "base"), digest, in->failure) ||
        !copy_name(map, map_name, in->failure)) {
        return NULL;
    }
    stored_map *base_map = map_snapshots_load(snapshots, digest, map_name, in->failure);
    return base_map ? world_document_read(engine, in, name, base_map) : NULL;
}

stored_world *world_record_read(engine_instance *engine, map_snapshots *snapshots,
                                source_text contents, const char *name, error_info *failure)
{
    /* Ticks can build a world that is larger than any one request could. */
    decoder in = {.context = memory_context_create(&engine->budget, SIZE_MAX),
                  .limits = &engine->limits,
                  .failure = failure};
    reader *json = reader_create(&engine->limits);
    if (in.context && json) {
        in.root = reader_read(json, in.context, contents, failure);
    } else {
        error_out_of_memory(failure);
    }
    stored_world *world = in.root ? decode(engine, snapshots, &in, name) : NULL;
    reader_destroy(json);
    sl_context_destroy(in.context);
    return world;
}
