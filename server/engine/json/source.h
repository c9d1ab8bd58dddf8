/* A JSON text that has not been parsed yet, and positions within a text that is a list. */
#ifndef ENGINE_JSON_SOURCE_H
#define ENGINE_JSON_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

/* The text is followed by a NUL. */
typedef struct source_text {
    const char *begin, *end;
    bool has_binary_numbers; /* see binary_number.h */
} source_text;

/* Wraps a text, leaving out any byte-order mark. */
source_text source_of(const char *text, size_t length);

/* A position just before an item of a list, from which the list can be read an item at a time. */
typedef struct list_place {
    const char *at; /* the opening bracket, or the end of the item before */
    size_t index;
} list_place;

/* Finds the position before the first item. Returns false if the text is not a list. */
bool source_list_start(source_text source, list_place *start);

/*
 * Skips whole items, without parsing them, until `bytes` have been passed. If the list ends first,
 * returns false and moves only the index, to the last item. In a malformed text, positions after
 * the first error are meaningless.
 */
bool source_list_skip(source_text source, list_place *place, size_t bytes);

#endif
