/* A named map. It counts against the memory budget until the last reference to its entry goes. */
#ifndef ENGINE_REGISTRY_STORED_MAP_H
#define ENGINE_REGISTRY_STORED_MAP_H

#include <sightline/scene.h>

#include "registry/registry.h"

enum { MAP_DIGEST_SIZE = 64 + 1 };

typedef struct stored_map {
    registry_entry entry;
    memory_budget *budget;
    sl_map *map;
    char *objects; /* the JSON list that GET gives, or NULL if the map has no objects */
    size_t objects_length;
    char digest[MAP_DIGEST_SIZE]; /* empty until storage needs it, and then never changed */
} stored_map;

/*
 * Builds the map's index. The caller holds one reference. On failure it returns NULL and sets the
 * error.
 */
stored_map *stored_map_create(sl_context *context, const char *name, const sl_wall *walls,
                              size_t count, error_info *failure);

/* Copies the JSON list of the objects into a map that no other thread has yet. */
bool stored_map_set_objects(stored_map *stored, const char *json, size_t length,
                            error_info *failure);

/* Returns a new reference to the map, or NULL with a not_found error. */
stored_map *stored_map_find(registry *maps, const char *name, error_info *failure);

#endif
