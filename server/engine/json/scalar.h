/*
 * Reads JSON's strings, numbers and words. The text must be followed by a NUL. Each function
 * returns the end of what it has read, or NULL if that is not valid JSON.
 */
#ifndef ENGINE_JSON_SCALAR_H
#define ENGINE_JSON_SCALAR_H

#include "base/number.h"
#include "json/token.h"
#include "json/value.h"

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

/*
 * The fast path for nearly all numbers: up to 19 digits, at most 15 of them before the point, and
 * no exponent. For any other text it returns NULL, and scalar_read takes over.
 */
static inline const char *scalar_read_short_number(const char *at, value *scalar)
{
    enum { EXACT_DIGITS = 15 }; /* a double tells apart all decimals of this length */
    bool negative = *at == '-';
    const char *first = at + negative;
    uint64_t digits = 0;
    const char *past = scalar_read_digits(first, &digits);
    size_t whole_count = (size_t)(past - first);
    if (whole_count == 0 || whole_count > EXACT_DIGITS || (*first == '0' && whole_count > 1)) {
        return NULL;
    }
    double size = (double)(int64_t)digits;
    if (*past == '.') {
        const char *fraction = past + 1;
        past = scalar_read_digits(fraction, &digits);
        size_t places = (size_t)(past - fraction);
        if (places == 0 || whole_count + places > NUMBER_MAX_DIGITS) {
            return NULL;
        }
        size = number_from_decimal(digits, places);
        if (size == (double)(int64_t)size && whole_count + places > EXACT_DIGITS) {
            return NULL; /* it may be whole only by rounding */
        }
    }
    scalar->kind = VALUE_NUMBER;
    scalar->number = negative ? -size : size;
    return token_is_boundary(*past) ? past : NULL;
}

/*
 * Reads any scalar. A string with an escape is decoded into the context, and any other borrows the
 * text. When memory runs out, the result is NULL and the context has the error.
 */
const char *scalar_read(sl_context *context, const char *at, const char *end, value *scalar);

#endif
