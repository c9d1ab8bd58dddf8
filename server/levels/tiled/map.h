/* What the parts of the Tiled reader share. */
#ifndef SERVER_LEVELS_TILED_MAP_H
#define SERVER_LEVELS_TILED_MAP_H

#include "levels/editor_shape.h"
#include "levels/reference.h"
#include "levels/rules.h"

/* A gid is a tile's number in the map, under these flags. */
#define GID_FLIP_X 0x80000000U
#define GID_FLIP_Y 0x40000000U
#define GID_FLIP_DIAGONAL 0x20000000U
#define GID_NUMBER 0x0FFFFFFFU

typedef struct tileset_entry {
    uint32_t first_gid;
    node source;
    const struct tileset *read; /* NULL until it is needed */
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
    bool infinite; /* its layers are in chunks, and an empty one has none */
    tiled_tilesets tilesets;
    uint64_t cells_decoded;
    READER_LIST(uint32_t) gids; /* scratch, for one layer or chunk at a time */
    READER_LIST(uint8_t) packed;
    const reference *lacking; /* the first missing file that only the conventions asked for */
} tiled_map;

/* A layer, with what it inherits from its groups. */
typedef struct tiled_layer {
    node source;
    sl_vec offset;
    bool has_parallax;
    verdict judged;
} tiled_layer;

/* Adds a <tileset> entry of the list's holder, without reading it yet. */
bool tiled_list_tileset(tiled_map *map, node source, tiled_tilesets *tilesets);

/*
 * Fails the read for want of a file, unless the conventions only wanted to look in it and it is
 * not `essential`: then that is decided at the end. Returns whether the read goes on.
 */
bool tiled_do_without(tiled_map *map, const reference *missing, bool essential);

#endif
