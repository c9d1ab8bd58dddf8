/* Reads entities and filters. */
#include "schema/entities.h"

#include "base/spelling.h"
#include "schema/shapes.h"

static bool read_fov(decoder *in, const value *json, void *out)
{
    sl_entity *entity = entity_of_fov(out);
    entity->quadrant = json->kind != VALUE_NUMBER;
    if (entity->quadrant) {
        return (json->kind == VALUE_TEXT &&
                spelling_matches(json->text, json->count, "quadrant")) ||
               refuse_value(in, json, "a number of degrees or \"quadrant\"");
    }
    entity->fov = json->number;
    return (entity->fov >= 0 && entity->fov <= 360) || refuse_value(in, json, "from 0 to 360");
}

#define AS_FIELD(constant, name, place, read, write, bit) {name, read, offsetof(sl_entity, place)},

static const field entity_fields[] = {ENTITY_FIELDS(AS_FIELD)};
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
