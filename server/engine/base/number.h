/* Converts doubles to and from text, exactly and in any locale. Any thread may call these. */
#ifndef ENGINE_BASE_NUMBER_H
#define ENGINE_BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { NUMBER_TEXT_SIZE = 48, NUMBER_MAX_DIGITS = 19 };

/* The value of a hexadecimal digit, or -1 for any other byte. */
static inline int number_hex_digit(char byte)
{
    int letter = byte | ' ';
    if (letter >= 'a' && letter <= 'f') {
        return letter - 'a' + 10;
    }
    return byte >= '0' && byte <= '9' ? byte - '0' : -1;
}

/*
 * Reads the decimal number at the start of [begin, end), correctly rounded, and returns where it
 * ends. Returns NULL if there is none, or if a double cannot hold it. It takes no leading space or
 * plus sign, and neither "inf" nor "nan".
 */
const char *number_parse(const char *begin, const char *end, double *value);

/*
 * The double nearest to [begin, end), which must be one number as JSON spells it, in a text that
 * ends in a NUL. One that is too large gives an infinity.
 */
double number_nearest(const char *begin, const char *end);

/*
 * Whether `value`, as read from the decimal number in [begin, end), is a whole number up to 2^53 in
 * size only because it was rounded, as from 1.00000000000000000001 or 9007199254740993.
 */
bool number_rounds_to_whole(const char *begin, const char *end, double value);

/*
 * Returns digits / 10^places, correctly rounded. `places` is at least 1, and less than
 * NUMBER_MAX_DIGITS.
 */
double number_from_decimal(uint64_t digits, size_t places);

/*
 * Writes the fewest digits that read back as the same finite value, and a NUL, and returns the
 * length. A whole number up to 2^53 has no exponent, and a negative zero is "0".
 */
size_t number_format(double value, char text[NUMBER_TEXT_SIZE]);

/* The C++ library's shortest form, which number_format falls back on for very large and small
 * values. */
size_t number_format_any(double value, char text[NUMBER_TEXT_SIZE]);

#ifdef __cplusplus
}
#endif

#endif
