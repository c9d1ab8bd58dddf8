/* A JSON text that has not been read yet. */
#ifndef SERVER_JSON_SOURCE_H
#define SERVER_JSON_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

/* The text is followed by a NUL. */
typedef struct source_text {
    const char *begin, *end;
} source_text;

/* Leaves out any byte-order mark. */
source_text source_of(const char *text, size_t length);

/* A text that is a list can be read an item at a time, from a place before an item. */
typedef struct list_place {
    const char *at; /* the opening bracket, or the end of the item before */
    size_t index;
} list_place;

/* False if the text is not a list. */
bool source_list_start(source_text source, list_place *start);

/*
 * Moves on by whole items, without reading them, until `bytes` have been passed. If the list ends
 * first it returns false, and only the index moves, to the last item. In a malformed text, places
 * after the first fault mean nothing.
 */
bool source_list_skip(source_text source, list_place *place, size_t bytes);

#endif
