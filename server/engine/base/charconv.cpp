// Converts any double to and from text with <charconv>, which ignores the locale.
// The only C++ in the product: C has no conversions that are both exact and fast.
#include "base/number.h"

#include <charconv>
#include <cmath>
#include <cstdlib>

const char *number_parse(const char *begin, const char *end, double *value)
{
    const std::from_chars_result result = std::from_chars(begin, end, *value);
    return result.ec == std::errc() && std::isfinite(*value) ? result.ptr : nullptr;
}

// from_chars does not say whether a number out of its range is too large or too small.
double number_nearest(const char *begin, const char *end)
{
    double value = 0;
    return number_parse(begin, end, &value) ? value : std::strtod(begin, nullptr);
}

size_t number_format_any(double value, char text[NUMBER_TEXT_SIZE])
{
    char *const end = std::to_chars(text, text + NUMBER_TEXT_SIZE - 1, value).ptr;
    *end = '\0';
    return static_cast<size_t>(end - text);
}
