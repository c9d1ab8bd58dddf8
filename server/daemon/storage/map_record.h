/*
 * The contents of a map's stored file: a line with the list of its objects, if it has any, and then
 * the list of its walls. Both are as GET gives them, and final, so a change to a level reader never
 * changes a stored map.
 */
#ifndef DAEMON_STORAGE_MAP_RECORD_H
#define DAEMON_STORAGE_MAP_RECORD_H

#include "base/buffer.h"
#include "registry/instance.h"
#include "registry/stored_map.h"
#include "json/source.h"

bool map_record_write(buffer *out, const stored_map *stored, error_info *failure);

/* Writes a record without the objects, which a world does not need. */
bool map_record_write_walls(buffer *out, const sl_map *map, error_info *failure);

/* The caller holds one reference. On failure it returns NULL and sets the error. */
stored_map *map_record_read(engine_instance *engine, source_text contents, const char *name,
                            error_info *failure);

#endif
