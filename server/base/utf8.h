#ifndef SERVER_BASE_UTF8_H
#define SERVER_BASE_UTF8_H

#include <stddef.h>

/* The bytes in the character at `at`, which is before `end`; 0 if they are not valid UTF-8. */
size_t utf8_character_length(const char *at, const char *end);

#endif
