/* Something that a level's author placed, solid or not: a spawn point, a route, a trigger zone. */
#ifndef ENGINE_LEVELS_MAP_OBJECT_H
#define ENGINE_LEVELS_MAP_OBJECT_H

#include <sightline/id.h>
#include <sightline/shape.h>

#include "levels/input.h"

/* A zeroed text is empty. */
typedef struct map_object {
    sl_id id; /* the object's index stands in for a missing id */
    level_text name, class_name, layer;
    level_text level; /* empty unless the map is made of several levels */
    sl_vec position;
    double angle;
    const sl_shape *shape; /* in the map's coordinates; NULL for a marker */
    sl_id *walls;          /* the walls that the object became */
    size_t wall_count;
    level_text properties; /* a JSON object, or empty */
} map_object;

#endif
