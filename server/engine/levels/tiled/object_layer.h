/* Makes the objects and walls of a Tiled object layer. */
#ifndef ENGINE_LEVELS_TILED_OBJECT_LAYER_H
#define ENGINE_LEVELS_TILED_OBJECT_LAYER_H

#include "levels/tiled/map.h"

bool tiled_add_objects(tiled_map *map, const tiled_layer *layer);

#endif
