/* XML as a small read-only tree, parsed by expat. */
#ifndef SERVER_LEVELS_XML_H
#define SERVER_LEVELS_XML_H

#include "levels/reader.h"

typedef struct xml_element {
    const struct xml_element *first_child, *next;
    const char *text; /* what an element without children holds; otherwise "" */
    char name[];      /* followed by each attribute's name and value, and then by an empty name */
} xml_element;

/* The text must be UTF-8, and may not declare entities. NULL fails the read. */
const xml_element *xml_parse(level_reader *reader, level_text text);

/* NULL when the element has no such attribute. */
const char *xml_attribute(const xml_element *element, const char *name);

#endif
