/* Converts objects between JSON and structs. Their properties stay JSON text throughout. */
#include "schema/map_objects.h"

#include <sightline/navigation.h>

#include "schema/primitives.h"
#include "schema/scene_writer.h"
#include "schema/shapes.h"
#include "json/writer.h"

static bool read_text(decoder *in, const value *json, void *out)
{
    if (json->kind != VALUE_TEXT) {
        return refuse_value(in, json, "a string");
    }
    *(level_text *)out = (level_text){json->text, json->count};
    return true;
}

static bool read_shape_pointer(decoder *in, const value *json, void *out)
{
    sl_shape *shape = sl_context_allocate(in->context, 1, sizeof *shape);
    *(const sl_shape **)out = shape;
    return shape ? read_shape(in, json, shape) : refuse_from_core(in, json);
}

static void put_value(buffer *out, const value *json)
{
    if (json->kind == VALUE_FLAG) {
        put_flag(out, NULL, json->flag);
    } else if (json->kind == VALUE_NUMBER) {
        put_number(out, NULL, json->number);
    } else if (json->kind == VALUE_TEXT) {
        put_bare_string(out, json->text, json->count);
    } else if (json->kind == VALUE_LIST || json->kind == VALUE_OBJECT) {
        bool is_list = json->kind == VALUE_LIST;
        buffer_append_text(out, is_list ? "[" : "{");
        for (const value *child = json->first; child; child = child->next) {
            if (!is_list) {
                put_key(out, child->key->text);
            }
            put_value(out, child);
        }
        put_closing(out, is_list ? ']' : '}');
    } else {
        put_null(out, NULL);
    }
}

static bool read_properties(decoder *in, const value *json, void *out)
{
    if (json->kind != VALUE_OBJECT) {
        return refuse_value(in, json, "an object");
    }
    if (!json->first) {
        return true;
    }
    buffer text = {.budget = memory_budget_of(in->context)};
    put_value(&text, json);
    put_finish(&text);
    bool written = text.state == BUFFER_OK;
    char *kept = written ? sl_context_allocate(in->context, text.length, 1) : NULL;
    if (kept) {
        *(level_text *)out = (level_text){memcpy(kept, text.data, text.length), text.length};
    }
    buffer_free(&text);
    return kept || (written ? refuse_from_core(in, json) : error_out_of_memory(in->failure));
}

typedef struct object_parts {
    map_object object;
    sl_id wall;
    const value *walls;
} object_parts;

enum { ID, NAME, CLASS, LAYER, LEVEL, POSITION, ANGLE, SHAPE, WALL, WALLS, PROPERTIES };

static const field fields[] = {
    [ID] = {"id", read_id, offsetof(object_parts, object.id)},
    [NAME] = {"name", read_text, offsetof(object_parts, object.name)},
    [CLASS] = {"class", read_text, offsetof(object_parts, object.class_name)},
    [LAYER] = {"layer", read_text, offsetof(object_parts, object.layer)},
    [LEVEL] = {"level", read_text, offsetof(object_parts, object.level)},
    [POSITION] = {"position", read_vector, offsetof(object_parts, object.position)},
    [ANGLE] = {"angle", read_number, offsetof(object_parts, object.angle)},
    [SHAPE] = {"shape", read_shape_pointer, offsetof(object_parts, object.shape)},
    [WALL] = {"wall", read_id, offsetof(object_parts, wall)},
    [WALLS] = {"walls", read_later, offsetof(object_parts, walls)},
    [PROPERTIES] = {"properties", read_properties, offsetof(object_parts, object.properties)},
};
static const field_table table = FIELD_TABLE(fields, NULL);

static bool read_wall_ids(decoder *in, const object_parts *parts, map_object *object)
{
    if (parts->walls) {
        object->walls = read_items(in, parts->walls, read_id, sizeof(sl_id));
        if (!object->walls) {
            return false;
        }
        object->wall_count = parts->walls->count;
        return parts->wall.kind == SL_ID_NONE ||
               (object->wall_count > 0 && sl_id_equal(parts->wall, object->walls[0])) ||
               refuse(in, parts->walls, "walls must start with the id in wall");
    }
    if (parts->wall.kind == SL_ID_NONE) {
        return true;
    }
    object->walls = sl_context_allocate(in->context, 1, sizeof(sl_id));
    if (!object->walls) {
        return refuse_from_core(in, in->root);
    }
    object->walls[object->wall_count++] = parts->wall;
    return true;
}

bool read_map_object(decoder *in, const value *json, void *out)
{
    object_parts parts = {0};
    field_record record;
    if (!read_fields(in, json, &table, &parts, &record)) {
        return false;
    }
    map_object *object = out;
    *object = parts.object;
    return read_wall_ids(in, &parts, object);
}

/* The objects have a limit on edges of their own, since a solid one is counted as a wall too. */
bool read_map_objects(decoder *in, const value *json, void *out)
{
    size_t wall_edges = in->edges;
    in->edges = 0;
    map_object_array *objects = out;
    *objects =
        (map_object_array){read_items(in, json, read_map_object, sizeof(map_object)), json->count};
    in->edges = wall_edges;
    return objects->items != NULL;
}

void mark_door(sl_map *map, const map_object *object)
{
    static const char lower[] = "door";
    static const char upper[] = "DOOR";
    level_text name = object->class_name;
    bool is_door = name.length == sizeof lower - 1;
    for (size_t i = 0; is_door && i < name.length; i++) {
        is_door = name.text[i] == lower[i] || name.text[i] == upper[i];
    }
    for (size_t i = 0; is_door && i < object->wall_count; i++) {
        sl_map_mark_door(map, object->walls[i]);
    }
}

static void put_level_text(buffer *out, const char *name, level_text text)
{
    put_name(out, name);
    put_bare_string(out, text.length > 0 ? text.text : "", text.length);
}

void put_map_object(buffer *out, const map_object *object, size_t index)
{
    put_object(out, NULL);
    put_id(out, "id", object->id.kind == SL_ID_NONE ? sl_id_number(index) : object->id);
    put_level_text(out, "name", object->name);
    put_level_text(out, "class", object->class_name);
    put_level_text(out, "layer", object->layer);
    if (object->level.length > 0) {
        put_level_text(out, "level", object->level);
    }
    put_vector(out, "position", object->position);
    if (object->angle != 0) {
        put_number(out, "angle", object->angle);
    }
    if (object->shape) {
        put_shape(out, "shape", object->shape);
    }
    if (object->wall_count > 0) {
        put_id(out, "wall", object->walls[0]);
    }
    if (object->wall_count > 1) {
        put_ids(out, "walls", (sl_id_list){object->walls, object->wall_count});
    }
    level_text properties =
        object->properties.length > 0 ? object->properties : (level_text){"{}", strlen("{}")};
    put_json(out, "properties", properties.text, properties.length);
    put_object_end(out);
}
