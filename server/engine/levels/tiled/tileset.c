/* Reads tilesets on demand, in each form that Tiled has used, and looks up their tiles. */
#include "levels/tiled/tileset.h"

#include <math.h>
#include <stdlib.h>

#include "levels/sort.h"
#include "levels/tiled/object.h"
#include "levels/tiled/properties.h"

typedef struct tileset {
    tiled_tile unlisted;           /* the defaults, used for tiles that are not listed */
    READER_LIST(tiled_tile) tiles; /* sorted by id */
} tileset;

typedef struct shape_walk {
    tiled_map *map;
    const document *holder;
    tiled_tile *tile;
    READER_LIST(tile_shape) shapes;
} shape_walk;

static sl_vec anchor_of(const char *alignment)
{
    sl_vec anchor = {0.5, -0.5};
    if (strstr(alignment, "left") || strstr(alignment, "right")) {
        anchor.x = strstr(alignment, "left") ? 0 : 1;
    }
    if (strstr(alignment, "top") || strstr(alignment, "bottom")) {
        anchor.y = strstr(alignment, "top") ? -1 : 0;
    }
    return anchor;
}

static sl_vec read_isometric_cell(const tiled_map *map, node source)
{
    node grid = node_child(source, "grid");
    if (map->grid.orientation == TILED_ORTHOGONAL ||
        !node_text_is(grid, "orientation", "isometric")) {
        return (sl_vec){0, 0};
    }
    return node_vector(map->reader, grid, "width", "height", (sl_vec){0, 0});
}

static tile_style read_style(const tiled_map *map, node source)
{
    level_reader *reader = map->reader;
    const char *alignment = node_text(source, "objectalignment", "");
    return (tile_style){
        .offset = node_vector(reader, node_child(source, "tileoffset"), "x", "y", (sl_vec){0, 0}),
        .anchor = anchor_of(alignment),
        .has_anchor = *alignment && strcmp(alignment, "unspecified") != 0,
        .isometric_cell = read_isometric_cell(map, source),
        .fills_cell = node_text_is(source, "tilerendersize", "grid"),
        .keeps_aspect = node_text_is(source, "fillmode", "preserve-aspect-fit"),
    };
}

/* An isometric tileset's shapes are drawn on one cell, at the bottom left of the picture. */
static transform place_in_picture(const tiled_tile *tile, const tiled_object *object)
{
    sl_vec cell = tile->style.isometric_cell;
    if (!(cell.x > 0 && cell.y > 0)) {
        return transform_turn(object->rotation, object->position);
    }
    transform projection = tiled_project(cell);
    sl_vec at = transform_vector(projection, object->position);
    at = (sl_vec){at.x + cell.x / 2, at.y + tile->size.y - cell.y};
    return transform_then(projection, transform_turn(object->rotation, at));
}

static void visit_shape(void *state, node source)
{
    shape_walk *walk = state;
    tiled_object object;
    if (!tiled_read_object(walk->map, walk->holder, source, &object)) {
        return;
    }
    if (object.missing_template) {
        reference_refuse(walk->map->reader, object.missing_template);
    } else if (!object.gid && !editor_shape_is_marker(&object.drawn)) {
        walk->tile->is_shaped = true;
        if (!object.judged.exempt) {
            tiled_check_shape(walk->map, &object);
            tile_shape shape = {object.drawn, place_in_picture(walk->tile, &object), object.judged};
            shape.drawn.snaps = walk->map->grid.orientation == TILED_ISOMETRIC;
            (void)READER_PUSH(walk->map->reader, &walk->shapes, shape);
        }
    }
}

static bool read_shapes(tiled_map *map, const document *holder, node source, tiled_tile *tile)
{
    shape_walk walk = {.map = map, .holder = holder, .tile = tile};
    bool read = document_visit(map->reader, holder, node_child(source, "objectgroup"), "objects",
                               "object", visit_shape, &walk);
    tile->shapes = walk.shapes.items;
    tile->shape_count = walk.shapes.count;
    return read;
}

