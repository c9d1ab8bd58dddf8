/* The percent-escapes of URLs. */
#ifndef ENGINE_ROUTES_URL_H
#define ENGINE_ROUTES_URL_H

#include <ctype.h>
#include <stdlib.h>

/* Reads one byte, which may be written as %XX, and returns what follows it. */
static inline const char *url_read_byte(const char *at, char *byte)
{
    if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
        *byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
        return at + 3;
    }
    *byte = *at;
    return at + 1;
}

#endif
