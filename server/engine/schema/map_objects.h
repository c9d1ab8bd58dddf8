/* Reads and writes a map's objects. They are kept for the game to fetch, and change no answer. */
#ifndef ENGINE_SCHEMA_MAP_OBJECTS_H
#define ENGINE_SCHEMA_MAP_OBJECTS_H

#include <sightline/scene.h>

#include "base/buffer.h"
#include "levels/map_object.h"
#include "schema/decoder.h"

typedef struct map_object_array {
    const map_object *items;
    size_t count;
} map_object_array;

field_reader read_map_object;  /* map_object */
field_reader read_map_objects; /* map_object_array */

/* If the object's class is "door", in any case, this tells the new map that its walls will open. */
void mark_door(sl_map *map, const map_object *object);

/* `index` stands in for a missing id. */
void put_map_object(buffer *out, const map_object *object, size_t index);

#endif
