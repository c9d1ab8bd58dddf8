/* Reads and writes a map's objects. The engine only keeps them, for the game to fetch. */
#ifndef ENGINE_SCHEMA_MAP_OBJECTS_H
#define ENGINE_SCHEMA_MAP_OBJECTS_H

#include "base/buffer.h"
#include "levels/map_object.h"
#include "schema/decoder.h"

typedef struct map_object_array {
    const map_object *items;
    size_t count;
} map_object_array;

field_reader read_map_objects; /* map_object_array */

/* `index` stands in for a missing id. */
void put_map_object(buffer *out, const map_object *object, size_t index);

#endif
