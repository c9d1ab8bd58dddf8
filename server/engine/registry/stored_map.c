/* Builds a named map within the memory budget, and frees it with its last reference. */
#include "registry/stored_map.h"

#include <stdlib.h>
#include <string.h>

/* These generous estimates are reserved until the map is built and its true size is known. */
enum { BYTES_PER_WALL = 256, BYTES_PER_EDGE = 256 };

static size_t guess_bytes(const sl_wall *walls, size_t count)
{
    size_t bytes = count * BYTES_PER_WALL;
    for (size_t i = 0; i < count; i++) {
        const sl_outline *outline = walls[i].shape.outline;
        bytes += (size_t)(outline ? outline->point_count : 1) * BYTES_PER_EDGE + walls[i].id.length;
    }
    return bytes;
}

static sl_map *build(sl_context *context, const sl_wall *walls, size_t count, error_info *failure)
{
    memory_budget *budget = memory_budget_of(context);
    size_t guess = guess_bytes(walls, count);
    if (!memory_reserve(budget, guess)) {
        error_out_of_memory(failure);
        return NULL;
    }
    sl_map *map = NULL;
    if (sl_map_create(context, walls, count, &map) == SL_OK) {
        memory_charge(budget, sizeof(stored_map) + sl_map_bytes(map));
    } else {
        map = NULL;
        error_from_core(failure, context);
    }
    memory_release(budget, guess);
    return map;
}

static void destroy(registry_entry *entry)
{
    stored_map *stored = (stored_map *)entry;
    memory_release(stored->budget,
                   sizeof(stored_map) + sl_map_bytes(stored->map) + stored->objects_length);
    free(stored->objects);
    sl_map_release(stored->map);
    free(stored);
}

stored_map *stored_map_create(sl_context *context, const char *name, const sl_wall *walls,
                              size_t count, error_info *failure)
{
    stored_map *stored = calloc(1, sizeof *stored);
    if (!stored) {
        error_out_of_memory(failure);
        return NULL;
    }
    stored->map = build(context, walls, count, failure);
    if (!stored->map) {
        free(stored);
        return NULL;
    }
    stored->budget = memory_budget_of(context);
    entry_init(&stored->entry, name, destroy);
    return stored;
}

bool stored_map_set_objects(stored_map *stored, const char *json, size_t length,
                            error_info *failure)
{
    stored->objects = memory_allocate(stored->budget, length);
    if (!stored->objects) {
        return error_out_of_memory(failure);
    }
    memcpy(stored->objects, json, length);
    stored->objects_length = length;
    return true;
}

stored_map *stored_map_find(registry *maps, const char *name, error_info *failure)
{
    return (stored_map *)registry_find(maps, name, failure);
}
