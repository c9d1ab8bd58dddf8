/* Parses XML with expat into a small read-only tree. */
#ifndef ENGINE_LEVELS_XML_H
#define ENGINE_LEVELS_XML_H

#include "levels/reader.h"

typedef struct xml_element {
    const struct xml_element *first_child, *next;
    const char *text; /* the content of an element without children; otherwise "" */
    char name[];      /* followed by each attribute's name and value, and then by an empty name */
} xml_element;

/* Parses UTF-8 text, which may not declare entities. Returns NULL if the read has failed. */
const xml_element *xml_parse(level_reader *reader, level_text text);

/* Returns an attribute's value, or NULL if the element has no such attribute. */
const char *xml_attribute(const xml_element *element, const char *name);

#endif
