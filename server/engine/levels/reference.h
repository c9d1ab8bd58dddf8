/* Opens the files that a level refers to: tilesets, templates and LDtk's separate levels. */
#ifndef ENGINE_LEVELS_REFERENCE_H
#define ENGINE_LEVELS_REFERENCE_H

#include "levels/document.h"

#define UPLOAD_ADVICE "run `sightline import FILE` where the files are, and upload what it prints"

typedef struct reference {
    const char *kind; /* such as "tileset" */
    const char *name; /* as the level spells it */
    document file;
    const char *fault;     /* why the file is missing, or NULL */
    error_info *malformed; /* why the file could not be parsed, or NULL */
    void *cached;          /* the caller's result from reading the file; NULL at first */
} reference;

/*
 * Loads and parses a file once, however often the file is named. A missing file does not fail the
 * read, but has a `fault`; for an upload, every file is missing. Returns NULL if the read has
 * failed.
 */
reference *reference_open(level_reader *reader, const document *holder, const char *kind,
                          const char *name);

/* Fails the read with a message that names the missing file and says what to do. */
bool reference_refuse(level_reader *reader, const reference *missing);

/* Warns that the file is missing, with the consequence. */
void reference_warn(level_reader *reader, const reference *missing, const char *consequence);

#endif
