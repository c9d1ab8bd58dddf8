/*
 * The one call to jansson's parser. jansson allocates with malloc, which no memory limit counts, so
 * it is given only a short text or a few tokens at a time.
 */
#ifndef SERVER_JSON_TREE_H
#define SERVER_JSON_TREE_H

#include <jansson.h>

#include "base/problem.h"

/* The longest text that may hold more than a few tokens. */
enum { TREE_SHORT_TEXT = 16 * 1024 };

/*
 * Every number is read as a real, and of a repeated key the last is kept. The text must hold no NUL
 * byte, because jansson skips one that follows a number. The caller frees the tree with
 * json_decref. NULL sets the error.
 */
json_t *tree_parse(sl_context *context, const char *text, size_t length, json_error_t *error);

/* False if the parse failed for lack of memory. */
bool tree_is_syntax_error(const json_error_t *error);

/* Sets the problem for a parse that lacked memory, and returns false. */
bool tree_refuse_memory(const sl_context *context, problem *failure);

#endif
