/*
 * Parses a JSON level file with jansson, a piece at a time, because its tree of a large file would
 * pass any memory limit. Lists of cells, tiles and objects are left unread until they are needed,
 * and an embedded picture is skipped.
 */
#ifndef SERVER_LEVELS_JSON_FILE_H
#define SERVER_LEVELS_JSON_FILE_H

#include "levels/node.h"

/* The text is borrowed. NULL fails the read. */
const level_value *json_file_parse(level_reader *reader, level_text file);

/* Parses and visits each item of a list that was left unread in the file. */
bool json_file_visit(level_reader *reader, level_text file, level_text list, item_visitor *visit,
                     void *state);

#endif
