/* The percent-escapes of URLs. */
#ifndef ENGINE_ROUTES_URL_H
#define ENGINE_ROUTES_URL_H

#include "base/number.h"

/* Reads one byte, which may be written as %XX, and returns what follows it. */
static inline const char *url_read_byte(const char *at, char *byte)
{
    if (*at == '%' && number_hex_digit(at[1]) >= 0 && number_hex_digit(at[2]) >= 0) {
        *byte = (char)(16 * number_hex_digit(at[1]) + number_hex_digit(at[2]));
        return at + 3;
    }
    *byte = *at;
    return at + 1;
}

#endif
