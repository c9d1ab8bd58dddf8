/* The state that the parts of the Tiled reader share. */
#ifndef ENGINE_LEVELS_TILED_MAP_H
#define ENGINE_LEVELS_TILED_MAP_H

#include "levels/editor_shape.h"
#include "levels/reference.h"
#include "levels/rules.h"

/* A gid (global tile id) holds a tile's number in its low bits, and flip flags in its high bits. */
#define GID_FLIP_X 0x80000000U
#define GID_FLIP_Y 0x40000000U
#define GID_FLIP_DIAGONAL 0x20000000U
#define GID_NUMBER 0x0FFFFFFFU

typedef struct tileset_entry {
    uint32_t first_gid;
    node source;
    const struct tileset *read; /* NULL until the tileset is needed */
} tileset_entry;

/* A file's tilesets, each read when one of its tiles is first needed. */
typedef struct tiled_tilesets {
    const document *holder;
    READER_LIST(tileset_entry) entries;
} tiled_tilesets;

typedef struct tiled_map {
    level_reader *reader;
    solid_rules *rules;
    const document *file;
    sl_vec cell;
    bool infinite; /* the layers are stored in chunks, and an empty layer has none */
    tiled_tilesets tilesets;
    uint64_t cells_decoded;
    READER_LIST(uint32_t) gids; /* scratch, for one layer or chunk at a time */
    READER_LIST(uint8_t) packed;
    const reference *first_missing; /* the first missing file that only the conventions needed */
} tiled_map;

/* A layer, with the offset, parallax and verdict that it inherits from its groups. */
typedef struct tiled_layer {
    node source;
    sl_vec offset;
    bool has_parallax;
    verdict judged;
} tiled_layer;

/* Adds a tileset to the list without reading the tileset yet. */
bool tiled_list_tileset(tiled_map *map, node source, tiled_tilesets *tilesets);

/*
 * Handles a missing file, and returns whether the read goes on. The read fails at once if the file
 * is `essential` or the user gave rules. Otherwise the decision waits until every layer is read.
 */
bool tiled_handle_missing(tiled_map *map, const reference *missing, bool essential);

#endif
