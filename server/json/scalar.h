/*
 * The numbers, strings and words that need no interpreting, read in place. What is declined here
 * goes to jansson, so declining is always safe. The text must be followed by a NUL.
 */
#ifndef SERVER_JSON_SCALAR_H
#define SERVER_JSON_SCALAR_H

#include <string.h>

#include "json/token.h"
#include "json/value.h"

static inline bool scalar_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool scalar_may_precede(char byte)
{
    return byte == ',' || byte == ']' || byte == '}' || token_is_space(byte);
}

/* The value of the digits among the next eight bytes, found without a branch. Returns their count.
 */
static inline size_t scalar_read_digits(const char *at, uint64_t *number)
{
    uint64_t bytes = 0;
    memcpy(&bytes, at, sizeof bytes); /* little-endian: the first digit is the lowest byte */
    bytes ^= 0x3030303030303030;
    uint64_t past_nine = ((bytes + 0x7676767676767676) | bytes) & 0x8080808080808080;
    size_t count = past_nine ? (size_t)__builtin_ctzll(past_nine) / 8 : 8;
    /* Shifting in leading zeros, then adding neighbours: pairs, fours, and all eight. */
    bytes <<= (64 - 8 * count) % 64;
    bytes = (bytes * 10 + (bytes >> 8)) & 0x00FF00FF00FF00FF;
    bytes = (bytes * 100 + (bytes >> 16)) & 0x0000FFFF0000FFFF;
    *number = (bytes * 10000 + (bytes >> 32)) & 0xFFFFFFFF;
    return count;
}

/*
 * A number of up to 7 digits and 8 more after the point; NULL for anything else. The digits and the
 * power of ten are both exact as doubles, so one division rounds correctly (Clinger, 1990).
 */
static inline const char *scalar_read_short_number(const char *at, const char *end, double *number)
{
    enum { MOST_BYTES = 18 };
    static const int64_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    static const double signs[] = {1, -1};
    bool negative = *at == '-';
    const char *digits = at + negative;
    if (end - at < MOST_BYTES || !scalar_is_digit(*digits)) {
        return NULL;
    }
    uint64_t whole = 0;
    uint64_t fraction = 0;
    size_t whole_count = scalar_read_digits(digits, &whole);
    const char *past = digits + whole_count;
    size_t fraction_count = *past == '.' ? scalar_read_digits(past + 1, &fraction) : 0;
    if (fraction_count > 0) {
        past += 1 + fraction_count;
    }
    if (!scalar_may_precede(*past) || whole_count == 8 || (whole_count > 1 && *digits == '0')) {
        return NULL;
    }
    int64_t scale = tens[fraction_count];
    *number =
        signs[negative] * (double)((int64_t)whole * scale + (int64_t)fraction) / (double)scale;
    return past;
}

/* Any scalar. Returns its end, or NULL. */
const char *scalar_read(const char *at, const char *end, value *scalar);

#endif
