/*
 * One view of a JSON object and an XML element, so that a single reader serves both of Tiled's
 * formats. A field is a member or an attribute. A null member counts as absent, and so does
 * everything in an absent node.
 */
#ifndef SERVER_LEVELS_NODE_H
#define SERVER_LEVELS_NODE_H

#include <jansson.h>

#include "base/number.h"
#include "levels/xml.h"

/* A zeroed node is absent. */
typedef struct node {
    const json_t *json;
    const xml_element *xml;
} node;

static inline bool node_exists(node item)
{
    return item.json || item.xml;
}

/* The member, or the first child element, of this name. */
node node_child(node parent, const char *name);

/* A field that holds a string, or `fallback`. */
const char *node_text(node parent, const char *name, const char *fallback);

bool node_text_is(node parent, const char *name, const char *expected);

/* A string, number or boolean as text, which may be written in `room`. Anything else gives "". */
const char *node_scalar(const json_t *value, char room[NUMBER_TEXT_SIZE]);

/* A numeric field, or `fallback` when absent. One that is malformed or out of range fails the read.
 */
double node_number(level_reader *reader, node parent, const char *name, double fallback);
uint32_t node_whole(level_reader *reader, node parent, const char *name, uint32_t fallback);
sl_vec node_vector(level_reader *reader, node parent, const char *x, const char *y,
                   sl_vec fallback);

/* Reads a list of {x, y}, or an element's points="x,y x,y". NULL fails the read. */
const sl_vec *node_points(level_reader *reader, node list, size_t *count);

typedef struct node_cursor {
    const json_t *array;
    size_t index;
    const xml_element *element;
    const char *element_name;
} node_cursor;

/* Walks the array in the member `name`, or the child elements called `element_name` (NULL: all). */
node_cursor node_items(node parent, const char *name, const char *element_name);
bool node_next(node_cursor *cursor, node *item);

#endif
