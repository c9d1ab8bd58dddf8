/* Makes the walls of a Tiled tile layer. */
#ifndef ENGINE_LEVELS_TILED_TILE_LAYER_H
#define ENGINE_LEVELS_TILED_TILE_LAYER_H

#include "levels/tiled/map.h"

bool tiled_add_cells(tiled_map *map, const tiled_layer *layer);

#endif
