/* Finds the boundaries between a JSON list's items without parsing the items. */
#include "json/source.h"

#include "json/binary_number.h"
#include "json/token.h"

source_text source_of(const char *text, size_t length)
{
    return (source_text){.begin = token_skip_byte_order_mark(text, text + length),
                         .end = text + length};
}

bool source_list_start(source_text source, list_place *start)
{
    *start = (list_place){.at = token_start(source.begin, source.end)};
    return *start->at == '[';
}

bool source_list_skip(source_text source, list_place *place, size_t bytes)
{
    static const signed char depth_changes[256] = {['['] = 1, ['{'] = 1, [']'] = -1, ['}'] = -1};
    ptrdiff_t depth = 0;
    for (const char *at = place->at + 1; at < source.end && depth >= 0; at++) {
        depth += depth_changes[(unsigned char)*at];
        if (*at == '"') {
            at = token_end(at, source.end) - 1;
        } else if (source.has_binary_numbers && *at == BINARY_NUMBER_MARK) {
            at = source.end - at < BINARY_NUMBER_SIZE ? at : at + sizeof(double);
        } else if (depth == 0 && *at == ',') {
            place->index++;
            if ((size_t)(at - place->at) >= bytes) {
                place->at = at;
                return true;
            }
        }
    }
    return false;
}
