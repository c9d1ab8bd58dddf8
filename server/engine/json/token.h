/* Finds where JSON's tokens end, without checking them. The text may be malformed. */
#ifndef ENGINE_JSON_TOKEN_H
#define ENGINE_JSON_TOKEN_H

#include <stdbool.h>

static inline bool token_is_space(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

/* Whether a number or a word stops at this byte. The NUL that follows a text is such a byte. */
static inline bool token_is_boundary(char byte)
{
    return byte == ',' || byte == ']' || byte == '}' || token_is_space(byte) || byte == '\0';
}

/* The first byte that is not white space, or `end`. */
const char *token_start(const char *at, const char *end);

/* The end of the string, mark or word that starts at `at`; `end` when `at` is there already. */
const char *token_end(const char *at, const char *end);

/* The end of the value that starts at `at`, or `end` if it is cut short. */
const char *token_value_end(const char *at, const char *end);

/* Skips a UTF-8 byte-order mark, if there is one. */
const char *token_skip_byte_order_mark(const char *text, const char *end);

#endif
