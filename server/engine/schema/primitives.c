/* Reads numbers, vectors, directions, ids and keywords, and checks their ranges. */
#include "schema/primitives.h"

#include <math.h>

#include "base/spelling.h"

bool read_flag(decoder *in, const value *json, void *out)
{
    if (json->kind != VALUE_FLAG) {
        return refuse_value(in, json, "true or false");
    }
    *(bool *)out = json->flag;
    return true;
}

bool read_number(decoder *in, const value *json, void *out)
{
    if (json->kind != VALUE_NUMBER) {
        return refuse_value(in, json, "a number");
    }
    *(double *)out = json->number;
    return fabs(json->number) <= SL_MAX_MAGNITUDE ||
           refuse_value(in, json, "no more than 1e15 in size");
}

bool read_non_negative(decoder *in, const value *json, void *out)
{
    return read_number(in, json, out) && (json->number >= 0 || refuse_value(in, json, "0 or more"));
}

bool read_positive(decoder *in, const value *json, void *out)
{
    return read_number(in, json, out) && (json->number > 0 || refuse_value(in, json, "above 0"));
}

bool read_share(decoder *in, const value *json, void *out)
{
    return read_number(in, json, out) &&
           ((json->number >= 0 && json->number <= 1) || refuse_value(in, json, "from 0 to 1"));
}

/* Checks for a whole number from 0 to 2^53, exactly as it was written. */
static bool check_whole(decoder *in, const value *json, const char *wanted)
{
    if (json->kind != VALUE_NUMBER || !is_id_number(json->number)) {
        return refuse_value(in, json, wanted);
    }
    return !json->is_rounded ||
           refuse(in, json, "%.80s must be %s, got a number that only rounds to %.0f",
                  value_name(in->root, json), wanted, fabs(json->number));
}

bool read_whole(decoder *in, const value *json, void *out)
{
    if (!check_whole(in, json, "a whole number from 0 to 2^53")) {
        return false;
    }
    *(uint64_t *)out = (uint64_t)json->number;
    return true;
}

/* The cap is the same everywhere, so that replies do not depend on the size of a size_t. */
bool read_count(decoder *in, const value *json, void *out)
{
    uint64_t whole = 0;
    bool is_read = read_whole(in, json, &whole);
    *(size_t *)out = whole < UINT32_MAX ? (size_t)whole : UINT32_MAX;
    return is_read;
}

typedef struct components {
    double x, y, z;
} components;

enum { X, Y, Z };

static const field component_fields[] = {
    [X] = {"x", read_number, offsetof(components, x)},
    [Y] = {"y", read_number, offsetof(components, y)},
    [Z] = {"z", read_number, offsetof(components, z)},
};
static const field_table component_table = FIELD_TABLE(component_fields, NULL);

static bool project(decoder *in, const value *json, components whole, sl_vec *vector)
{
    if (in->plane == PLANE_NONE) {
        return refuse(in, json,
                      "a vector with a third component needs a plane: add ?plane=xz (y is up, as "
                      "in Unity) or ?plane=xy to the URL");
    }
    *vector = (sl_vec){whole.x, in->plane == PLANE_XZ ? whole.z : whole.y};
    return true;
}

static bool read_named_components(decoder *in, const value *json, sl_vec *vector)
{
    static const field_form xy = {FIELD(X) | FIELD(Y), FIELD(Z), "a vector takes x and y"};
    static const field_form xz = {FIELD(X) | FIELD(Z), FIELD(Y), "a vector takes x and z"};
    components whole = {0};
    field_record record;
    if (!read_fields(in, json, &component_table, &whole, &record)) {
        return false;
    }
    *vector = (sl_vec){whole.x, whole.y};
    if (!has_field(&record, Z)) {
        return check_form(in, &record, &xy);
    }
    return project(in, json, whole, vector) &&
           check_form(in, &record, in->plane == PLANE_XZ ? &xz : &xy);
}

