/*
 * Parses a JSON level file with jansson, one short piece at a time, because jansson's tree of a
 * large file would exceed the memory limit. Lists of cells, tiles and objects are left unread until
 * they are needed, and an embedded picture is skipped.
 */
#ifndef ENGINE_LEVELS_JSON_FILE_H
#define ENGINE_LEVELS_JSON_FILE_H

#include "levels/node.h"

/* Parses a file, whose text is borrowed. Returns NULL if the read has failed. */
const level_value *json_file_parse(level_reader *reader, level_text file);

/* Parses and visits each item of a list that was left unread in the file. */
bool json_file_visit(level_reader *reader, level_text file, level_text list, item_visitor *visit,
                     void *state);

#endif
