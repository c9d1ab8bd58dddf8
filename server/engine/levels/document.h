/*
 * A parsed JSON or XML file. Most of a large JSON level is an embedded picture and lists of cells,
 * tiles and objects, whose tree would be many times the size of the file. Those lists are left
 * unread in the text, and are parsed an item at a time when they are needed.
 */
#ifndef ENGINE_LEVELS_DOCUMENT_H
#define ENGINE_LEVELS_DOCUMENT_H

#include "levels/node.h"

typedef struct document {
    node root;
    level_text text;
    const char *path; /* NULL for an upload */
} document;

/* Parses UTF-8 text as XML or JSON. The document borrows the text. */
bool document_parse(level_reader *reader, level_text text, const char *path, document *parsed);

/* Returns the text of an unread list, with its brackets, or "" if the member is anything else. */
level_text document_unread_list(level_reader *reader, node parent, const char *name);

/* Visits each item of the unread JSON list `name`, or each XML child called `element_name`. */
bool document_visit(level_reader *reader, const document *source, node parent, const char *name,
                    const char *element_name, item_visitor *visit, void *state);

/* Reads a whole number from 0 to UINT32_MAX in any spelling. Returns the number's end, or NULL. */
const char *document_read_whole(const char *at, const char *end, uint32_t *number);

/* Reads exactly `count` whole numbers that are separated by commas and may be in brackets. */
bool document_read_numbers(level_reader *reader, level_text text, uint32_t *numbers, size_t count);

/* Fails the read unless a grid has as many cells as its size calls for. */
bool document_check_count(level_reader *reader, size_t found, size_t expected);

#endif
