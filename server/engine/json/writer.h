/*
 * JSON written straight into a buffer. `name` is the member's name, which needs no escaping, or
 * NULL for an item of a list. Every value is written with a comma after it, and closing its list or
 * object takes the last comma back, so there is no state, and runs of items can be joined as bytes.
 */
#ifndef ENGINE_JSON_WRITER_H
#define ENGINE_JSON_WRITER_H

#include <sightline/id.h>
#include <sightline/vector.h>

#include "base/buffer.h"
#include "base/error.h"

/* These write a value with no name, for the inline functions below. */
void put_bare_number(buffer *out, double number);
void put_bare_string(buffer *out, const char *text, size_t length);
void put_bare_id(buffer *out, sl_id id);
void put_bare_vector(buffer *out, sl_vec vector);
void put_closing(buffer *out, char bracket);

/* These are inline, so that the compiler knows the length of each name. */
static inline void put_name(buffer *out, const char *name)
{
    if (name) {
        size_t length = strlen(name);
        char *room = buffer_room(out, length + 3);
        if (room) {
            room[0] = '"';
            memcpy(room + 1, name, length + 1);
            room[length + 1] = '"';
            room[length + 2] = ':';
            out->length += length + 3;
        }
    }
}

static inline void put_object(buffer *out, const char *name)
{
    put_name(out, name);
    buffer_append_text(out, "{");
}

static inline void put_object_end(buffer *out)
{
    put_closing(out, '}');
}

static inline void put_list(buffer *out, const char *name)
{
    put_name(out, name);
    buffer_append_text(out, "[");
}

static inline void put_list_end(buffer *out)
{
    put_closing(out, ']');
}

static inline void put_null(buffer *out, const char *name)
{
    put_name(out, name);
    buffer_append_text(out, "null,");
}

static inline void put_flag(buffer *out, const char *name, bool flag)
{
    put_name(out, name);
    if (flag) {
        buffer_append_text(out, "true,");
    } else {
        buffer_append_text(out, "false,");
    }
}

/* A number that is not finite is written as null. */
static inline void put_number(buffer *out, const char *name, double number)
{
    put_name(out, name);
    put_bare_number(out, number);
}

static inline void put_count(buffer *out, const char *name, uint64_t count)
{
    put_number(out, name, (double)count);
}

/* Takes any bytes: what is not UTF-8 is written as U+FFFD. */
static inline void put_text(buffer *out, const char *name, const char *text)
{
    put_name(out, name);
    put_bare_string(out, text, strlen(text));
}

/* An absent id is written as null. */
static inline void put_id(buffer *out, const char *name, sl_id id)
{
    put_name(out, name);
    put_bare_id(out, id);
}

static inline void put_vector(buffer *out, const char *name, sl_vec vector)
{
    put_name(out, name);
    put_bare_vector(out, vector);
}

/* Starts a member whose name may need escaping. The value follows, with NULL for its name. */
void put_key(buffer *out, const char *name);

/* Writes a value that is JSON text already. */
void put_json(buffer *out, const char *name, const char *json, size_t length);

void put_vectors(buffer *out, const char *name, const sl_vec *vectors, size_t count);
void put_ids(buffer *out, const char *name, sl_id_list ids);

/* The object {"error": {…}}. */
void put_error(buffer *out, const error_info *failure);

/* Takes back the comma after the outermost value. */
void put_finish(buffer *out);

#endif
