/* A short list of distinct names, formatted for an error or a warning. */
#ifndef ENGINE_LEVELS_NAME_LIST_H
#define ENGINE_LEVELS_NAME_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NAME_LIST_BYTES = 240 };

/* A zeroed list is empty. */
typedef struct name_list {
    char text[NAME_LIST_BYTES]; /* the names, quoted, with commas between */
    size_t length;
    size_t count; /* of distinct names, up to the first that did not fit */
    bool full;
} name_list;

/* Adds a name, unless the name is empty or is already listed. */
void name_list_add(name_list *names, const char *name);

/* Adds a cell's value, as "1: dirt" if the value has a name. The name may be NULL. */
void name_list_add_value(name_list *names, uint32_t value, const char *name);

/* Returns "none" for an empty list. The text ends in "..." if some names did not fit. */
const char *name_list_text(const name_list *names);

#endif
