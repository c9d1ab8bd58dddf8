/*
 * A parsed JSON or XML file. Nearly all of a large JSON level is its picture, cell lists and
 * painted tiles, whose tree would be many times the file's size. So those stay in the text, and
 * only the ones that a rule needs are ever read.
 */
#ifndef SERVER_LEVELS_DOCUMENT_H
#define SERVER_LEVELS_DOCUMENT_H

#include "levels/node.h"

typedef struct document {
    node root;
    level_text text;
    const char *path; /* NULL for an upload */
} document;

/* The text must be UTF-8, and is borrowed. */
bool document_parse(level_reader *reader, level_text text, const char *path, document *parsed);

/* The text, brackets included, of a list that was left unread. Empty if the member is not one. */
level_text document_bulk(const document *source, node parent, const char *name);

/* Reads exactly `count` whole numbers, parted by commas, and maybe in brackets. */
bool document_read_numbers(level_reader *reader, level_text text, uint32_t *numbers, size_t count);

/* Fails the read unless a grid has as many cells as its size calls for. */
bool document_check_count(level_reader *reader, size_t found, size_t expected);

#endif
