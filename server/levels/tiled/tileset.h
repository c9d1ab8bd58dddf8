/* Tilesets, and where a tile's picture and shapes land when it is drawn. */
#ifndef SERVER_LEVELS_TILED_TILESET_H
#define SERVER_LEVELS_TILED_TILESET_H

#include "levels/tiled/map.h"

/* How a tileset's tiles are drawn. */
typedef struct tile_style {
    sl_vec offset;
    sl_vec anchor;     /* of a tile object, as shares of its size from its bottom left */
    bool fills_cell;   /* scaled to the map's grid */
    bool keeps_aspect; /* scaled evenly, and centred */
} tile_style;

typedef struct tile_shape {
    figure drawn;
    transform placement; /* in the tile's picture */
} tile_shape;

typedef struct tiled_tile {
    uint32_t id;
    sl_vec size; /* of its picture; zero when unknown */
    tile_style style;
    verdict judged;
    const tile_shape *shapes;
    size_t shape_count;
    const reference *missing_tileset;
} tiled_tile;

/* A tile that its tileset says nothing of, or whose tileset is missing, comes back plain. */
bool tiled_find_tile(tiled_map *map, tiled_tilesets *tilesets, uint32_t gid, tiled_tile *tile);

/* Reads every tileset of the map that is at hand, so that the rules have seen all their names. */
bool tiled_survey_tilesets(tiled_map *map);

/* The rules that take a tile for its class, its properties or its shapes. */
rule_set tiled_rules_for_tile(const solid_rules *rules, const tiled_tile *tile, verdict own,
                              verdict layer);

/* From the picture to a box of this size whose bottom left is the origin, with the gid's flips. */
transform tiled_fit_tile(const tiled_tile *tile, uint32_t gid, sl_vec box);

#endif
