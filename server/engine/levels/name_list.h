/* A short list of distinct names, formatted for an error or a warning. */
#ifndef ENGINE_LEVELS_NAME_LIST_H
#define ENGINE_LEVELS_NAME_LIST_H

#include <stdbool.h>
#include <stddef.h>

enum { NAME_LIST_BYTES = 240 };

/* A zeroed list is empty. */
typedef struct name_list {
    char text[NAME_LIST_BYTES]; /* the names, quoted, with commas between */
    size_t length;
    bool full;
} name_list;

/* Adds a name, unless the name is empty or is already listed. */
void name_list_add(name_list *names, const char *name);

/* Returns "none" for an empty list. The text ends in "..." if some names did not fit. */
const char *name_list_text(const name_list *names);

#endif
