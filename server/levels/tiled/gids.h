/* A layer's or chunk's cells, in each of Tiled's encodings. */
#ifndef SERVER_LEVELS_TILED_GIDS_H
#define SERVER_LEVELS_TILED_GIDS_H

#include "levels/tiled/map.h"

/*
 * Decodes exactly `count` gids from `block`, in the encoding and compression that `settings` names.
 * They last until the next call. NULL fails the read.
 */
const uint32_t *tiled_decode_gids(tiled_map *map, node settings, node block, uint64_t count);

#endif
