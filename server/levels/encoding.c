#include "levels/encoding.h"

#include "json/token.h"

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    SURROGATE_BITS = 0x3FF,
};

static bool starts_with(level_text text, const char *bytes, size_t length)
{
    return text.length >= length && memcmp(text.text, bytes, length) == 0;
}

static uint32_t unit_at(level_text text, size_t offset, bool big_endian)
{
    const unsigned char *bytes = (const unsigned char *)text.text + offset;
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

/* Without a mark, it shows in the first character, which is ASCII in every format. */
static bool is_utf16(level_text text, bool big_endian)
{
    uint32_t first = text.length >= 2 ? unit_at(text, 0, big_endian) : 0;
    return first == BYTE_ORDER_MARK || (first >= '\t' && first < 0x7F);
}

static char *write_utf8(char *out, uint32_t character)
{
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)(leads[following] | character >> (6 * following));
    while (following-- > 0) {
        *out++ = (char)(0x80 | (character >> (6 * following) & 0x3F));
    }
    return out;
}

static bool is_among(uint32_t unit, uint32_t surrogates)
{
    return (unit & ~(uint32_t)SURROGATE_BITS) == surrogates;
}

static bool convert_utf16(level_reader *reader, level_text *text, bool big_endian)
{
    char *converted = reader_allocate(reader, text->length / 2 * 3 + 1, 1);
    if (!converted) {
        return false;
    }
    char *out = converted;
    size_t offset = 0;
    for (; offset + 2 <= text->length; offset += 2) {
        uint32_t character = unit_at(*text, offset, big_endian);
        uint32_t next = offset + 4 <= text->length ? unit_at(*text, offset + 2, big_endian) : 0;
        if (is_among(character, HIGH_SURROGATES) && is_among(next, LOW_SURROGATES)) {
            character = 0x10000 + ((character & SURROGATE_BITS) << 10 | (next & SURROGATE_BITS));
            offset += 2;
        } else if (character == 0 || is_among(character, HIGH_SURROGATES) ||
                   is_among(character, LOW_SURROGATES)) {
            break;
        }
        out = write_utf8(out, character);
    }
    if (offset != text->length) {
        return reader_fail(reader, ERROR_SYNTAX,
                           "the file starts as UTF-16, but byte %zu is not; save it as UTF-8",
                           offset);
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
    bool big_endian = is_utf16(*text, true);
    if ((big_endian || is_utf16(*text, false)) && !convert_utf16(reader, text, big_endian)) {
        return false;
    }
    const char *end = text->text + text->length;
    const char *begin = token_skip_byte_order_mark(text->text, end);
    *text = (level_text){begin, (size_t)(end - begin)};
    return true;
}
