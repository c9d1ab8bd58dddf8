/*
 * Decodes JSON values into C structs. An endpoint describes its request as a table of fields, each
 * with the function that reads it and its place in the struct; read_fields does the rest. Every
 * function here that returns false has set the error, with the path from the decoder's root.
 */
#ifndef ENGINE_SCHEMA_DECODER_H
#define ENGINE_SCHEMA_DECODER_H

#include "base/limits.h"
#include "json/value.h"

/* The plane says which two components of a three-component vector are kept. */
typedef enum plane { PLANE_NONE, PLANE_XY, PLANE_XZ } plane;

typedef struct decoder {
    sl_context *context; /* holds what is decoded */
    const engine_limits *limits;
    error_info *failure;
    const value *root; /* the paths in errors start here */
    plane plane;
    bool ignore_unknown;
    size_t edges;     /* counts the edges of the shapes read so far */
    const char *data; /* a packed body's columns, 8-byte aligned; or NULL */
    size_t data_length;
} decoder;

/* Reads a value into `out`, whose type each reader states. */
typedef bool field_reader(decoder *in, const value *json, void *out);

typedef struct field {
    const char *name;
    field_reader *read;
    size_t offset;
} field;

/* A table may extend a `base`, whose struct must then be the first member of its own. */
typedef struct field_table {
    const field *fields;
    size_t count;
    const struct field_table *base;
} field_table;

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define FIELD_TABLE(fields, base)                                                                  \
    {                                                                                              \
        (fields), COUNT_OF(fields), (base)                                                         \
    }

/* Has a bit for each of a table's fields, by index. The bits for its base's fields follow. */
typedef uint64_t field_set;

#define FIELD(index) ((field_set)1 << (index))

/* Records which fields of an object were present and not null. */
typedef struct field_record {
    const value *object;
    const field_table *table;
    field_set given;
} field_record;

static inline bool has_field(const field_record *record, size_t index)
{
    return (record->given & FIELD(index)) != 0;
}

/* Returns the part of a record that belongs to its table's base. */
static inline field_record base_record(const field_record *record)
{
    return (field_record){record->object, record->table->base,
                          record->given >> record->table->count};
}

/* Returns the value of a field, which must be present. */
const value *field_value(const field_record *record, size_t index);

/* Reads each member of an object into `target`. Fields that are absent or null keep their value. */
bool read_fields(decoder *in, const value *object, const field_table *table, void *target,
                 field_record *record);

/* A form is one of the ways in which a table's own fields may be combined. */
typedef struct field_form {
    field_set required, optional;
    const char *usage; /* for messages, such as "a circle takes center and radius" */
} field_form;

bool refuse_form(decoder *in, const field_record *record, const field_form *form);

static inline bool check_form(decoder *in, const field_record *record, const field_form *form)
{
    field_set own = record->given & (FIELD(record->table->count) - 1);
    return (own & ~form->optional) == form->required || refuse_form(in, record, form);
}

/* Reads each item of a list into an array in the context, of items `size` bytes long. */
void *read_items(decoder *in, const value *list, field_reader *read, size_t size);

/* Takes `units` from the context's work budget. */
bool spend_work(decoder *in, uint64_t units);

/* These set the error, with the path of `json`, and return false. */
bool refuse(decoder *in, const value *json, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool refuse_as(decoder *in, error_code code, const value *json, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* The message has the form "NAME must be `wanted`, got …". */
bool refuse_value(decoder *in, const value *json, const char *wanted);

/* Reports the core's error. If that error names an item of a list in `json`, so does the path. */
bool refuse_from_core(decoder *in, const value *json);

static inline bool check_core(decoder *in, const value *json, sl_status status)
{
    return status == SL_OK || refuse_from_core(in, json);
}

#endif
