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

/* Takes exactly JSON's grammar. Returns the number's end, or NULL. */
static inline const char *scalar_read_number(const char *at, const char *end, double *number)
{
    enum { EXACT_DIGITS = 15 };
    bool negative = *at == '-';
    const char *digits = at + negative;
    const char *past = digits;
    uint64_t whole = 0;
    for (; scalar_is_digit(*past) && past - digits < EXACT_DIGITS; past++) {
        whole = whole * 10 + (uint64_t)(*past - '0');
    }
    if (past == digits || (*digits == '0' && past - digits > 1)) {
        return NULL;
    }
    if (scalar_may_precede(*past)) {
        *number = negative ? -(double)whole : (double)whole;
        return past;
    }
    while (scalar_is_digit(*past)) {
        past++;
    }
    if (*past == '.' && !scalar_is_digit(past[1])) {
        return NULL;
    }
    past = number_parse(at, end, number);
    return past && scalar_may_precede(*past) ? past : NULL;
}

/* Any scalar. Returns its end, or NULL. */
const char *scalar_read(const char *at, const char *end, value *scalar);

#endif
