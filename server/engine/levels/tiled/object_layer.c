/* Keeps each object of a Tiled layer, and makes walls of the solid ones. */
#include "levels/tiled/object_layer.h"

#include "levels/objects.h"
#include "levels/survey.h"
#include "levels/tiled/classes.h"
#include "levels/tiled/object.h"
#include "levels/tiled/properties.h"
#include "levels/tiled/tileset.h"
#include "levels/walls.h"

typedef struct object_walk {
    tiled_map *map;
    const tiled_layer *layer;
    layer_survey survey;
} object_walk;

/* An object, with what it inherits from its tile, at its place in the map. */
typedef struct placed_object {
    tiled_object own;
    tiled_tile tile; /* zeroed unless the object shows a tile */
    verdict judged;
    sl_vec position;
    editor_shape drawn;  /* for a tile, the box of its picture */
    transform placement; /* of `drawn` */
    const reference *missing;
} placed_object;

/* The tile is flipped, scaled to the object's box and anchored before the object is rotated. */
static void place_tile(const tiled_grid *grid, placed_object *object)
{
    tiled_tile *tile = &object->tile;
    sl_vec box = object->own.drawn.size;
    box = (sl_vec){box.x != 0 ? box.x : tile->size.x, box.y != 0 ? box.y : tile->size.y};
    tile->size = tile->size.x > 0 && tile->size.y > 0 ? tile->size : box;
    sl_vec anchor = tiled_anchor(grid, tile);
    transform fit = tiled_fit_tile(grid, tile, object->own.gid, box);
    fit.origin.x -= anchor.x * box.x;
    fit.origin.y -= anchor.y * box.y;

    transform turn =
        tiled_placement_in_map(grid, transform_turn(object->own.rotation, (sl_vec){0, 0}));
    turn.origin = object->position;
    object->drawn = (editor_shape){.kind = EDITOR_RECTANGLE, .size = tile->size};
    object->placement = transform_then(fit, turn);
}

static bool place_object(const object_walk *walk, node source, placed_object *object)
{
    tiled_map *map = walk->map;
    const tiled_object *own = &object->own;
    *object = (placed_object){0};
    if (!tiled_read_object(map, map->file, source, &object->own) ||
        (own->gid && !tiled_find_tile(map, own->tilesets, own->gid, &object->tile))) {
        return false;
    }
    object->judged = verdict_over(own->judged, object->tile.judged);
    object->missing = own->missing_template ? own->missing_template : object->tile.missing_tileset;
    object->position =
        (sl_vec){own->position.x + walk->layer->offset.x, own->position.y + walk->layer->offset.y};
    if (own->gid) {
        place_tile(&map->grid, object);
    } else {
        object->drawn = own->drawn;
        object->placement = tiled_turn_in_map(&map->grid, own->rotation);
        object->placement.origin = object->position;
    }
    return true;
}

static bool add_shapes(object_walk *walk, const placed_object *object, rule_set taken)
{
    tiled_map *map = walk->map;
    const tiled_tile *tile = &object->tile;
    wall_options options = rules_options(map->rules, &walk->layer->judged, &object->judged, taken);
    if (!tile->is_shaped || !rules_refine(map->rules)) {
        return editor_shape_add(map->reader, &object->drawn, object->placement, options);
    }
    for (size_t i = 0; i < tile->shape_count && !map->reader->failed; i++) {
        const tile_shape *shape = &tile->shapes[i];
        survey_properties(&walk->survey, &shape->judged);
        editor_shape_add(map->reader, &shape->drawn,
                         transform_then(shape->placement, object->placement),
                         wall_options_over(shape->judged.options, options));
    }
    return !map->reader->failed;
}

static bool add_walls(object_walk *walk, const placed_object *object)
{
    tiled_map *map = walk->map;
    const verdict *layer = &walk->layer->judged;
    rule_set taken = rules_for_item(map->rules, layer, &object->judged) |
                     tiled_rules_for_shapes(map->rules, &object->tile, layer, &object->judged);
    tiled_check_class(map, layer, &object->judged, taken);
    if (object->missing || !taken) {
        return !object->missing || tiled_handle_missing(map, object->missing, taken != 0);
    }
    size_t first = map->reader->walls.count;
    tiled_check_shape(map, &object->own);
    if (!add_shapes(walk, object, taken)) {
        return false;
    }
    if (map->reader->walls.count > first) {
        map->rules->used |= taken;
        survey_item(&walk->survey, layer, &object->judged, taken);
    }
    return walls_name(map->reader, first, object->own.name);
}

static void keep_object(const object_walk *walk, node source, const placed_object *object,
                        size_t first_wall)
{
    tiled_map *map = walk->map;
    tiled_note_missing(map, object->missing);
    tiled_check_shape(map, &object->own);
    tiled_gather_properties(map, tiled_class_defaults(map, object->judged.class_name));
    tiled_gather_members(map, object->tile.keyed_properties);
    tiled_gather_properties(map, object->tile.source);
    tiled_gather_properties(map, object->own.template_source);
    tiled_gather_properties(map, source);
    tiled_put_gathered(map);

    /* Before Tiled 0.11, objects had no ids. */
    char room[TILED_ID_SIZE];
    uint32_t number = node_whole(map->reader, source, "id", 0);
    object_draft draft = {
        .id = number ? tiled_object_id(map, number, room) : (sl_id){0},
        .name = object->own.name,
        .class_name = object->judged.class_name,
        .layer = node_text(walk->layer->source, "name", ""),
        .level = map->placement.name,
        .position = object->position,
        .angle = object->own.rotation,
        .drawn = object->drawn,
        .placement = object->placement,
        .first_wall = first_wall,
    };
    objects_add(map->reader, &draft);
}

/* A fault fails the read only if it could change the walls. */
static void add_object(object_walk *walk, node source)
{
    level_reader *reader = walk->map->reader;
    bool may_be_solid = walk->layer->judged.granted || rules_inspect_items(walk->map->rules);
    size_t first_wall = reader->walls.count;
    placed_object object;
    bool placed = place_object(walk, source, &object);
    if (may_be_solid && !(placed && add_walls(walk, &object))) {
        return;
    }
    if (placed) {
        keep_object(walk, source, &object, first_wall);
    }
    reader_forgive(reader, "the object is left out of the map's objects");
}

static void visit_object(void *state, node source)
{
    object_walk *walk = state;
    char room[NUMBER_TEXT_SIZE];
    const char *name = node_text(source, "name", "");
    const char *id =
        node_text(source, "id", node_scalar(level_value_member(source.json, "id"), room));
    walk->map->reader->place.object = *name ? name : id;
    add_object(walk, source);
    walk->map->reader->place.object = NULL;
}

bool tiled_add_objects(tiled_map *map, const tiled_layer *layer)
{
    object_walk walk = {.map = map, .layer = layer};
    document_visit(map->reader, map->file, layer->source, "objects", "object", visit_object, &walk);
    survey_report(map->reader, &walk.survey);
    return !map->reader->failed;
}
