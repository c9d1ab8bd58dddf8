/* Reads Tiled tilesets, and works out where a tile's picture and shapes are drawn. */
#ifndef ENGINE_LEVELS_TILED_TILESET_H
#define ENGINE_LEVELS_TILED_TILESET_H

#include "levels/tiled/map.h"

/* How a tileset's tiles are drawn. */
typedef struct tile_style {
    sl_vec offset;
    sl_vec anchor;         /* a tile object's origin, as fractions of its size from bottom left */
    bool has_anchor;       /* otherwise the anchor depends on the map's orientation */
    sl_vec isometric_cell; /* if not zero, collision shapes lie in the plane of such cells */
    bool fills_cell;       /* tiles are scaled to the map's grid */
    bool keeps_aspect;     /* tiles are scaled uniformly, and centred */
} tile_style;

typedef struct tile_shape {
    editor_shape drawn;
    transform placement; /* in the tile's picture */
    verdict judged;
} tile_shape;

typedef struct tiled_tile {
    uint32_t id;
    sl_vec size; /* the size of the tile's picture; zero when unknown */
    tile_style style;
    verdict judged;
    const tile_shape *shapes;
    size_t shape_count;
    bool is_shaped; /* has collision shapes, even if all are sensors, which are not listed */
    node source, keyed_properties;
    const reference *missing_tileset;
} tiled_tile;

/*
 * Finds a gid's tile. An unlisted tile, or one of a missing tileset, has no shapes or properties.
 */
bool tiled_find_tile(tiled_map *map, tiled_tilesets *tilesets, uint32_t gid, tiled_tile *tile);

/* The same where no rule needs the tile, so that a malformed tileset only gets a warning. */
bool tiled_find_optional_tile(tiled_map *map, uint32_t gid, tiled_tile *tile);

/* Reads every available tileset of the map, so that an error can list all their names. */
bool tiled_read_all_tilesets(tiled_map *map);

/* Returns the rules that take a tile for its collision shapes. `item` is the tile or its object. */
rule_set tiled_rules_for_shapes(const solid_rules *rules, const tiled_tile *tile,
                                const verdict *layer, const verdict *item);

/* Returns the origin of an object that shows the tile, as in tile_style. */
sl_vec tiled_anchor(const tiled_grid *grid, const tiled_tile *tile);

/*
 * Returns the transform from a tile's picture to a box of this size whose bottom left is the
 * origin, including the gid's flips.
 */
transform tiled_fit_tile(const tiled_grid *grid, const tiled_tile *tile, uint32_t gid, sl_vec box);

#endif
