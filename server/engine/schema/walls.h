/* Readers for walls and channels. */
#ifndef ENGINE_SCHEMA_WALLS_H
#define ENGINE_SCHEMA_WALLS_H

#include <sightline/scene.h>

#include "schema/shapes.h"

typedef struct wall_array {
    const sl_wall *items;
    size_t count;
} wall_array;

field_reader read_wall;    /* sl_wall */
field_reader read_walls;   /* wall_array */
field_reader read_channel; /* sl_channel */

/* wall_table, which extends shape_table, reads into this struct. */
typedef struct wall_parts {
    shape_parts shape;
    sl_wall wall;
} wall_parts;

enum { WALL_ID, WALL_BLOCKS, WALL_OPEN, WALL_RESTITUTION, WALL_ONE_WAY };

extern const field_table wall_table;

/* Refuses a wall whose fields do not fit together. */
bool check_wall(decoder *in, const value *json, const sl_wall *wall);

#endif
