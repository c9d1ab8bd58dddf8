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
    char digest[MAP_DIGEST_SIZE]; /* empty until bases.h needs it, and then never changed */
} stored_map;

/* Builds the map's index. The caller holds one reference. NULL sets the error. */
stored_map *stored_map_create(sl_context *context, const char *name, const sl_wall *walls,
                              size_t count, error_info *failure);

/* A new reference; or NULL, with a not_found error. */
stored_map *stored_map_find(registry *maps, const char *name, error_info *failure);

#endif
