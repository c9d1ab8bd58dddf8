/* Reads a Tiled object's fields over those of its template. */
#include "levels/tiled/object.h"

#include "levels/tiled/properties.h"

static const struct shape_name {
    const char *name;
    editor_shape_kind kind;
} shape_names[] = {
    {"ellipse", EDITOR_ELLIPSE},   {"capsule", EDITOR_CAPSULE}, {"polygon", EDITOR_POLYGON},
    {"polyline", EDITOR_POLYLINE}, {"point", EDITOR_MARKER},    {"text", EDITOR_MARKER},
};

enum { SHAPE_COUNT = sizeof shape_names / sizeof *shape_names };

typedef struct object_template {
    tiled_object object;
    tiled_tilesets tilesets;
} object_template;

static const char *find_unknown_shape(node source)
{
    node_cursor children = source.xml ? node_items(source, "", NULL) : (node_cursor){0};
    for (node child; node_next(&children, &child);) {
        bool known = strcmp(child.xml->name, "properties") == 0;
        for (size_t i = 0; i < SHAPE_COUNT; i++) {
            known = known || strcmp(child.xml->name, shape_names[i].name) == 0;
        }
        if (!known) {
            return child.xml->name;
        }
    }
    return NULL;
}

static void apply_shape(level_reader *reader, node source, tiled_object *object)
{
    editor_shape *drawn = &object->drawn;
    drawn->size = node_vector(reader, source, "width", "height", drawn->size);
    for (size_t i = 0; i < SHAPE_COUNT; i++) {
        node shape = node_child(source, shape_names[i].name);
        if (node_exists(shape) && !node_is_flag(shape, false)) {
            drawn->kind = shape_names[i].kind;
            if (drawn->kind == EDITOR_POLYGON || drawn->kind == EDITOR_POLYLINE) {
                drawn->points = node_points(reader, shape, &drawn->point_count);
            }
            return;
        }
    }
    const char *unknown = find_unknown_shape(source);
    object->unknown_shape = unknown ? unknown : object->unknown_shape;
}

/* Overrides the object with each field that the source has. */
static bool apply_fields(tiled_map *map, node source, tiled_tilesets *tilesets,
                         tiled_object *object)
{
    level_reader *reader = map->reader;
    object->name = node_text(source, "name", object->name);
    object->position = node_vector(reader, source, "x", "y", object->position);
    object->rotation = node_number(reader, source, "rotation", object->rotation);
    uint32_t gid = node_whole(reader, source, "gid", 0);
    if (gid & GID_NUMBER) {
        object->gid = gid;
        object->tilesets = tilesets;
    }
    apply_shape(reader, source, object);
    tiled_judge_tile_or_object(map->rules, source, &object->judged);
    return reader_spend(reader, 1);
}

static object_template *read_template(tiled_map *map, const reference *file)
{
    level_reader *reader = map->reader;
    reader_place outer = reader->place;
    reader->place = (reader_place){.file = file->name};
    object_template *read = reader_allocate(reader, 1, sizeof *read);
    node source = node_child(file->file.root, "object");
    if (!node_exists(source)) {
        reader_fail(reader, ERROR_INVALID, "this is not a Tiled template: it has no object");
    } else if (read) {
        *read = (object_template){.object = {.name = "", .template_source = source},
                                  .tilesets.holder = &file->file};
        node tileset = node_child(file->file.root, "tileset");
        if (node_exists(tileset)) {
            tiled_list_tileset(map, tileset, &read->tilesets);
        }
        apply_fields(map, source, &read->tilesets, &read->object);
    }
    reader->place = outer;
    return reader->failed ? NULL : read;
}

static bool apply_template(tiled_map *map, const document *holder, const char *name,
                           tiled_object *object)
{
    reference *file = reference_open(map->reader, holder, "template", name);
    if (!file) {
        return false;
    }
    if (file->fault) {
        object->missing_template = file;
        return true;
    }
    if (!file->cached) {
        file->cached = read_template(map, file);
    }
    if (file->cached) {
        *object = ((const object_template *)file->cached)->object;
    }
    return !map->reader->failed;
}

bool tiled_read_object(tiled_map *map, const document *holder, node source, tiled_object *object)
{
    *object = (tiled_object){.name = ""};
    const char *template_name = node_text(source, "template", "");
    return (!*template_name || apply_template(map, holder, template_name, object)) &&
           apply_fields(map, source, &map->tilesets, object);
}

void tiled_check_shape(tiled_map *map, const tiled_object *object)
{
    if (object->unknown_shape) {
        reader_warn(map->reader, "<%s> is not a known shape, so the object's box is used",
                    excerpt_of(object->unknown_shape).text);
    }
}
