#include "schema/world_entities.h"

static bool read_sense_range(decoder *in, const value *json, void *out)
{
    sl_sense *sense = out;
    sense->has_range = true;
    return read_non_negative(in, json, &sense->range);
}

static const field sensor_fields[] = {FILTER_FIELDS(offsetof(sl_sense, filter))};
static const field_table sensor_table = FIELD_TABLE(sensor_fields, NULL);

static const field watch_fields[] = {
    {"lose_range", read_sense_range, 0},
    {"linger", read_non_negative, offsetof(sl_sense, linger)},
};
static const field_table watch_table = FIELD_TABLE(watch_fields, &sensor_table);

enum { CULL_MARGIN };

static const field cull_fields[] = {
    [CULL_MARGIN] = {"margin", read_non_negative, offsetof(sl_sense, margin)},
    {"range", read_sense_range, 0},
    {"linger", read_non_negative, offsetof(sl_sense, linger)},
};
static const field_table cull_table = FIELD_TABLE(cull_fields, &sensor_table);

/* From true, false or an object. Only for an object is `record` filled in. */
static bool read_sense(decoder *in, const value *json, const field_table *table,
                       const sl_sense **out, field_record *record)
{
    static const sl_sense plain = {0};
    if (json->kind == VALUE_FLAG) {
        *out = json->flag ? &plain : NULL;
        return true;
    }
    if (json->kind != VALUE_OBJECT) {
        return refuse_value(in, json, "true, false or an object");
    }
    sl_sense *sense = sl_context_allocate(in->context, 1, sizeof *sense);
    if (!sense) {
        return refuse_from_core(in, json);
    }
    *sense = plain;
    *out = sense;
    return read_fields(in, json, table, sense, record);
}

static bool read_watch(decoder *in, const value *json, void *out)
{
    return read_sense(in, json, &watch_table, out, &(field_record){0});
}

static bool read_sensor(decoder *in, const value *json, void *out)
{
    return read_sense(in, json, &sensor_table, out, &(field_record){0});
}

static bool read_cull(decoder *in, const value *json, void *out)
{
    static const field_form form = {FIELD(CULL_MARGIN), ~FIELD(CULL_MARGIN),
                                    "cull takes the distance that things may move unseen"};
    if (json->kind != VALUE_OBJECT && (json->kind != VALUE_FLAG || json->flag)) {
        return refuse_value(in, json, "an object such as {\"margin\": 0.5}, or false");
    }
    field_record record = {0};
    return read_sense(in, json, &cull_table, out, &record) &&
           (!record.object || check_form(in, &record, &form));
}

static const field member_fields[] = {
    [SL_WATCH] = {"watch", read_watch, offsetof(sl_member, senses[SL_WATCH])},
    [SL_CULL] = {"cull", read_cull, offsetof(sl_member, senses[SL_CULL])},
    [SL_SENSOR] = {"sensor", read_sensor, offsetof(sl_member, senses[SL_SENSOR])},
};
static const field_table member_table = FIELD_TABLE(member_fields, &entity_table);

bool read_member(decoder *in, const value *json, void *out)
{
    sl_member *member = out;
    *member = (sl_member){.entity = sl_entity_at((sl_vec){0})};
    if (json->kind != VALUE_OBJECT || (is_vector(json) && !value_member(json, "position"))) {
        return read_entity(in, json, &member->entity);
    }
    field_record record;
    if (!read_fields(in, json, &member_table, member, &record)) {
        return false;
    }
    record = base_record(&record);
    return check_whole_entity(in, &record);
}

/* What a change can set, each with its bit in a record of member_table. */
static const struct {
    const char *name;
    unsigned field;
    field_set given;
} settable[] = {
    {"watch", SL_SET_WATCH, FIELD(SL_WATCH)},
    {"cull", SL_SET_CULL, FIELD(SL_CULL)},
    {"sensor", SL_SET_SENSOR, FIELD(SL_SENSOR)},
    {"radius", SL_SET_SHAPE, FIELD(SL_SENSE_KINDS + ENTITY_RADIUS)},
    {"shape", SL_SET_SHAPE, FIELD(SL_SENSE_KINDS + ENTITY_SHAPE)},
    {"angle", SL_SET_ANGLE, FIELD(SL_SENSE_KINDS + ENTITY_ANGLE)},
    {"velocity", SL_SET_VELOCITY, FIELD(SL_SENSE_KINDS + ENTITY_VELOCITY)},
    {"team", SL_SET_TEAM, FIELD(SL_SENSE_KINDS + ENTITY_TEAM)},
    {"layers", SL_SET_LAYERS, FIELD(SL_SENSE_KINDS + ENTITY_LAYERS)},
    {"facing", SL_SET_FACING, FIELD(SL_SENSE_KINDS + ENTITY_FACING)},
    {"fov", SL_SET_FOV, FIELD(SL_SENSE_KINDS + ENTITY_FOV)},
    {"range", SL_SET_RANGE, FIELD(SL_SENSE_KINDS + ENTITY_RANGE)},
    {"near", SL_SET_NEAR, FIELD(SL_SENSE_KINDS + ENTITY_NEAR)},
};

/* To unset a field is to set it to its default, which the change holds unless it gives a value. */
static bool read_unset(decoder *in, const value *json, void *out)
{
    const char *names[COUNT_OF(settable)];
    for (size_t i = 0; i < COUNT_OF(settable); i++) {
        names[i] = settable[i].name;
    }
    field_set named = 0;
    if (!read_keywords(in, json, names, COUNT_OF(names), &named)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(settable); i++) {
        *(unsigned *)out |= named & FIELD(i) ? settable[i].field : 0;
    }
    return true;
}

static const field change_fields[] = {
    {"unset", read_unset, offsetof(sl_member_change, fields)},
    {"teleport", read_flag, offsetof(sl_member_change, teleport)},
};
static const field_table change_table = FIELD_TABLE(change_fields, &member_table);

bool read_member_change(decoder *in, const value *json, void *out)
{
    static const field_form form = {FIELD(ENTITY_ID), ~FIELD(ENTITY_ID),
                                    "upsert names each entity by its id"};
    sl_member_change *change = out;
    *change = (sl_member_change){.member.entity = sl_entity_at((sl_vec){0})};
    field_record record;
    if (!read_fields(in, json, &change_table, change, &record)) {
        return false;
    }
    field_record member = base_record(&record);
    field_record entity = base_record(&member);
    change->fields |= has_field(&entity, ENTITY_POSITION) ? SL_SET_POSITION : 0;
    for (size_t i = 0; i < COUNT_OF(settable); i++) {
        change->fields |= member.given & settable[i].given ? settable[i].field : 0;
    }
    return check_form(in, &entity, &form) &&
           check_one_size(in, &entity, ENTITY_RADIUS, ENTITY_SHAPE);
}
