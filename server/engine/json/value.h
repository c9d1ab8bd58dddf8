/* A JSON document as the decoders see it. It borrows the text that it was read from. */
#ifndef ENGINE_JSON_VALUE_H
#define ENGINE_JSON_VALUE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "json/value_kind.h"

/*
 * A member's key. Members with the same key share it, and it caches the field that it last named.
 */
typedef struct value_key {
    const char *text;
    const struct field_table *table;
    const struct field *field; /* in `table`; NULL if it has no such field */
    unsigned field_index;
} value_key;

typedef struct value value;
struct value {
    value_kind kind;
    union {
        uint32_t count;  /* of a text's bytes, a list's items or an object's members */
        bool is_rounded; /* of a number: it is whole, but the number that was written is another */
    };
    union {
        bool flag;
        double number;
        const char *text;   /* UTF-8, with no NUL at its end */
        const value *first; /* of a list or an object */
    };
    const value *next; /* in the same list or object */
    value_key *key;    /* NULL but for a member */
};

/* The member that is not null and has this name, whatever its case and underscores; or NULL. */
const value *value_member(const value *object, const char *name);

/* Returns NULL if the index is past the end of the list. */
const value *value_item(const value *list, size_t index);

/* Names the value for a message: its key as sent, or "an item" or "the request". */
const char *value_name(const value *root, const value *subject);

/* Names the value's kind for a message: "a number", "a list" and so on. */
const char *value_kind_name(const value *subject);

/*
 * Puts the path from `root` to `subject` in front of the error's path. Returns false if `subject`
 * is not inside `root`.
 */
bool value_locate(const value *root, const value *subject, error_info *failure);

#endif
