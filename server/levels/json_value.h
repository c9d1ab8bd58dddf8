/* A value of a JSON level file. It lives in a context, which counts its memory. */
#ifndef SERVER_LEVELS_JSON_VALUE_H
#define SERVER_LEVELS_JSON_VALUE_H

#include <jansson.h>

#include <sightline/context.h>

#include "json/value_kind.h"

typedef struct level_value {
    value_kind kind;
    uint32_t count;    /* of a string's bytes, a list's items or an object's members */
    uint32_t position; /* keeps the members of a repeated key in order while they are sorted */
    const char *key;   /* NULL but for a member */
    /*
     * A string's content; a number's spelling if it is whole only by rounding; or a list's place in
     * the file if it was left unread, and so has no items. Otherwise NULL.
     */
    const char *text;
    union {
        bool flag;
        double number;
        struct level_value *items;
        size_t unread_length;
    };
} level_value;

/* The last member with this key. NULL if there is none, or if `object` is NULL or no object. */
const level_value *level_value_member(const level_value *object, const char *key);

/* Prepares an object for level_value_member, once it has all its members. It may reorder them. */
void level_value_index(level_value *object);

/* Fills in all of `copy` but its key. False, with the context's error, when memory runs out. */
bool level_value_copy(sl_context *context, json_t *tree, level_value *copy);

/* A copy that ends in a NUL. NULL when memory runs out. */
const char *level_value_copy_text(sl_context *context, const char *text, size_t length);

#endif
