/* Reads the fields that only a world's entities have, and upserts. */
#include "schema/world_entities.h"

#include "schema/projectiles.h"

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

static bool read_sense(decoder *in, const value *json, const field_table *table, void *out,
                       field_record *record)
{
    return read_setting(in, json, table, &(sl_sense){0}, sizeof(sl_sense), out, record);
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

#define AS_FIELD(name, place, read, write, bit) {name, read, offsetof(sl_member, place)},

static const field world_entity_fields[] = {WORLD_ENTITY_FIELDS(AS_FIELD)};
static const field_table world_entity_table = FIELD_TABLE(world_entity_fields, &entity_table);

bool read_world_entity(decoder *in, const value *json, void *out)
{
    sl_member *member = out;
    *member = default_world_entity();
    if (json->kind != VALUE_OBJECT || (is_vector(json) && !value_member(json, "position"))) {
        return read_entity(in, json, &member->entity);
    }
    field_record record;
    if (!read_fields(in, json, &world_entity_table, member, &record)) {
        return false;
    }
    record = base_record(&record);
    static const field_form moving = {FIELD(ENTITY_VELOCITY), ~FIELD(ENTITY_VELOCITY),
                                      "a projectile needs one"};
    return check_whole_entity(in, &record) &&
           (!member->projectile || check_form(in, &record, &moving));
}

#define AS_UPSERT_BIT(name, place, read, write, bit) {name, bit},
#define AS_BASE_UPSERT_BIT(constant, ...) AS_UPSERT_BIT(__VA_ARGS__)

/* These rows follow a record of world_entity_table: its own fields, and then its base's. */
static const struct {
    const char *name;
    unsigned bit;
} upsert_bits[] = {WORLD_ENTITY_FIELDS(AS_UPSERT_BIT) ENTITY_FIELDS(AS_BASE_UPSERT_BIT)};

/* To unset a field is to set it to its default, which the change holds unless it gives a value. */
static bool read_unset(decoder *in, const value *json, void *out)
{
    const char *names[COUNT_OF(upsert_bits)];
    unsigned bits[COUNT_OF(upsert_bits)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(upsert_bits); i++) {
        if (upsert_bits[i].bit & ~(unsigned)SL_SET_POSITION) { /* a position has no default */
            names[count] = upsert_bits[i].name;
            bits[count++] = upsert_bits[i].bit;
        }
    }
    field_set named = 0;
    if (!read_keywords(in, json, names, count, &named)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        *(unsigned *)out |= named & FIELD(i) ? bits[i] : 0;
    }
    return true;
}

static const field upsert_fields[] = {
    {"unset", read_unset, offsetof(sl_member_change, fields)},
    {"teleport", read_flag, offsetof(sl_member_change, teleport)},
};
static const field_table upsert_table = FIELD_TABLE(upsert_fields, &world_entity_table);

bool read_entity_upsert(decoder *in, const value *json, void *out)
{
    static const field_form form = {FIELD(ENTITY_ID), ~FIELD(ENTITY_ID),
                                    "upsert names each entity by its id"};
    sl_member_change *change = out;
    *change = (sl_member_change){.member = default_world_entity()};
    field_record record;
    if (!read_fields(in, json, &upsert_table, change, &record)) {
        return false;
    }
    field_record member = base_record(&record);
    field_record entity = base_record(&member);
    for (field_set given = member.given; given; given &= given - 1) {
        change->fields |= upsert_bits[__builtin_ctzll(given)].bit;
    }
    return check_form(in, &entity, &form) &&
           check_one_size(in, &entity, ENTITY_RADIUS, ENTITY_SHAPE);
}
