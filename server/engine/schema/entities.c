#include "schema/entities.h"

#include "base/spelling.h"
#include "schema/shapes.h"

/* Sets two members, so it takes the whole entity. */
static bool read_fov(decoder *in, const value *json, void *out)
{
    sl_entity *entity = out;
    entity->quadrant = json->kind != VALUE_NUMBER;
    if (entity->quadrant) {
        return (json->kind == VALUE_TEXT &&
                spelling_matches(json->text, json->count, "quadrant")) ||
               refuse_value(in, json, "a number of degrees or \"quadrant\"");
    }
    entity->fov = json->number;
    return (entity->fov >= 0 && entity->fov <= 360) || refuse_value(in, json, "from 0 to 360");
}

static const field entity_fields[] = {
    [ENTITY_POSITION] = {"position", read_vector, offsetof(sl_entity, position)},
    [ENTITY_ID] = {"id", read_id, offsetof(sl_entity, id)},
    [ENTITY_RADIUS] = {"radius", read_radius_as_shape, offsetof(sl_entity, shape)},
    [ENTITY_SHAPE] = {"shape", read_shape, offsetof(sl_entity, shape)},
    [ENTITY_ANGLE] = {"angle", read_number, offsetof(sl_entity, angle)},
    [ENTITY_VELOCITY] = {"velocity", read_vector, offsetof(sl_entity, velocity)},
    [ENTITY_TEAM] = {"team", read_id, offsetof(sl_entity, team)},
    [ENTITY_LAYERS] = {"layers", read_id_list, offsetof(sl_entity, layers)},
    [ENTITY_FACING] = {"facing", read_direction, offsetof(sl_entity, facing)},
    [ENTITY_FOV] = {"fov", read_fov, 0},
    [ENTITY_RANGE] = {"range", read_non_negative, offsetof(sl_entity, range)},
    [ENTITY_NEAR] = {"near", read_non_negative, offsetof(sl_entity, near)},
    [ENTITY_SENSOR] = {"sensor", read_flag, offsetof(sl_entity, sensor)},
};
const field_table entity_table = FIELD_TABLE(entity_fields, NULL);

bool check_one_size(decoder *in, const field_record *record, size_t radius, size_t shape)
{
    return !has_field(record, radius) || !has_field(record, shape) ||
           refuse(in, field_value(record, shape), "give either radius or shape, not both");
}

bool check_whole_entity(decoder *in, const field_record *record)
{
    static const field_form form = {FIELD(ENTITY_POSITION), ~FIELD(ENTITY_POSITION),
                                    "every entity has one"};
    return check_form(in, record, &form) && check_one_size(in, record, ENTITY_RADIUS, ENTITY_SHAPE);
}

bool read_entity(decoder *in, const value *json, void *out)
{
    sl_entity *entity = out;
    *entity = sl_entity_at((sl_vec){0});
    if (json->kind == VALUE_LIST || (is_vector(json) && !value_member(json, "position"))) {
        return read_vector(in, json, &entity->position);
    }
    if (json->kind != VALUE_OBJECT) {
        return refuse_value(in, json, "an entity such as {\"position\": [1, 2]}, or a vector");
    }
    field_record record;
    return read_fields(in, json, &entity_table, entity, &record) && check_whole_entity(in, &record);
}

bool check_entity_count(decoder *in, const value *list)
{
    return list->kind != VALUE_LIST || list->count <= in->limits->entities ||
           refuse_as(in, ERROR_TOO_LARGE, list, "%u entities are more than the limit of %zu",
                     list->count, in->limits->entities);
}

bool read_entities(decoder *in, const value *json, void *out)
{
    entity_array *entities = out;
    if (!check_entity_count(in, json)) {
        return false;
    }
    *entities = (entity_array){read_items(in, json, read_entity, sizeof(sl_entity)), json->count};
    return entities->items != NULL;
}

bool read_filter_layers(decoder *in, const value *json, void *out)
{
    sl_filter *filter = out;
    filter->has_layers = true;
    return read_id_list(in, json, &filter->layers);
}
