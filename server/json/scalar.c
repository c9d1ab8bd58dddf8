#include "json/scalar.h"

#include <math.h>
#include <string.h>

#include "base/utf8.h"

static const char *read_string(const char *at, const char *end, value *scalar)
{
    const char *past = at + 1;
    while (*past != '"') {
        unsigned char byte = (unsigned char)*past;
        size_t length = byte < 0x80 ? 1 : utf8_character_length(past, end);
        if (byte < ' ' || byte == '\\' || length == 0) {
            return NULL;
        }
        past += length;
    }
    scalar->kind = VALUE_TEXT;
    scalar->text = at + 1;
    scalar->count = (uint32_t)(past - scalar->text);
    return past + 1;
}

/* number_parse would also take ".5", "01" and "1.", which JSON does not. */
static const char *read_number(const char *at, const char *end, double *number)
{
    const char *digits = at + (*at == '-');
    const char *past = digits;
    while (scalar_is_digit(*past)) {
        past++;
    }
    if (past == digits || (*digits == '0' && past - digits > 1) ||
        (*past == '.' && !scalar_is_digit(past[1]))) {
        return NULL;
    }
    past = number_parse(at, end, number);
    if (!past || !scalar_may_precede(*past)) {
        return NULL;
    }
    /* 2^53 + 1 would round down to the greatest id, and so name the wrong thing. */
    if (*number == 0x1p53 && strncmp(at, "9007199254740993", 16) == 0) {
        *number = nextafter(*number, INFINITY);
    }
    return past;
}

static const char *read_word(const char *at, const char *word)
{
    size_t length = strlen(word);
    return strncmp(at, word, length) == 0 && scalar_may_precede(at[length]) ? at + length : NULL;
}

const char *scalar_read(const char *at, const char *end, value *scalar)
{
    switch (*at) {
    case '"':
        return read_string(at, end, scalar);
    case 'n':
        scalar->kind = VALUE_NULL;
        return read_word(at, "null");
    case 't':
    case 'f':
        scalar->kind = VALUE_FLAG;
        scalar->flag = *at == 't';
        return read_word(at, scalar->flag ? "true" : "false");
    default:
        scalar->kind = VALUE_NUMBER;
        return read_number(at, end, &scalar->number);
    }
}
