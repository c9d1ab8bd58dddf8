/* The state that the parts of the Tiled reader share. */
#ifndef ENGINE_LEVELS_TILED_MAP_H
#define ENGINE_LEVELS_TILED_MAP_H

#include "levels/editor_shape.h"
#include "levels/reference.h"
#include "levels/rules.h"
#include "levels/tiled/orientation.h"

/* A gid (global tile id) holds a tile's number in its low bits, and flip flags in its high bits. */
#define GID_FLIP_X 0x80000000U
#define GID_FLIP_Y 0x40000000U
#define GID_FLIP_DIAGONAL 0x20000000U /* on a hexagonal map, a turn by 60 degrees */
#define GID_TURN_120 0x10000000U      /* only on a hexagonal map */
#define GID_NUMBER 0x0FFFFFFFU

enum { TILED_ID_SIZE = 32 };

typedef struct tileset_entry {
    uint32_t first_gid;
    node source;
    const struct tileset *read; /* NULL until the tileset is needed */
    bool is_malformed;          /* a warning has said so */
} tileset_entry;

/* A file's tilesets, each read when one of its tiles is first needed. */
typedef struct tiled_tilesets {
    const document *holder;
    READER_LIST(tileset_entry) entries;
} tiled_tilesets;

/* Where a world has a map. It is zeroed for a map that is read alone. */
typedef struct tiled_placement {
    const char *name;
    size_t index;
    sl_vec offset; /* on screen */
} tiled_placement;

typedef struct gathered_property {
    const char *name;
    node source;
    bool is_bare;    /* the source is the value itself, with no name or type */
    size_t position; /* keeps properties of one name in order while they are sorted */
} gathered_property;

typedef struct tiled_class {
    const char *name;
    node source;
    verdict judged;   /* by its default properties */
    bool is_reported; /* a warning has said that walls do not inherit them */
} tiled_class;

typedef struct tiled_map {
    level_reader *reader;
    solid_rules *rules;
    const document *file;
    tiled_placement placement;
    tiled_grid grid;
    bool infinite; /* the layers are stored in chunks, and an empty layer has none */
    tiled_tilesets tilesets;
    READER_LIST(tiled_class) classes;
    uint64_t cells_decoded;
    READER_LIST(uint32_t) gids; /* scratch, for one layer or chunk at a time */
    READER_LIST(uint8_t) packed;
    READER_LIST(gathered_property) gathered; /* scratch, for one object at a time */
    const reference *first_missing;  /* the first missing file that only the conventions needed */
    const reference *first_unneeded; /* the first missing file that would give only properties */
} tiled_map;

/* A layer, with the offset, parallax and verdict that it inherits from its groups. */
typedef struct tiled_layer {
    node source;
    sl_vec offset;
    bool has_parallax;
    verdict judged;
} tiled_layer;

bool tiled_read_placed(level_reader *reader, const document *file, solid_rules *rules,
                       tiled_placement placement);

/* Adds a tileset to the list without reading the tileset yet. */
bool tiled_list_tileset(tiled_map *map, node source, tiled_tilesets *tilesets);

/*
 * Handles a missing file, and returns whether the read goes on. The read fails at once if the file
 * is `essential` or the user gave rules. Otherwise the decision waits until every layer is read.
 */
bool tiled_handle_missing(tiled_map *map, const reference *missing, bool essential);

/* Notes a missing file that no rule needs, for a warning. `missing` may be NULL. */
void tiled_note_missing(tiled_map *map, const reference *missing);

#endif
