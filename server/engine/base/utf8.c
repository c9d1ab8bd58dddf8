/* Measures and encodes single characters of UTF-8. */
#include "base/utf8.h"

#include <stdbool.h>
#include <stdint.h>

size_t utf8_character_length(const char *at, const char *end)
{
    static const uint32_t least_of_length[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    unsigned char first = (unsigned char)*at;
    if (first < 0x80) {
        return 1;
    }
    size_t length = 2 + (size_t)(first >= 0xE0) + (size_t)(first >= 0xF0);
    if (first < 0xC0 || first >= 0xF8 || length > (size_t)(end - at)) {
        return 0;
    }
    uint32_t code = first & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (((unsigned char)at[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | ((unsigned char)at[i] & 0x3FU);
    }
    bool surrogate = utf16_is_high_surrogate(code) || utf16_is_low_surrogate(code);
    return code >= least_of_length[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

char *utf8_write(char *out, uint32_t character)
{
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)(leads[following] | character >> (6 * following));
    while (following-- > 0) {
        *out++ = (char)(0x80 | (character >> (6 * following) & 0x3F));
    }
    return out;
}
