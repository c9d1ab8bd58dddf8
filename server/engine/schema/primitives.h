/* Field readers for numbers, vectors, ids and keywords, each with the type that it writes. */
#ifndef ENGINE_SCHEMA_PRIMITIVES_H
#define ENGINE_SCHEMA_PRIMITIVES_H

#include <sightline/id.h>
#include <sightline/vector.h>

#include "schema/decoder.h"

/* This is the greatest integer id, because a double holds every integer up to here. */
#define GREATEST_ID 0x1p53

field_reader read_flag;         /* bool */
field_reader read_number;       /* double, up to SL_MAX_MAGNITUDE in size */
field_reader read_non_negative; /* double */
field_reader read_positive;     /* double */
field_reader read_share;        /* double, from 0 to 1 */
field_reader read_whole;        /* uint64_t: a whole number from 0 */
field_reader read_count;        /* size_t: the same, but capped at UINT32_MAX */
field_reader read_vector;       /* sl_vec, projected on the decoder's plane */
field_reader read_direction;    /* sl_vec of any length but 0, from an angle or a vector */
field_reader read_heading;      /* double: an angle, from an angle or a vector */
field_reader read_id;           /* sl_id */
field_reader read_id_list;      /* sl_id_list */
field_reader read_later;        /* const value *: for a value whose meaning depends on others */

/*
 * Reads a setting that is false, true or an object, into the pointer at `out`. That becomes NULL,
 * or a copy of the `size` bytes of `defaults` with the object's fields read into it. Only an object
 * fills in `record`.
 */
bool read_setting(decoder *in, const value *json, const field_table *table, const void *defaults,
                  size_t size, void *out, field_record *record);

/* Reads one of `names`, ignoring letter case and underscores. */
bool read_keyword(decoder *in, const value *json, const char *const *names, size_t count,
                  size_t *index);

/* Reads a list of keywords, and sets the bit at each keyword's index. */
bool read_keywords(decoder *in, const value *json, const char *const *names, size_t count,
                   field_set *named);

/* Returns whether the value is written as a vector, where a shape or an entity is allowed too. */
bool is_vector(const value *json);

static inline bool is_id(const value *json)
{
    return json->kind == VALUE_TEXT || json->kind == VALUE_NUMBER;
}

/* Returns whether a number can be an id. */
static inline bool is_id_number(double number)
{
    return number >= 0 && number <= GREATEST_ID && (double)(uint64_t)number == number;
}

#endif
