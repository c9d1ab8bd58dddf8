/* Reads a map's file, uploaded or on disk and in any format, into walls and then a stored map. */
#ifndef ENGINE_ROUTES_MAP_FILE_H
#define ENGINE_ROUTES_MAP_FILE_H

#include "levels/level.h"
#include "registry/stored_map.h"
#include "schema/decoder.h"
#include "json/reader.h"

/* The walls live in the decoder's context. Its root becomes the file's, if that is native. */
bool map_file_read(reader *json_reader, decoder *in, const level_file *file,
                   const level_options *options, level_result *level);

/*
 * Indexes the walls just read. The caller holds one reference. On failure it returns NULL and sets
 * the error.
 */
stored_map *map_file_build(decoder *in, const char *name, const level_result *level);

#endif
