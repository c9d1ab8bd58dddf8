/*
 * The contents of a map's stored file: the list of its walls, as GET gives them. They are final, so
 * a change to a level reader never changes a stored map.
 */
#ifndef DAEMON_STORAGE_MAP_RECORD_H
#define DAEMON_STORAGE_MAP_RECORD_H

#include "base/buffer.h"
#include "base/limits.h"
#include "registry/stored_map.h"
#include "json/source.h"

bool map_record_write(buffer *out, const sl_map *map, error_info *failure);

/* The caller holds one reference. NULL sets the error. */
stored_map *map_record_read(source_text contents, const char *name, const engine_limits *limits,
                            error_info *failure);

#endif
