/* Single characters of UTF-8. */
#ifndef ENGINE_BASE_UTF8_H
#define ENGINE_BASE_UTF8_H

#include <stddef.h>
#include <stdint.h>

/* The bytes in the character at `at`, which is before `end`; 0 if they are not valid UTF-8. */
size_t utf8_character_length(const char *at, const char *end);

/* Writes a code point as one to four bytes, and returns their end. */
char *utf8_write(char *out, uint32_t character);

#endif
