// The only C++ in the product: C has no conversions that are both exact and fast.
#include "base/number.h"

#include <charconv>
#include <cmath>
#include <cstdint>

const char *number_parse(const char *begin, const char *end, double *value)
{
    const std::from_chars_result result = std::from_chars(begin, end, *value);
    return result.ec == std::errc() && std::isfinite(*value) ? result.ptr : nullptr;
}

size_t number_format(double value, char text[NUMBER_TEXT_SIZE])
{
    char *const limit = text + NUMBER_TEXT_SIZE - 1;
    // Clients read ids into integers, and "1e+05" would not go.
    const bool whole =
        std::fabs(value) <= 0x1p53 && static_cast<double>(static_cast<int64_t>(value)) == value;
    char *const end = whole ? std::to_chars(text, limit, static_cast<int64_t>(value)).ptr
                            : std::to_chars(text, limit, value).ptr;
    *end = '\0';
    return static_cast<size_t>(end - text);
}
