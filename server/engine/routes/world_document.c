/* Builds a world from its JSON document, and writes a world as one. */
#include "routes/world_document.h"

#include <math.h>

#include "schema/scene_writer.h"
#include "schema/walls.h"
#include "schema/world_entities.h"

typedef struct world_parts {
    sl_world_setup setup;
    const value *map;
    wall_array walls;
    double ttl;
    sl_id epoch;
} world_parts;

static bool read_map_name(decoder *in, const value *json, void *out)
{
    if (json->kind != VALUE_TEXT) {
        return refuse_value(in, json, "the name of a stored map");
    }
    *(const value **)out = json;
    if (!name_check(json->text, json->count, in->failure)) {
        value_locate(in->root, json, in->failure);
        return false;
    }
    return true;
}

static bool read_world_entities(decoder *in, const value *json, void *out)
{
    sl_world_setup *setup = out;
    if (!check_entity_count(in, json)) {
        return false;
    }
    setup->members = read_items(in, json, read_world_entity, sizeof(sl_member));
    setup->member_count = json->count;
    return setup->members != NULL;
}

static const field fields[] = {
    {"map", read_map_name, offsetof(world_parts, map)},
    {"walls", read_walls, offsetof(world_parts, walls)},
    {"remove_walls", read_id_list, offsetof(world_parts, setup.remove_walls)},
    {"entities", read_world_entities, offsetof(world_parts, setup)},
    {"history", read_non_negative, offsetof(world_parts, setup.history)},
    {"ttl", read_positive, offsetof(world_parts, ttl)},
    {"epoch", read_id, offsetof(world_parts, epoch)},
    {"tick", read_whole, offsetof(world_parts, setup.tick)},
    {"time", read_number, offsetof(world_parts, setup.time)},
};
static const field_table table = FIELD_TABLE(fields, NULL);

static stored_map *find_map(engine_instance *engine, decoder *in, const value *json)
{
    char name[NAME_SIZE] = {0};
    memcpy(name, json->text, json->count);
    stored_map *map = stored_map_find(&engine->maps, name, in->failure);
    if (!map) {
        value_locate(in->root, json, in->failure);
    }
    return map;
}

static stored_world *build(engine_instance *engine, decoder *in, const char *name,
                           world_parts *parts, stored_map *map)
{
    parts->setup.map = map ? map->map : NULL;
    parts->setup.walls = parts->walls.items;
    parts->setup.wall_count = parts->walls.count;
    parts->setup.history_bytes = in->limits->history_bytes;
    parts->setup.budget = &engine->budget.for_worlds;
    sl_world *state = NULL;
    if (!check_core(in, in->root, sl_world_create(in->context, &parts->setup, &state))) {
        return NULL;
    }
    stored_world *world = stored_world_create(&engine->worlds, name, state, map, parts->epoch,
                                              parts->ttl, in->failure);
    sl_world_release(state);
    return world;
}

stored_world *world_document_read(engine_instance *engine, decoder *in, const char *name,
                                  stored_map *base)
{
    world_parts parts = {.ttl = INFINITY};
    if (!read_fields(in, in->root, &table, &parts, &(field_record){0})) {
        return NULL;
    }
    if (!parts.map || base) {
        return build(engine, in, name, &parts, parts.map ? base : NULL);
    }
    stored_map *map = find_map(engine, in, parts.map);
    if (!map) {
        return NULL;
    }
    stored_world *world = build(engine, in, name, &parts, map);
    entry_release(&map->entry);
    return world;
}

static void put_settings(buffer *out, const stored_world *world, const sl_world_summary *summary)
{
    if (world->epoch.kind != SL_ID_NONE) {
        put_id(out, "epoch", world->epoch);
    }
    put_count(out, "tick", summary->tick);
    put_number(out, "time", summary->time);
    put_number(out, "history", summary->history);
    if (isfinite(world->ttl)) {
        put_number(out, "ttl", world->ttl);
    }
}

bool world_document_write(buffer *out, sl_context *context, const stored_world *world,
                          const sl_world *state, bool on_map, error_info *failure)
{
    sl_wall_list walls;
    sl_id_list removed;
    if (sl_world_walls(context, state, on_map, &walls, &removed) != SL_OK) {
        return error_from_core(failure, context);
    }
    sl_world_summary summary = sl_world_summarize(state);
    put_object(out, NULL);
    put_settings(out, world, &summary);
    if (on_map && world->map) {
        put_text(out, "map", world->map->entry.name);
        put_ids(out, "remove_walls", removed);
    }
    put_list(out, "walls");
    for (size_t i = 0; i < walls.count && out->state == BUFFER_OK; i++) {
        put_wall(out, walls.items[i]);
    }
    put_list_end(out);
    put_list(out, "entities");
    for (size_t i = 0; i < summary.member_count && out->state == BUFFER_OK; i++) {
        sl_member member = sl_world_member(state, i);
        put_world_entity(out, &member);
    }
    put_list_end(out);
    put_object_end(out);
    return true;
}
