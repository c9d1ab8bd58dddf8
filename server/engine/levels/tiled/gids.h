/* Decodes the cells of a Tiled layer or chunk. Each cell is a gid: Tiled's global tile id. */
#ifndef ENGINE_LEVELS_TILED_GIDS_H
#define ENGINE_LEVELS_TILED_GIDS_H

#include "levels/tiled/map.h"

/*
 * Decodes exactly `count` gids from `block`, in the encoding and compression that `settings` names.
 * The gids last until the next call. Returns NULL if the read has failed.
 */
const uint32_t *tiled_decode_gids(tiled_map *map, node settings, node block, uint64_t count);

#endif
