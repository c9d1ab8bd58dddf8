/* Splits text into lines, and takes keywords from the start of a line. */
#include "levels/lines.h"

#include <string.h>
#include <strings.h>

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static bool is_separator(char byte)
{
    return is_blank(byte) || byte == '=' || byte == ':';
}

bool lines_next(line_reader *lines, level_text *line)
{
    while (lines->at < lines->end) {
        const char *first = lines->at;
        const char *last = first;
        while (last < lines->end && *last != '\n' && *last != '\r') {
            last++;
        }
        bool two_bytes = lines->end - last >= 2 && last[0] == '\r' && last[1] == '\n';
        lines->at = last + (last < lines->end) + two_bytes;
        lines->number++;
        while (first < last && is_blank(*first)) {
            first++;
        }
        while (first < last && is_blank(last[-1])) {
            last--;
        }
        if (first < last) {
            *line = (level_text){first, (size_t)(last - first)};
            return true;
        }
    }
    return false;
}

bool lines_take_word(level_text *line, const char *word)
{
    size_t length = strlen(word);
    if (line->length < length || strncasecmp(line->text, word, length) != 0 ||
        (line->length > length && !is_separator(line->text[length]))) {
        return false;
    }
    while (length < line->length && is_separator(line->text[length])) {
        length++;
    }
    *line = (level_text){line->text + length, line->length - length};
    return true;
}
