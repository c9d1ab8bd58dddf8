/*
 * Converts between doubles and text. Converting numbers is the largest cost of a batch, so those of
 * ordinary size are done here: in their range every product fits 128 bits, which makes it exact
 * with no large table. Tests compare the results with the libraries'.
 */
#include "base/number.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

__extension__ typedef unsigned __int128 uint128;

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1075, MAX_DIGITS = 24 };

static const uint64_t ZEROS = 0x3030303030303030; /* "00000000" */

static const uint64_t tens[] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
    10000000000000000000U,
};

static size_t bit_count(uint64_t number)
{
    return (size_t)(64 - __builtin_clzll(number | 1));
}

static double power_of_half(size_t exponent)
{
    uint64_t bits = (uint64_t)(EXPONENT_BIAS - FRACTION_BITS - exponent) << FRACTION_BITS;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

double number_from_decimal(uint64_t digits, size_t places)
{
    if (digits >> (FRACTION_BITS + 1) == 0) { /* both are exact doubles (Clinger, 1990) */
        return (double)(int64_t)digits / (double)(int64_t)tens[places];
    }
    /* A quotient of 62 or 63 bits, made odd if it is inexact, rounds as the true one does. */
    size_t shift = 62 + bit_count(tens[places]) - bit_count(digits);
    uint128 scaled = (uint128)digits << shift;
    uint64_t quotient = (uint64_t)(scaled / tens[places]);
    bool inexact = (uint128)quotient * tens[places] != scaled;
    return (double)(int64_t)(quotient | inexact) * power_of_half(shift);
}

/* The value is the nearest to the text, so the two are equal if their significant digits are. */
bool number_rounds_to_whole(const char *begin, const char *end, double value)
{
    if (!(fabs(value) <= 0x1p53) || value != floor(value)) {
        return false;
    }
    uint64_t digits = (uint64_t)fabs(value);
    while (digits > 0 && digits % 10 == 0) {
        digits /= 10;
    }
    const char *at = begin;
    while (at < end && *at != 'e' && *at != 'E') {
        at++;
    }
    while (at > begin && (at[-1] == '0' || at[-1] == '.')) {
        at--;
    }
    for (; at > begin; at--) {
        if (at[-1] >= '0' && at[-1] <= '9') {
            if ((uint64_t)(at[-1] - '0') != digits % 10) {
                return true;
            }
            digits /= 10;
        }
    }
    return digits != 0;
}

/* The number digits / 10^places. */
typedef struct decimal {
    uint64_t digits;
    size_t places;
} decimal;

/*
 * Giulietti's Schubfach, for a size from 0.001 to 2^52 that is not whole. With so many places that
 * one step between doubles spans from 1 to 10 units of the last, what reads back as this double
 * includes at most one multiple of ten. That is the shortest if it is there; otherwise the nearest
 * unit is.
 */
static decimal shortest(double size)
{
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    uint64_t significand = (bits & ((1ULL << FRACTION_BITS) - 1)) | 1ULL << FRACTION_BITS;
    size_t shift = EXPONENT_BIAS - (size_t)(bits >> FRACTION_BITS); /* from 1 to 62 */
    size_t places = (shift * 1233 >> 12) + 1;                       /* 1233 / 4096 is log10(2) */

    uint128 scaled = (uint128)significand * tens[places];
    uint64_t half_step = tens[places] / 2;
    uint64_t lowest = (uint64_t)((scaled - half_step) >> shift);
    uint64_t round_number = (uint64_t)((scaled + half_step) >> shift) / 10 * 10;
    uint64_t odd = (uint64_t)(scaled >> shift) & 1; /* a tie goes to the even digit */
    uint64_t nearest = (uint64_t)((scaled + (1ULL << (shift - 1)) - 1 + odd) >> shift);
    return (decimal){round_number > lowest ? round_number : nearest, places};
}

/*
 * Returns eight digits as bytes from 0 to 9, the first digit lowest. It halves the number three
 * times.
 */
static uint64_t eight_digits(uint64_t number)
{
    uint64_t fours = number / 10000 | (number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t decades = (pairs * 103 >> 10) & 0x000F000F000F000F;
    return decades | (pairs - 10 * decades) << 8;
}

static size_t digit_count(uint64_t number)
{
    size_t count = bit_count(number) * 1233 >> 12;
    return count + ((number | 1) >= tens[count]);
}

static size_t write_small_integer(uint64_t number, char *text)
{
    size_t count = digit_count(number);
    uint64_t bytes = (ZEROS | eight_digits(number)) >> (64 - 8 * count);
    memcpy(text, &bytes, sizeof bytes);
    return count;
}

/* How many of the highest bytes are zero. */
static size_t empty_bytes(uint64_t word)
{
    return word ? (size_t)__builtin_clzll(word) / 8 : 8;
}

/* Copies more than it needs to, because a copy of fixed length has no branch to mispredict. */
static size_t write_decimal(decimal number, char *text)
{
    uint64_t padded[2 * MAX_DIGITS / 8] = {
        ZEROS | (number.digits / tens[16]) << 56,
        ZEROS | eight_digits(number.digits / tens[8] % tens[8]),
        ZEROS | eight_digits(number.digits % tens[8]),
    };
    const char *fraction = (const char *)padded + MAX_DIGITS - number.places;
    size_t count = digit_count(number.digits);
    size_t whole_count = count > number.places ? count - number.places : 1;
    memcpy(text, fraction - whole_count, 16);
    text[whole_count] = '.';
    memcpy(text + whole_count + 1, fraction, MAX_DIGITS);
    if (number.places == 0) {
        return whole_count;
    }
    uint64_t middle = padded[1] ^ ZEROS;
    uint64_t last = padded[2] ^ ZEROS;
    size_t trailing_zeros = last ? empty_bytes(last) : 8 + empty_bytes(middle);
    return whole_count + 1 + number.places - trailing_zeros;
}

size_t number_format(double value, char text[NUMBER_TEXT_SIZE])
{
    double size = fabs(value);
    /* Clients read ids into integer types, which would refuse "1e+05". */
    bool whole = size <= 0x1p53 && (double)(int64_t)size == size;
    if (!whole && !(size > 0.001 && size < 0x1p52)) {
        return number_format_any(value, text);
    }
    size_t length = value < 0;
    text[0] = '-';
    if (whole && size < 1e8) {
        length += write_small_integer((uint64_t)size, text + length);
    } else {
        length +=
            write_decimal(whole ? (decimal){(uint64_t)size, 0} : shortest(size), text + length);
    }
    text[length] = '\0';
    return length;
}
