/* Skips over JSON tokens and whole values without parsing them. */
#include "json/token.h"

#include <string.h>

static bool is_mark(char byte)
{
    return byte == ',' || byte == ':' || byte == '[' || byte == ']' || byte == '{' || byte == '}';
}

const char *token_start(const char *at, const char *end)
{
    while (at < end && token_is_space(*at)) {
        at++;
    }
    return at;
}

static const char *string_end(const char *at, const char *end)
{
    for (at++; at < end; at++) {
        if (*at == '"') {
            return at + 1;
        }
        if (*at == '\\' && at + 1 < end) {
            at++;
        }
    }
    return end;
}

const char *token_end(const char *at, const char *end)
{
    if (at == end) {
        return end;
    }
    if (*at == '"') {
        return string_end(at, end);
    }
    if (is_mark(*at)) {
        return at + 1;
    }
    do {
        at++;
    } while (at < end && *at != '"' && !is_mark(*at) && !token_is_space(*at));
    return at;
}

const char *token_value_end(const char *at, const char *end)
{
    if (at == end || (*at != '[' && *at != '{')) {
        return token_end(at, end);
    }
    for (size_t depth = 0; at < end;) {
        char byte = *at;
        at = byte == '"' ? token_end(at, end) : at + 1;
        if (byte == '[' || byte == '{') {
            depth++;
        } else if ((byte == ']' || byte == '}') && --depth == 0) {
            break;
        }
    }
    return at;
}

const char *token_skip_byte_order_mark(const char *text, const char *end)
{
    return end - text >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}