/* Adds a tile to the set and returns the added tile, or NULL if the read has failed. */
static tiled_tile *read_tile(tiled_map *map, const document *holder, node source, uint32_t id,
                             tileset *set)
{
    level_reader *reader = map->reader;
    tiled_tile tile = set->unlisted;
    tile.id = id;
    tile.source = source;
    if (source.xml) {
        tile.size = node_vector(reader, node_child(source, "image"), "width", "height", tile.size);
    }
    tile.size = node_vector(reader, source, "imagewidth", "imageheight", tile.size);
    tile.size = node_vector(reader, source, "width", "height", tile.size); /* a part of the image */
    tiled_judge_tile_or_object(map->rules, source, &tile.judged);
    if (!read_shapes(map, holder, source, &tile) || !READER_PUSH(reader, &set->tiles, tile)) {
        return NULL;
    }
    return &set->tiles.items[set->tiles.count - 1];
}

static void read_keyed_tile(tiled_map *map, const document *holder, node source, const char *key,
                            tileset *set)
{
    const char *end = key + strlen(key);
    uint32_t id = 0;
    if (document_read_whole(key, end, &id) != end) {
        reader_fail(map->reader, ERROR_INVALID,
                    "a tile's id must be a whole number from 0 to %u, got \"%s\"", UINT32_MAX,
                    excerpt_of(key).text);
        return;
    }
    tiled_tile *tile =
        read_tile(map, holder, node_child(node_child(source, "tiles"), key), id, set);
    if (tile) {
        tile->keyed_properties = node_child(node_child(source, "tileproperties"), key);
        tiled_judge_members(map->rules, tile->keyed_properties, &tile->judged);
    }
}

/* Before Tiled 1.2, "tiles" and "tileproperties" were objects whose keys are the tiles' ids. */
static void read_keyed_tiles(tiled_map *map, const document *holder, node source, tileset *set)
{
    node tiles = node_child(source, "tiles");
    node_cursor members = node_members(tiles);
    for (node member; node_next(&members, &member);) {
        read_keyed_tile(map, holder, source, member.json->key, set);
    }
    members = node_members(node_child(source, "tileproperties"));
    for (node member; node_next(&members, &member);) {
        if (!level_value_member(tiles.json, member.json->key)) {
            read_keyed_tile(map, holder, source, member.json->key, set);
        }
    }
}

static int compare_tiles(const void *first, const void *second)
{
    uint32_t a = ((const tiled_tile *)first)->id;
    uint32_t b = ((const tiled_tile *)second)->id;
    return (a > b) - (a < b);
}

static void read_tiles(tiled_map *map, const document *holder, node source, tileset *set)
{
    level_reader *reader = map->reader;
    set->unlisted.size = node_vector(reader, source, "tilewidth", "tileheight", (sl_vec){NAN, NAN});
    if (isnan(set->unlisted.size.x) || isnan(set->unlisted.size.y)) {
        reader_fail(reader, ERROR_INVALID, "a tileset must have a tilewidth and a tileheight");
        return;
    }
    set->unlisted.style = read_style(map, source);
    node_cursor tiles = node_items(source, "tiles", "tile");
    for (node tile; !reader->failed && node_next(&tiles, &tile);) {
        read_tile(map, holder, tile, node_whole(reader, tile, "id", 0), set);
    }
    if (source.json) {
        read_keyed_tiles(map, holder, source, set);
    }
    if (set->tiles.count > 1) {
        reader_sort(reader, set->tiles.items, set->tiles.count, sizeof(tiled_tile), compare_tiles);
    }
}

static const tileset *read_tileset(tiled_map *map, const document *holder, node source)
{
    level_reader *reader = map->reader;
    const char *name = node_text(source, "source", NULL);
    reference *file = name ? reference_open(reader, holder, "tileset", name) : NULL;
    if (file && file->cached) {
        return file->cached;
    }
    tileset *set = reader->failed ? NULL : reader_allocate(reader, 1, sizeof *set);
    if (!set) {
        return NULL;
    }
    *set = (tileset){0};
    reader_place outer = reader->place;
    reader->place = (reader_place){.file = name};
    if (!file) {
        read_tiles(map, holder, source, set);
    } else if (file->fault) {
        set->unlisted.missing_tileset = file;
    } else {
        read_tiles(map, &file->file, file->file.root, set);
        file->cached = set;
    }
    reader->place = outer;
    return reader->failed ? NULL : set;
}

static const tileset *open_entry(tiled_map *map, const document *holder, tileset_entry *entry)
{
    if (!entry->read) {
        entry->read = read_tileset(map, holder, entry->source);
    }
    return entry->read;
}

