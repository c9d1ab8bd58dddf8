/* The values of a JSON level file. They are stored in a context, which counts their memory. */
#ifndef ENGINE_LEVELS_JSON_VALUE_H
#define ENGINE_LEVELS_JSON_VALUE_H

#include <jansson.h>

#include <sightline/context.h>

#include "json/value_kind.h"

typedef struct level_value {
    value_kind kind;
    uint32_t count;    /* of a string's bytes, a list's items or an object's members */
    uint32_t position; /* keeps the members of a repeated key in order while they are sorted */
    const char *key;   /* NULL unless the value is a member of an object */
    /*
     * For a string, the content. For a number that is whole only after rounding, the spelling. For
     * an unread list, which has no items, the list's text in the file. Otherwise NULL.
     */
    const char *text;
    union {
        bool flag;
        double number;
        struct level_value *items;
        size_t unread_length;
    };
} level_value;

/* Returns the last member with this key. Returns NULL if there is none, or no such object. */
const level_value *level_value_member(const level_value *object, const char *key);

/* Prepares a complete object for level_value_member, which may reorder the members. */
void level_value_index(level_value *object);

/* Copies a jansson value, leaving the key of `copy` alone. Returns false if memory runs out. */
bool level_value_copy(sl_context *context, json_t *tree, level_value *copy);

/* Copies a text and ends the copy with a NUL. Returns NULL if memory runs out. */
const char *level_value_copy_text(sl_context *context, const char *text, size_t length);

#endif
