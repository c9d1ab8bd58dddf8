/*
 * Writers for the rows of entity_fields.h. Each takes a field's value and its default, and writes
 * nothing if the two agree.
 */
#ifndef ENGINE_SCHEMA_FIELD_WRITERS_H
#define ENGINE_SCHEMA_FIELD_WRITERS_H

#include <sightline/scene.h>

#include "json/writer.h"

static inline void write_flag(buffer *out, const char *name, const bool *flag, const bool *usual)
{
    if (*flag != *usual) {
        put_flag(out, name, *flag);
    }
}

static inline void write_count(buffer *out, const char *name, const size_t *count,
                               const size_t *usual)
{
    if (*count != *usual) {
        put_count(out, name, *count);
    }
}

static inline void write_number(buffer *out, const char *name, const double *number,
                                const double *usual)
{
    if (*number != *usual) {
        put_number(out, name, *number);
    }
}

static inline void write_vector(buffer *out, const char *name, const sl_vec *vector,
                                const sl_vec *usual)
{
    if (vector->x != usual->x || vector->y != usual->y) {
        put_vector(out, name, *vector);
    }
}

static inline void write_id(buffer *out, const char *name, const sl_id *id, const sl_id *usual)
{
    if (id->kind != usual->kind) {
        put_id(out, name, *id);
    }
}

static inline void write_id_list(buffer *out, const char *name, const sl_id_list *ids,
                                 const sl_id_list *usual)
{
    if (ids->count != usual->count) {
        put_ids(out, name, *ids);
    }
}

static inline void put_filter(buffer *out, const sl_filter *filter)
{
    if (filter->has_layers) {
        put_ids(out, "layers", filter->layers);
    }
    write_id_list(out, "exclude", &filter->exclude, &(sl_id_list){0});
    write_id_list(out, "exclude_teams", &filter->exclude_teams, &(sl_id_list){0});
}

#endif
