/*
 * The numbers, strings and words that need no interpreting, read in place. What is declined here
 * goes to jansson, so declining is always safe. The text must be followed by a NUL.
 */
#ifndef SERVER_JSON_SCALAR_H
#define SERVER_JSON_SCALAR_H

#include "base/number.h"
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

/* Appends a run of digits to `number`, which may overflow, and returns the run's end. */
static inline const char *scalar_read_digits(const char *at, uint64_t *number)
{
    uint64_t sum = *number;
    for (uint64_t digit; (digit = (unsigned char)*at - (uint64_t)'0') <= 9; at++) {
        sum = sum * 10 + digit;
    }
    *number = sum;
    return at;
}

/* A number of up to 19 digits, no more than 15 of them before the point, and with no exponent. */
static inline const char *scalar_read_plain_number(const char *at, double *number)
{
    enum { MOST_WHOLE_DIGITS = 15 };
    bool negative = *at == '-';
    const char *first = at + negative;
    uint64_t digits = 0;
    const char *past = scalar_read_digits(first, &digits);
    size_t whole_count = (size_t)(past - first);
    if (whole_count == 0 || whole_count > MOST_WHOLE_DIGITS || (*first == '0' && whole_count > 1)) {
        return NULL;
    }
    double size = (double)(int64_t)digits;
    if (*past == '.') {
        const char *fraction = past + 1;
        past = scalar_read_digits(fraction, &digits);
        size_t places = (size_t)(past - fraction);
        if (places == 0 || whole_count + places > NUMBER_MOST_DIGITS) {
            return NULL;
        }
        size = number_from_decimal(digits, places);
    }
    *number = negative ? -size : size;
    return scalar_may_precede(*past) ? past : NULL;
}

/* Any scalar. Returns its end, or NULL. */
const char *scalar_read(const char *at, const char *end, value *scalar);

#endif
