/*
 * A common view of JSON objects and XML elements, so that one reader serves both of Tiled's
 * formats. A field is a JSON member or an XML attribute. A null member counts as absent, and so
 * does every field of an absent node.
 */
#ifndef ENGINE_LEVELS_NODE_H
#define ENGINE_LEVELS_NODE_H

#include "base/number.h"
#include "levels/json_value.h"
#include "levels/xml.h"

/* A zeroed node is absent. */
typedef struct node {
    const level_value *json;
    const xml_element *xml;
} node;

static inline bool node_exists(node item)
{
    return item.json || item.xml;
}

static inline bool node_is_list(node item)
{
    return item.json && item.json->kind == VALUE_LIST;
}

/* Whether the node is the JSON word true, or the word false. */
static inline bool node_is_flag(node item, bool flag)
{
    return item.json && item.json->kind == VALUE_FLAG && item.json->flag == flag;
}

/* Returns the member, or the first child element, that has this name. */
node node_child(node parent, const char *name);

/* Returns the text of a string field, or else `fallback`. */
const char *node_text(node parent, const char *name, const char *fallback);

bool node_text_is(node parent, const char *name, const char *expected);

/* Returns a string, number or boolean as text, using `room` if needed. Other values give "". */
const char *node_scalar(const level_value *value, char room[NUMBER_TEXT_SIZE]);

/*
 * These return a numeric field, or `fallback` if the field is absent. A value that is malformed or
 * out of range fails the read.
 */
double node_number(level_reader *reader, node parent, const char *name, double fallback);
uint32_t node_whole(level_reader *reader, node parent, const char *name, uint32_t fallback);
int64_t node_integer(level_reader *reader, node parent, const char *name, int64_t fallback);
sl_vec node_vector(level_reader *reader, node parent, const char *x, const char *y,
                   sl_vec fallback);

/* Reads the first `count` items of a JSON list. Returns false unless all are numbers in range. */
bool node_numbers(node parent, const char *name, double *numbers, size_t count);

/* Reads a pair that is written as a JSON list, such as "px": [8, 16], or fails the read. */
sl_vec node_pair(level_reader *reader, node parent, const char *name);

/* Reads a JSON list of {x, y}, or an XML points="x,y x,y". Returns NULL if the read has failed. */
const sl_vec *node_points(level_reader *reader, node list, size_t *count);

/* The item and its texts last only for the call. A visitor stops the walk by failing the read. */
typedef void item_visitor(void *state, node item);

typedef struct node_cursor {
    const level_value *item;
    size_t items_left;
    const xml_element *element;
    const char *element_name;
} node_cursor;

/* Walks the array in the member `name`, or the child elements called `element_name` (NULL: all). */
node_cursor node_items(node parent, const char *name, const char *element_name);

/* Walks the items of a JSON list. */
node_cursor node_elements(node list);

/* Walks the members of a JSON object, each of which has its `key`. */
node_cursor node_members(node object);

bool node_next(node_cursor *cursor, node *item);

#endif
