#include "levels/members.h"

#include "json/token.h"

bool members_next_key(const char **at, const char *end, level_text *key)
{
    for (const char *open = NULL; (open = memchr(*at, '"', (size_t)(end - *at)));) {
        const char *close = token_end(open, end);
        *at = token_start(close, end);
        if (*at < end && **at == ':') {
            *key = (level_text){open + 1, (size_t)(close - open) - 2};
            *at = token_start(*at + 1, end);
            return true;
        }
    }
    return false;
}

const char *members_value_end(const char *at, const char *end)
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

bool members_key_is(level_text key, const char *name)
{
    return key.length == strlen(name) && memcmp(key.text, name, key.length) == 0;
}
