/*
 * A parsed JSON or XML file. Nearly all of a large JSON level is its picture and its lists of
 * cells, tiles and objects, whose tree would be many times the file's size. So those stay in the
 * text, to be read a piece at a time if they are needed.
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
level_text document_bulk(level_reader *reader, node parent, const char *name);

/* Visits a list of tiles or objects that was left unread, or in XML the children `element_name`. */
bool document_visit(level_reader *reader, const document *source, node parent, const char *name,
                    const char *element_name, item_visitor *visit, void *state);

/* Reads a whole number from 0 to UINT32_MAX in any spelling. Returns its end, or NULL. */
const char *document_read_whole(const char *at, const char *end, uint32_t *number);

/* Reads exactly `count` whole numbers, parted by commas, and maybe in brackets. */
bool document_read_numbers(level_reader *reader, level_text text, uint32_t *numbers, size_t count);

/* Fails the read unless a grid has as many cells as its size calls for. */
bool document_check_count(level_reader *reader, size_t found, size_t expected);

#endif
