/* Walks a JSON object with a table of fields, and words the errors that point into a request. */
#include "schema/decoder.h"

#include <string.h>

#include "base/number.h"
#include "base/spelling.h"

enum { MAX_FIELDS = 64 };

static bool blame(decoder *in, const value *json)
{
    value_locate(in->root, json, in->failure);
    return false;
}

bool refuse(decoder *in, const value *json, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_va(in->failure, ERROR_INVALID, format, arguments);
    va_end(arguments);
    return blame(in, json);
}

bool refuse_as(decoder *in, error_code code, const value *json, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_va(in->failure, code, format, arguments);
    va_end(arguments);
    return blame(in, json);
}

bool refuse_value(decoder *in, const value *json, const char *wanted)
{
    const char *name = value_name(in->root, json);
    if (json->kind == VALUE_TEXT) {
        return refuse(in, json, "%.80s must be %s, got the string \"%.*s\"", name, wanted,
                      spelling_quoted(json->count), json->text);
    }
    if (json->kind == VALUE_LIST) {
        return refuse(in, json, "%.80s must be %s, got a list of %u", name, wanted, json->count);
    }
    char number[NUMBER_TEXT_SIZE];
    const char *got = value_kind_name(json);
    if (json->kind == VALUE_NUMBER) {
        number_format(json->number, number);
        got = number;
    }
    return refuse(in, json, "%.80s must be %s, got %s", name, wanted, got);
}

bool refuse_from_core(decoder *in, const value *json)
{
    const sl_error *error = sl_context_error(in->context);
    const value *list = error->list ? value_member(json, error->list) : NULL;
    const value *item = list ? value_item(list, error->index) : NULL;
    error_from_core(in->failure, in->context);
    if (item) {
        in->failure->path[0] = '\0';
        if (error->field) {
            error_prepend_key(in->failure, error->field);
            return blame(in, item);
        }
        const value *id = value_member(item, "id");
        json = id ? id : item;
    }
    return blame(in, json);
}

bool spend_work(decoder *in, uint64_t units)
{
    uint64_t left = sl_context_work_left(in->context);
    sl_context_set_work(in->context, units < left ? left - units : 0);
    return units <= left ||
           error_set(in->failure, ERROR_TOO_EXPENSIVE,
                     "this needs more work than the limit allows; ask for less at once");
}

static void look_up(value_key *key, const field_table *table)
{
    size_t length = strlen(key->text);
    key->table = table;
    key->field_index = 0;
    for (; table; table = table->base) {
        for (size_t i = 0; i < table->count; i++, key->field_index++) {
            if (spelling_matches(key->text, length, table->fields[i].name)) {
                key->field = &table->fields[i];
                return;
            }
        }
    }
    key->field = NULL;
}

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

/* A table may override a field of its base, so a name can come twice. */
static bool refuse_unknown(decoder *in, const value *member, const field_table *table)
{
    const char *names[MAX_FIELDS];
    size_t count = 0;
    for (; table; table = table->base) {
        for (size_t i = 0; i < table->count; i++) {
            if (!is_among(table->fields[i].name, names, count)) {
                names[count++] = table->fields[i].name;
            }
        }
    }
    char advice[SPELLING_ADVICE_SIZE];
    const char *key = member->key->text;
    return refuse(in, member, "unknown field \"%.80s\"; %s With ?unknown=ignore it is skipped.",
                  key, spelling_advise(key, strlen(key), names, count, advice));
}

bool read_fields(decoder *in, const value *object, const field_table *table, void *target,
                 field_record *record)
{
    *record = (field_record){object, table, 0};
    if (object->kind != VALUE_OBJECT) {
        return refuse_value(in, object, "an object");
    }
    field_set seen = 0;
    for (const value *member = object->first; member; member = member->next) {
        value_key *key = member->key;
        if (key->table != table) {
            look_up(key, table);
        }
        const field *known = key->field;
        if (!known) {
            if (in->ignore_unknown || member->kind == VALUE_NULL) {
                continue;
            }
            return refuse_unknown(in, member, table);
        }
        field_set bit = FIELD(key->field_index);
        if (seen & bit) {
            return refuse(in, member, "the key \"%s\" is repeated; give it once", known->name);
        }
        seen |= bit;
        if (member->kind != VALUE_NULL) {
            record->given |= bit;
            if (!known->read(in, member, (char *)target + known->offset)) {
                return false;
            }
        }
    }
    return true;
}

const value *field_value(const field_record *record, size_t index)
{
    return value_member(record->object, record->table->fields[index].name);
}

bool refuse_form(decoder *in, const field_record *record, const field_form *form)
{
    const field *fields = record->table->fields;
    for (size_t i = 0; i < record->table->count; i++) {
        if (has_field(record, i) && !((form->required | form->optional) & FIELD(i))) {
            return refuse(in, field_value(record, i), "%s does not belong here: %s", fields[i].name,
                          form->usage);
        }
    }
    const char *missing = fields[__builtin_ctzll(form->required & ~record->given)].name;
    error_set(in->failure, ERROR_INVALID, "%s is missing: %s", missing, form->usage);
    error_prepend_key(in->failure, missing);
    return blame(in, record->object);
}

void *read_items(decoder *in, const value *list, field_reader *read, size_t size)
{
    if (list->kind != VALUE_LIST) {
        refuse_value(in, list, "a list");
        return NULL;
    }
    char *items = sl_context_allocate(in->context, list->count, size);
    if (!items) {
        refuse_from_core(in, list);
        return NULL;
    }
    char *out = items;
    for (const value *item = list->first; item; item = item->next, out += size) {
        if (!read(in, item, out)) {
            return NULL;
        }
    }
    return items;
}
