/* The plain path: values copied from jansson's tree. The fast path must always agree with it. */
#ifndef SERVER_JSON_PLAIN_H
#define SERVER_JSON_PLAIN_H

#include <jansson.h>

#include "json/value.h"

/* Fills in all of `copy` but its `next` and `key`. False, with the context's error, for no memory.
 */
bool plain_copy(sl_context *context, const json_t *tree, value *copy);

/* Parses a whole text with jansson. NULL sets the problem. */
const value *plain_read(sl_context *context, const char *text, size_t length, size_t nesting,
                        problem *failure);

#endif