static tileset_entry *find_owner(tiled_tilesets *tilesets, uint32_t number)
{
    tileset_entry *owner = NULL;
    for (size_t i = 0; i < tilesets->entries.count; i++) {
        tileset_entry *entry = &tilesets->entries.items[i];
        if (entry->first_gid <= number && (!owner || entry->first_gid > owner->first_gid)) {
            owner = entry;
        }
    }
    return owner;
}

bool tiled_find_tile(tiled_map *map, tiled_tilesets *tilesets, uint32_t gid, tiled_tile *tile)
{
    uint32_t number = gid & GID_NUMBER;
    tileset_entry *owner = find_owner(tilesets, number);
    *tile = (tiled_tile){0};
    const tileset *set = owner ? open_entry(map, tilesets->holder, owner) : NULL;
    if (set) {
        tile->id = number - owner->first_gid;
        const tiled_tile *listed =
            set->tiles.count > 0
                ? bsearch(tile, set->tiles.items, set->tiles.count, sizeof *tile, compare_tiles)
                : NULL;
        *tile = listed ? *listed : set->unlisted;
    }
    return reader_spend(map->reader, 1 + tilesets->entries.count / 8);
}

bool tiled_find_optional_tile(tiled_map *map, uint32_t gid, tiled_tile *tile)
{
    tileset_entry *owner = find_owner(&map->tilesets, gid & GID_NUMBER);
    *tile = (tiled_tile){0};
    if (owner && !owner->is_malformed && !tiled_find_tile(map, &map->tilesets, gid, tile)) {
        owner->is_malformed =
            reader_forgive(map->reader, "the classes and properties of its tiles are left out");
    }
    tiled_note_missing(map, tile->missing_tileset);
    return !map->reader->failed;
}

bool tiled_read_all_tilesets(tiled_map *map)
{
    for (size_t i = 0; i < map->tilesets.entries.count && !map->reader->failed; i++) {
        open_entry(map, map->file, &map->tilesets.entries.items[i]);
    }
    return !map->reader->failed;
}

rule_set tiled_rules_for_shapes(const solid_rules *rules, const tiled_tile *tile,
                                const verdict *layer, const verdict *item)
{
    /* Under the conventions, an explicit solid=false overrides a tile's collision shapes. */
    bool vetoed =
        rules->conventional && (item->denied || item->exempt || layer->denied || layer->exempt);
    return tile->shape_count > 0 && !vetoed ? rules->of_kind[RULE_SHAPES] : 0;
}

sl_vec tiled_anchor(const tiled_grid *grid, const tiled_tile *tile)
{
    if (tile->style.has_anchor) {
        return tile->style.anchor;
    }
    return (sl_vec){grid->orientation == TILED_ISOMETRIC ? 0.5 : 0, 0};
}

transform tiled_fit_tile(const tiled_grid *grid, const tiled_tile *tile, uint32_t gid, sl_vec box)
{
    sl_vec size = tile->size;
    sl_vec scale = {size.x > 0 ? box.x / size.x : 1, size.y > 0 ? box.y / size.y : 1};
    if (tile->style.keeps_aspect) {
        scale.x = scale.y = fmin(scale.x, scale.y);
    }
    sl_vec flip = {gid & GID_FLIP_X ? -1 : 1, gid & GID_FLIP_Y ? -1 : 1};
    transform fit = {.x = {scale.x * flip.x, 0}, .y = {0, scale.y * flip.y}};
    if (grid->orientation == TILED_HEXAGONAL) {
        double degrees = (gid & GID_FLIP_DIAGONAL ? 60 : 0) + (gid & GID_TURN_120 ? 120 : 0);
        fit = transform_then(fit, transform_turn(degrees, (sl_vec){0, 0}));
    } else if (gid & GID_FLIP_DIAGONAL) {
        /* This is applied before the other flips, and also swaps the box's sides. */
        fit = (transform){.x = {0, scale.x * flip.y}, .y = {scale.y * flip.x, 0}};
        box = (sl_vec){box.y, box.x};
    }
    sl_vec middle = transform_vector(fit, (sl_vec){size.x / 2, size.y / 2});
    fit.origin = (sl_vec){box.x / 2 - middle.x + tile->style.offset.x * scale.x,
                          -box.y / 2 - middle.y + tile->style.offset.y * scale.y};
    return fit;
}
