/* Converts UTF-16 with iconv, and refuses archives and Git LFS pointers by name. */
#include "levels/encoding.h"

#include <iconv.h>

#include "json/token.h"

static bool starts_with(level_text text, const char *bytes, size_t length)
{
    return text.length >= length && memcmp(text.text, bytes, length) == 0;
}

/*
 * Returns iconv's name for the text's byte order, or NULL if the text is not UTF-16. Every format
 * starts with an ASCII character or a byte-order mark, and either one shows the order.
 */
static const char *utf16_name(level_text text)
{
    if (text.length < 2 || (text.text[0] == '\0' && text.text[1] == '\0')) {
        return NULL;
    }
    if (text.text[0] == '\0' || starts_with(text, "\xFE\xFF", 2)) {
        return "UTF-16BE";
    }
    return text.text[1] == '\0' || starts_with(text, "\xFF\xFE", 2) ? "UTF-16LE" : NULL;
}

static bool convert(level_reader *reader, const char *encoding, level_text *text)
{
    size_t room = text->length / 2 * 3;
    char *converted = reader_allocate(reader, room + 1, 1);
    if (!converted) {
        return false;
    }
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return reader_fail(reader, ERROR_SYNTAX,
                           "this system cannot convert UTF-16; save the file as UTF-8");
    }
    char *in = (char *)text->text;
    char *out = converted;
    size_t left = text->length;
    iconv(converter, &in, &left, &out, &room);
    iconv_close(converter);
    if (left > 0) {
        return reader_fail(reader, ERROR_SYNTAX,
                           "the file starts as UTF-16, but byte %td is not; save it as UTF-8",
                           in - text->text);
    }
    if (memchr(converted, '\0', (size_t)(out - converted))) {
        return reader_fail(reader, ERROR_SYNTAX,
                           "the file has NUL characters, as UTF-32 does; save it as UTF-8");
    }
    *out = '\0';
    *text = (level_text){converted, (size_t)(out - converted)};
    return true;
}

bool encoding_to_utf8(level_reader *reader, level_text *text)
{
    if (starts_with(*text, "\x1F\x8B", 2) || starts_with(*text, "PK\x03\x04", 4)) {
        return reader_fail(reader, ERROR_SYNTAX, "the file is a gzip or zip archive; unpack it");
    }
    if (starts_with(*text, "version https://git-lfs", 23)) {
        return reader_fail(reader, ERROR_SYNTAX, "the file is a Git LFS pointer; run git lfs pull");
    }
    const char *encoding = utf16_name(*text);
    if (encoding && !convert(reader, encoding, text)) {
        return false;
    }
    const char *end = text->text + text->length;
    const char *begin = token_skip_byte_order_mark(text->text, end);
    *text = (level_text){begin, (size_t)(end - begin)};
    return true;
}
