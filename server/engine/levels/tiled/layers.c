/* Reads a Tiled map, in TMX or JSON: the header, and then each layer and group. */
#include <math.h>

#include "levels/formats.h"
#include "levels/tiled/classes.h"
#include "levels/tiled/object_layer.h"
#include "levels/tiled/properties.h"
#include "levels/tiled/tile_layer.h"
#include "levels/tiled/tileset.h"

static bool is_kind(node layer, const char *json_type, const char *element_name)
{
    return layer.xml ? strcmp(layer.xml->name, element_name) == 0
                     : node_text_is(layer, "type", json_type);
}

static tiled_layer enter_layer(tiled_map *map, const tiled_layer *parent, node source)
{
    const char *name = node_text(source, "name", "");
    map->reader->place = (reader_place){.level = map->placement.name, .layer = name};
    sl_vec offset = tiled_offset_in_map(
        &map->grid, node_vector(map->reader, source, "offsetx", "offsety", (sl_vec){0, 0}));
    sl_vec parallax = node_vector(map->reader, source, "parallaxx", "parallaxy", (sl_vec){1, 1});
    tiled_layer layer = {
        .source = source,
        .offset = {parent->offset.x + offset.x, parent->offset.y + offset.y},
        .has_parallax = parent->has_parallax || parallax.x != 1 || parallax.y != 1,
        .judged = parent->judged,
    };
    rules_judge_layer(map->rules, name, &layer.judged);
    rules_judge_class(map->rules, node_text(source, "class", ""), &layer.judged);
    tiled_judge_properties(map->rules, source, &layer.judged);
    tiled_check_class(map, &layer.judged, &layer.judged, layer.judged.granted);
    return layer;
}

static void add_layer(tiled_map *map, const tiled_layer *layer, bool has_cells)
{
    rule_set used_before = map->rules->used;
    map->rules->used = 0;
    if (has_cells) {
        tiled_add_cells(map, layer);
    } else {
        tiled_add_objects(map, layer);
    }
    if (map->rules->used && layer->has_parallax) {
        reader_warn(map->reader, "this layer has parallax, which its walls do not follow");
    }
    map->rules->used |= used_before;
}

/* Hidden layers are read too, because a collision layer is often hidden. */
static void add_layers(tiled_map *map, const tiled_layer *group)
{
    node_cursor children = node_items(group->source, "layers", NULL);
    for (node source; !map->reader->failed && node_next(&children, &source);) {
        bool has_cells = is_kind(source, "tilelayer", "layer");
        if (is_kind(source, "group", "group")) {
            tiled_layer inner = enter_layer(map, group, source);
            add_layers(map, &inner);
        } else if (has_cells || is_kind(source, "objectgroup", "objectgroup")) {
            tiled_layer layer = enter_layer(map, group, source);
            add_layer(map, &layer, has_cells);
        }
    }
    map->reader->place = (reader_place){.level = map->placement.name};
}

static bool read_header(tiled_map *map, node root)
{
    level_reader *reader = map->reader;
    if (root.xml && strcmp(root.xml->name, "map") != 0) {
        return reader_fail(reader, ERROR_INVALID,
                           "this XML is not a Tiled map: it starts with <%s>, and not <map>",
                           excerpt_of(root.xml->name).text);
    }
    if (!tiled_read_grid(reader, root, &map->grid)) {
        return false;
    }
    reader->cell_size = fmin(map->grid.cell.x, map->grid.cell.y);
    map->infinite =
        node_text_is(root, "infinite", "1") || node_is_flag(node_child(root, "infinite"), true);

    node_cursor tilesets = node_items(root, "tilesets", "tileset");
    for (node tileset; !reader->failed && node_next(&tilesets, &tileset);) {
        tiled_list_tileset(map, tileset, &map->tilesets);
    }
    return !reader->failed;
}

/*
 * A missing file might hold something solid. If the map has a collision layer, the walls are known
 * and a warning is enough. Otherwise the walls would be a guess, so the read fails.
 */
static void report_missing(tiled_map *map)
{
    if (map->rules->used & map->rules->of_kind[RULE_LAYER]) {
        reference_warn(map->reader, map->first_missing, "anything that it makes solid is left out");
    } else {
        reference_refuse(map->reader, map->first_missing);
    }
}

bool tiled_read_placed(level_reader *reader, const document *file, solid_rules *rules,
                       tiled_placement placement)
{
    tiled_map map = {.reader = reader,
                     .rules = rules,
                     .file = file,
                     .placement = placement,
                     .tilesets.holder = file};
    if (!read_header(&map, file->root) || !tiled_read_classes(&map)) {
        return false;
    }
    sl_vec offset = tiled_offset_in_map(&map.grid, placement.offset);
    add_layers(&map, &(tiled_layer){.source = file->root, .offset = offset});
    if (map.first_missing) {
        report_missing(&map);
    } else if (map.first_unneeded) {
        reference_warn(reader, map.first_unneeded,
                       "the classes and properties that it gives are left out");
    }
    return !reader->failed && (rules->used || tiled_read_all_tilesets(&map));
}

bool tiled_read(level_reader *reader, const document *file, solid_rules *rules)
{
    return tiled_read_placed(reader, file, rules, (tiled_placement){0});
}
