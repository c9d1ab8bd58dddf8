/* Reads and writes single characters of UTF-8, and recognises the surrogates of UTF-16. */
#ifndef ENGINE_BASE_UTF8_H
#define ENGINE_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The bytes in the character at `at`, which is before `end`; 0 if they are not valid UTF-8. */
size_t utf8_character_length(const char *at, const char *end);

/* Writes a code point as one to four bytes, and returns their end. */
char *utf8_write(char *out, uint32_t character);

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_COUNT = 0x400 };

static inline bool utf16_is_high_surrogate(int64_t unit)
{
    return unit >= HIGH_SURROGATE && unit < HIGH_SURROGATE + SURROGATE_COUNT;
}

static inline bool utf16_is_low_surrogate(int64_t unit)
{
    return unit >= LOW_SURROGATE && unit < LOW_SURROGATE + SURROGATE_COUNT;
}

#endif
