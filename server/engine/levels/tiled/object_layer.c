/* Places each solid object of a Tiled layer, whether the object is a shape or shows a tile. */
#include "levels/tiled/object_layer.h"

#include "levels/tiled/object.h"
#include "levels/tiled/tileset.h"
#include "levels/walls.h"

typedef struct object_walk {
    tiled_map *map;
    const tiled_layer *layer;
} object_walk;

/* The tile is flipped, scaled to the object's box and anchored before the object is rotated. */
static bool add_tile_object(tiled_map *map, const tiled_object *object, tiled_tile tile,
                            transform placement)
{
    sl_vec box = object->drawn.size;
    box = (sl_vec){box.x != 0 ? box.x : tile.size.x, box.y != 0 ? box.y : tile.size.y};
    tile.size = tile.size.x > 0 && tile.size.y > 0 ? tile.size : box;
    transform fit = tiled_fit_tile(&tile, object->gid, box);
    fit.origin.x -= tile.style.anchor.x * box.x;
    fit.origin.y -= tile.style.anchor.y * box.y;
    fit = transform_then(fit, placement);

    if (tile.shape_count == 0 || !rules_refine(map->rules)) {
        return editor_shape_add(map->reader,
                                &(editor_shape){.kind = EDITOR_RECTANGLE, .size = tile.size}, fit);
    }
    for (const tile_shape *shape = tile.shapes; shape < tile.shapes + tile.shape_count; shape++) {
        if (!editor_shape_add(map->reader, &shape->drawn, transform_then(shape->placement, fit))) {
            return false;
        }
    }
    return true;
}

static bool add_object(tiled_map *map, const tiled_layer *layer, const tiled_object *object)
{
    tiled_tile tile = {0};
    if (object->gid && !tiled_find_tile(map, object->tilesets, object->gid, &tile)) {
        return false;
    }
    rule_set taken = layer->judged.granted |
                     tiled_rules_for_tile(map->rules, &tile, object->judged, layer->judged);
    const reference *missing =
        object->missing_template ? object->missing_template : tile.missing_tileset;
    if (missing || !taken) {
        return !missing || tiled_handle_missing(map, missing, taken != 0);
    }

    level_reader *reader = map->reader;
    size_t first = reader->walls.count;
    transform placement = transform_then(transform_turn(object->rotation, object->position),
                                         transform_shift(layer->offset));
    tiled_check_shape(map, object);
    bool added = object->gid ? add_tile_object(map, object, tile, placement)
                             : editor_shape_add(reader, &object->drawn, placement);
    map->rules->used |= reader->walls.count > first ? taken : 0;
    return added && walls_name(reader, first, object->name);
}

static void visit_object(void *state, node source)
{
    const object_walk *walk = state;
    tiled_map *map = walk->map;
    char room[NUMBER_TEXT_SIZE];
    const char *name = node_text(source, "name", "");
    const char *id =
        node_text(source, "id", node_scalar(level_value_member(source.json, "id"), room));
    map->reader->place.object = *name ? name : id;

    /* Even an object that no rule can match is read, so that an error can list its class. */
    bool wanted = walk->layer->judged.granted || rules_inspect_items(map->rules);
    tiled_object object;
    if (tiled_read_object(map, map->file, source, wanted, &object) && wanted) {
        add_object(map, walk->layer, &object);
    }
    map->reader->place.object = NULL;
}

bool tiled_add_objects(tiled_map *map, const tiled_layer *layer)
{
    return document_visit(map->reader, map->file, layer->source, "objects", "object", visit_object,
                          &(object_walk){map, layer});
}
