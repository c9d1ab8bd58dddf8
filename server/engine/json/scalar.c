/* Parses JSON's strings, numbers, true, false and null. */
#include "json/scalar.h"

#include <math.h>
#include <string.h>

#include "base/utf8.h"

/* Reads an escape such as \u00e9, and returns its end or NULL. */
static const char *read_code_unit(const char *at, uint32_t *unit)
{
    enum { ESCAPE_LENGTH = 6 };
    if (at[0] != '\\' || at[1] != 'u') {
        return NULL;
    }
    *unit = 0;
    for (size_t i = 2; i < ESCAPE_LENGTH; i++) {
        int digit = number_hex_digit(at[i]);
        if (digit < 0) {
            return NULL;
        }
        *unit = 16 * *unit + (uint32_t)digit;
    }
    return at + ESCAPE_LENGTH;
}

/* Reads any escape, or a surrogate pair of them, and returns its end or NULL. */
static const char *read_escape(const char *at, uint32_t *character)
{
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = memchr(letters, at[1], sizeof letters - 1);
    if (letter) {
        *character = (uint32_t)meanings[letter - letters];
        return at + 2;
    }
    at = read_code_unit(at, character);
    if (!at || utf16_is_low_surrogate(*character)) {
        return NULL;
    }
    if (!utf16_is_high_surrogate(*character)) {
        return at;
    }
    uint32_t low = 0;
    at = read_code_unit(at, &low);
    *character = 0x10000 + (*character - HIGH_SURROGATE) * SURROGATE_COUNT + (low - LOW_SURROGATE);
    return utf16_is_low_surrogate(low) ? at : NULL;
}

/* Stops at a quote, a backslash, a control character or a byte that is not UTF-8. */
static const char *skip_characters(const char *at, const char *end)
{
    for (;;) {
        unsigned char byte = (unsigned char)*at;
        size_t length = byte < 0x80 ? 1 : utf8_character_length(at, end);
        if (byte == '"' || byte == '\\' || byte < ' ' || length == 0) {
            return at;
        }
        at += length;
    }
}

/* Decoding never lengthens a string. */
static const char *read_escaped_string(sl_context *context, const char *at, const char *end,
                                       value *scalar)
{
    char *decoded = sl_context_allocate(context, (size_t)(token_end(at, end) - at), 1);
    if (!decoded) {
        return NULL;
    }
    char *out = decoded;
    for (at++;;) {
        const char *stop = skip_characters(at, end);
        out = mempcpy(out, at, (size_t)(stop - at));
        if (*stop == '"') {
            scalar->text = decoded;
            scalar->count = (uint32_t)(out - decoded);
            return stop + 1;
        }
        uint32_t character = 0;
        at = *stop == '\\' ? read_escape(stop, &character) : NULL;
        if (!at) {
            return NULL;
        }
        out = utf8_write(out, character);
    }
}

static const char *read_string(sl_context *context, const char *at, const char *end, value *scalar)
{
    const char *stop = skip_characters(at + 1, end);
    scalar->kind = VALUE_TEXT;
    if (*stop != '"') {
        return read_escaped_string(context, at, end, scalar);
    }
    scalar->text = at + 1;
    scalar->count = (uint32_t)(stop - scalar->text);
    return stop + 1;
}

/* The end of one digit or more, or NULL. */
static const char *skip_digits(const char *at)
{
    size_t count = strspn(at, "0123456789");
    return count > 0 ? at + count : NULL;
}

/* The end of a number as JSON spells it, or NULL. */
static const char *skip_number(const char *at)
{
    at += *at == '-';
    at = *at == '0' ? at + 1 : skip_digits(at);
    if (at && *at == '.') {
        at = skip_digits(at + 1);
    }
    if (at && (*at == 'e' || *at == 'E')) {
        at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    }
    return at;
}

static const char *read_number(const char *at, value *scalar)
{
    const char *past = skip_number(at);
    if (!past || !token_is_boundary(*past)) {
        return NULL;
    }
    scalar->number = number_nearest(at, past);
    if (!isfinite(scalar->number)) {
        return NULL;
    }
    scalar->kind = VALUE_NUMBER;
    scalar->is_rounded = number_rounds_to_whole(at, past, scalar->number);
    return past;
}

static const char *read_word(const char *at, const char *word)
{
    size_t length = strlen(word);
    return strncmp(at, word, length) == 0 && token_is_boundary(at[length]) ? at + length : NULL;
}

const char *scalar_read(sl_context *context, const char *at, const char *end, value *scalar)
{
    switch (*at) {
    case '"':
        return read_string(context, at, end, scalar);
    case 'n':
        scalar->kind = VALUE_NULL;
        return read_word(at, "null");
    case 't':
    case 'f':
        scalar->kind = VALUE_FLAG;
        scalar->flag = *at == 't';
        return read_word(at, scalar->flag ? "true" : "false");
    default:
        return read_number(at, scalar);
    }
}
