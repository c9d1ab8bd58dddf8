/* Reads Tiled tilesets, and works out where a tile's picture and shapes are drawn. */
#ifndef ENGINE_LEVELS_TILED_TILESET_H
#define ENGINE_LEVELS_TILED_TILESET_H

#include "levels/tiled/map.h"

/* How a tileset's tiles are drawn. */
typedef struct tile_style {
    sl_vec offset;
    sl_vec anchor;     /* a tile object's origin, as fractions of its size from bottom left */
    bool fills_cell;   /* tiles are scaled to the map's grid */
    bool keeps_aspect; /* tiles are scaled uniformly, and centred */
} tile_style;

typedef struct tile_shape {
    editor_shape drawn;
    transform placement; /* in the tile's picture */
} tile_shape;

typedef struct tiled_tile {
    uint32_t id;
    sl_vec size; /* the size of the tile's picture; zero when unknown */
    tile_style style;
    verdict judged;
    const tile_shape *shapes;
    size_t shape_count;
    const reference *missing_tileset;
} tiled_tile;

/*
 * Finds a gid's tile. An unlisted tile, or one of a missing tileset, has no shapes or properties.
 */
bool tiled_find_tile(tiled_map *map, tiled_tilesets *tilesets, uint32_t gid, tiled_tile *tile);

/* Reads every available tileset of the map, so that an error can list all their names. */
bool tiled_read_all_tilesets(tiled_map *map);

/* Returns the rules that match a tile by its class, its properties or its shapes. */
rule_set tiled_rules_for_tile(const solid_rules *rules, const tiled_tile *tile, verdict own,
                              verdict layer);

/*
 * Returns the transform from a tile's picture to a box of this size whose bottom left is the
 * origin, including the gid's flips.
 */
transform tiled_fit_tile(const tiled_tile *tile, uint32_t gid, sl_vec box);

#endif
