/* Opens level files on disk. The level readers reach the disk only through the loader set here. */
#ifndef DAEMON_STORAGE_LEVEL_DISK_H
#define DAEMON_STORAGE_LEVEL_DISK_H

#include "levels/level.h"

/*
 * Loads a level and recognises its format. The options come from the file beside the level that has
 * the extension ".rules", and are zeroed when there is no such file.
 */
bool level_open(sl_context *context, const char *path, const engine_limits *limits,
                level_file *file, level_options *options, error_info *failure);

/* The length of a file name without its extension, or 0 if no map format has that extension. */
size_t level_stem_length(const char *file_name);

#endif
