/*
 * The only call to jansson's parser. jansson allocates with malloc, which no memory limit counts,
 * so callers pass either a short text or a few long tokens, which are charged before parsing.
 */
#ifndef ENGINE_LEVELS_JSON_TREE_H
#define ENGINE_LEVELS_JSON_TREE_H

#include <jansson.h>

#include "base/error.h"

/* The longest text that may hold more than a few tokens. */
enum { TREE_SHORT_TEXT = 16 * 1024 };

/*
 * Parses a text, or returns NULL and sets the error. Every number is read as a real, and the last
 * of a repeated key is kept. The text must hold no NUL byte, because jansson skips a NUL that
 * follows a number. The caller frees the tree with json_decref.
 */
json_t *tree_parse(sl_context *context, const char *text, size_t length, json_error_t *error);

/* Returns false if the parse failed for lack of memory. */
bool tree_is_syntax_error(const json_error_t *error);

/* Sets the error for a parse that lacked memory, and returns false. */
bool tree_refuse_memory(const sl_context *context, error_info *failure);

#endif