bool read_vector(decoder *in, const value *json, void *out)
{
    sl_vec *vector = out;
    if (json->kind == VALUE_OBJECT) {
        return read_named_components(in, json, vector);
    }
    if (json->kind != VALUE_LIST || json->count < 2 || json->count > 3) {
        return refuse_value(in, json, "a vector such as [1, 2]");
    }
    const value *second = json->first->next;
    if (!read_number(in, json->first, &vector->x) || !read_number(in, second, &vector->y)) {
        return false;
    }
    if (!second->next) {
        return true;
    }
    components whole = {vector->x, vector->y, 0};
    return read_number(in, second->next, &whole.z) && project(in, json, whole, vector);
}

bool is_vector(const value *json)
{
    if (json->kind == VALUE_LIST) {
        return json->count > 0 && json->first->kind == VALUE_NUMBER;
    }
    return json->kind == VALUE_OBJECT && value_member(json, "x");
}

bool read_direction(decoder *in, const value *json, void *out)
{
    sl_vec *direction = out;
    if (json->kind == VALUE_NUMBER) {
        double angle = 0;
        if (!read_number(in, json, &angle)) {
            return false;
        }
        *direction = sl_direction(angle);
        return true;
    }
    if (json->kind != VALUE_LIST && json->kind != VALUE_OBJECT) {
        return refuse_value(in, json, "an angle in degrees or a vector");
    }
    return read_vector(in, json, direction) &&
           (direction->x != 0 || direction->y != 0 ||
            refuse(in, json, "%s has no length in the plane; give an angle or a non-zero vector",
                   value_name(in->root, json)));
}

bool read_heading(decoder *in, const value *json, void *out)
{
    if (json->kind == VALUE_NUMBER) {
        return read_number(in, json, out);
    }
    sl_vec direction = {0};
    if (!read_direction(in, json, &direction)) {
        return false;
    }
    *(double *)out = sl_angle(direction);
    return true;
}

bool read_id(decoder *in, const value *json, void *out)
{
    if (json->kind == VALUE_TEXT) {
        *(sl_id *)out = sl_id_text(json->text, json->count);
        return true;
    }
    if (!check_whole(in, json, "a string, or an integer from 0 to 2^53")) {
        return false;
    }
    *(sl_id *)out = sl_id_number((uint64_t)json->number);
    return true;
}

bool read_id_list(decoder *in, const value *json, void *out)
{
    sl_id_list *ids = out;
    *ids = (sl_id_list){read_items(in, json, read_id, sizeof(sl_id)), json->count};
    return ids->items != NULL;
}

bool read_later(decoder *in, const value *json, void *out)
{
    (void)in;
    *(const value **)out = json;
    return true;
}

bool read_setting(decoder *in, const value *json, const field_table *table, const void *defaults,
                  size_t size, void *out, field_record *record)
{
    if (json->kind != VALUE_FLAG && json->kind != VALUE_OBJECT) {
        return refuse_value(in, json, "true, false or an object");
    }
    void *setting = NULL;
    if (json->kind == VALUE_OBJECT || json->flag) {
        setting = sl_context_allocate(in->context, 1, size);
        if (!setting) {
            return refuse_from_core(in, json);
        }
        memcpy(setting, defaults, size);
    }
    memcpy(out, (const void *)&setting, sizeof setting);
    return json->kind == VALUE_FLAG || read_fields(in, json, table, setting, record);
}

bool read_keyword(decoder *in, const value *json, const char *const *names, size_t count,
                  size_t *index)
{
    char advice[SPELLING_ADVICE_SIZE];
    const char *name = value_name(in->root, json);
    if (json->kind != VALUE_TEXT) {
        return refuse(in, json, "%s must be a string, got %s; %s", name, value_kind_name(json),
                      spelling_advise("", 0, names, count, advice));
    }
    for (*index = 0; *index < count; ++*index) {
        if (spelling_matches(json->text, json->count, names[*index])) {
            return true;
        }
    }
    return refuse(in, json, "%s cannot be \"%.*s\"; %s", name, spelling_quoted(json->count),
                  json->text, spelling_advise(json->text, json->count, names, count, advice));
}

bool read_keywords(decoder *in, const value *json, const char *const *names, size_t count,
                   field_set *named)
{
    if (json->kind != VALUE_LIST) {
        return refuse_value(in, json, "a list of names");
    }
    for (const value *item = json->first; item; item = item->next) {
        size_t index = 0;
        if (!read_keyword(in, item, names, count, &index)) {
            return false;
        }
        *named |= FIELD(index);
    }
    return true;
}
