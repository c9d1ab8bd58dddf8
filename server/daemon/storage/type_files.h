/* Finds the files in which a Tiled project defines its classes, since a map does not name them. */
#ifndef DAEMON_STORAGE_TYPE_FILES_H
#define DAEMON_STORAGE_TYPE_FILES_H

#include "levels/input.h"

/* Searches a level's folder, and then the folders above it, up to the first that has any. */
level_type_files type_files_find(const char *folder);

#endif
