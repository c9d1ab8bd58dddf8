/* A few distinct names, kept to be listed in a message. */
#ifndef SERVER_LEVELS_CATALOGUE_H
#define SERVER_LEVELS_CATALOGUE_H

#include <stdbool.h>
#include <stddef.h>

enum { CATALOGUE_BYTES = 240 };

/* A zeroed catalogue is empty. */
typedef struct catalogue {
    char text[CATALOGUE_BYTES]; /* the names, quoted, with commas between */
    size_t length;
    bool full;
} catalogue;

/* Does nothing for an empty name or one that is there already. */
void catalogue_add(catalogue *names, const char *name);

/* "none" for an empty catalogue. It ends in "..." if names were left out. */
const char *catalogue_text(const catalogue *names);

#endif
