/* Files that a level refers to: tilesets, templates and LDtk's separate levels. */
#ifndef SERVER_LEVELS_REFERENCE_H
#define SERVER_LEVELS_REFERENCE_H

#include "levels/document.h"

typedef struct reference {
    const char *kind; /* such as "tileset" */
    const char *name; /* as the level spells it */
    document file;
    const char *fault; /* why the file is missing, or NULL */
    void *meaning;     /* what the caller has made of it; NULL at first */
} reference;

/*
 * Loads and parses the file, once however often it is named. A missing one is not a failure, but
 * has a `fault`; for an upload every one is missing. NULL fails the read.
 */
reference *reference_open(level_reader *reader, const document *holder, const char *kind,
                          const char *name);

/* Fails the read, naming the missing file and what to do about it. */
bool reference_refuse(level_reader *reader, const reference *missing);

/* Warns that walls may be lacking for want of the file. */
void reference_warn(level_reader *reader, const reference *missing);

#endif
