/* Stands in for base/charconv.cpp, because the C++ library for WebAssembly cannot read a double. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "imports.h"

double number_nearest(const char *begin, const char *end)
{
    return javascript_number(begin, end);
}

/*
 * JavaScript finds the same digits as std::to_chars. What is left is to lay them out as to_chars
 * does: with an exponent of at least two digits, unless the fixed form is no longer.
 */
size_t number_format_any(double value, char text[NUMBER_TEXT_SIZE])
{
    int exponent = javascript_exponential(value, text);
    char *mantissa = text + (value < 0);
    char *mark = strchr(mantissa, 'e');
    if (abs(exponent) < 10) {
        memmove(mark + 3, mark + 2, sizeof "0");
        mark[2] = '0';
    }
    int digits = (int)(mark - mantissa) - (mantissa[1] == '.');
    int places = digits - 1 - exponent > 0 ? digits - 1 - exponent : 0;
    int fixed_length = (exponent > 0 ? exponent + 1 : 1) + (places > 0) + places;
    if ((size_t)fixed_length > strlen(mantissa)) {
        return strlen(text);
    }
    if (exponent >= 0) {
        return (size_t)snprintf(text, NUMBER_TEXT_SIZE, "%.*f", places, value);
    }
    /* The first digit moves over the point, and zeros go in front of it. */
    char *first = mark - digits;
    *first = *mantissa;
    memmove(mantissa + fixed_length - digits, first, (size_t)digits);
    memset(mantissa, '0', (size_t)(fixed_length - digits));
    mantissa[1] = '.';
    mantissa[fixed_length] = '\0';
    return strlen(text);
}
