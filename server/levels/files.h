/* The only code in the level readers that touches the disk. */
#ifndef SERVER_LEVELS_FILES_H
#define SERVER_LEVELS_FILES_H

#include "levels/reader.h"

/*
 * Loads a regular file of up to the body limit, followed by a NUL. Returns NULL if it did, and
 * otherwise a static text that says why not. Only a lack of memory fails the read.
 */
const char *files_load(level_reader *reader, const char *path, level_text *bytes);

#endif
