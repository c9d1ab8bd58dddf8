/* Where JSON's tokens end. These find extents and judge nothing: the text may be malformed. */
#ifndef SERVER_JSON_TOKEN_H
#define SERVER_JSON_TOKEN_H

#include <stdbool.h>

static inline bool token_is_space(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

/* The first byte that is not white space, or `end`. */
const char *token_start(const char *at, const char *end);

/* The end of the string, mark or word that starts at `at`; `end` when `at` is there already. */
const char *token_end(const char *at, const char *end);

/* Past a UTF-8 byte-order mark, if there is one. */
const char *token_skip_byte_order_mark(const char *text, const char *end);

#endif
