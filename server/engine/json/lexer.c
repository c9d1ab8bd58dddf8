/* Reads one JSON token as far as its first wrong byte. */
#include "json/lexer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/utf8.h"
#include "json/token.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* The first fault is the one that is kept. */
#define FAULT(lexer, ...)                                                                          \
    (void)((lexer)->fault[0] || snprintf((lexer)->fault, sizeof(lexer)->fault, __VA_ARGS__))

enum { UNIT_DIGITS = 4, UNIT_LENGTH = 2 + UNIT_DIGITS };

/* The length of the next character. It is 0 at a NUL, and at bad UTF-8, which is a fault. */
static size_t peek(json_lexer *lexer)
{
    size_t length = *lexer->at ? utf8_character_length(lexer->at, lexer->end) : 0;
    if (length == 0 && *lexer->at) {
        FAULT(lexer, "unable to decode byte 0x%x", (unsigned char)*lexer->at);
    }
    return length;
}

static bool accept_one(json_lexer *lexer, const char *bytes)
{
    bool found = peek(lexer) > 0 && strchr(bytes, *lexer->at);
    lexer->at += found;
    return found;
}

static bool accept_run(json_lexer *lexer, const char *bytes)
{
    const char *start = lexer->at;
    while (accept_one(lexer, bytes)) {
    }
    return lexer->at > start;
}

/* Reads what follows a backslash. A wrong byte is read too, so that the message shows it. */
static void read_escape(json_lexer *lexer)
{
    bool is_unit = accept_one(lexer, "u");
    bool is_valid = is_unit || accept_one(lexer, "\"\\/bfnrt");
    for (int i = 0; is_unit && is_valid && i < UNIT_DIGITS; i++) {
        is_valid = accept_one(lexer, HEX_DIGITS);
    }
    if (!is_valid) {
        lexer->at += peek(lexer) > 0;
        FAULT(lexer, "invalid escape");
    }
}

/* The value of the \uXXXX escape at `at`, or -1 if there is none. */
static long code_unit(const char *at)
{
    if (at[0] != '\\' || at[1] != 'u') {
        return -1;
    }
    long unit = 0;
    for (size_t i = strlen("\\u"); i < strlen("\\uXXXX"); i++) {
        unit = 16 * unit + number_hex_digit(at[i]);
    }
    return unit;
}

/* Looks for unpaired surrogates in a string whose escapes are all well formed. */
static void check_code_units(json_lexer *lexer)
{
    for (const char *at = lexer->start; at < lexer->at; at += *at == '\\' ? 2 : 1) {
        long unit = code_unit(at);
        long next = utf16_is_high_surrogate(unit) ? code_unit(at + UNIT_LENGTH) : -1;
        lexer->has_nul_escape |= unit == 0;
        if (utf16_is_low_surrogate(next)) {
            at += UNIT_LENGTH;
        } else if (next >= 0) {
            FAULT(lexer, "invalid Unicode '\\u%04lX\\u%04lX'", unit, next);
        } else if (utf16_is_high_surrogate(unit) || utf16_is_low_surrogate(unit)) {
            FAULT(lexer, "invalid Unicode '\\u%04lX'", unit);
        }
    }
}

static void read_string(json_lexer *lexer)
{
    while (!lexer->fault[0]) {
        unsigned char byte = (unsigned char)*lexer->at;
        if (accept_one(lexer, "\"")) {
            check_code_units(lexer);
            return;
        }
        if (accept_one(lexer, "\\")) {
            read_escape(lexer);
        } else if (byte >= ' ') {
            lexer->at += peek(lexer);
        } else if (byte == '\0') {
            lexer->is_cut_short = true;
            FAULT(lexer, "premature end of input");
        } else if (byte == '\n') {
            FAULT(lexer, "unexpected newline");
        } else {
            FAULT(lexer, "control character 0x%x", byte);
        }
    }
}

static bool read_number(json_lexer *lexer)
{
    accept_one(lexer, "-");
    bool is_zero = accept_one(lexer, "0");
    if (is_zero ? strspn(lexer->at, DIGITS) > 0 : !accept_run(lexer, DIGITS)) {
        return false;
    }
    if (accept_one(lexer, ".") && !accept_run(lexer, DIGITS)) {
        return false;
    }
    if (accept_one(lexer, "eE")) {
        accept_one(lexer, "+-");
        if (!accept_run(lexer, DIGITS)) {
            return false;
        }
    }
    if (isinf(number_nearest(lexer->start, lexer->at))) {
        FAULT(lexer, "real number overflow");
    }
    return true;
}

static bool token_is(const json_lexer *lexer, const char *word)
{
    size_t length = (size_t)(lexer->at - lexer->start);
    return length == strlen(word) && memcmp(lexer->start, word, length) == 0;
}

int lexer_next(json_lexer *lexer)
{
    lexer->start = lexer->at = token_start(lexer->at, lexer->end);
    lexer->has_nul_escape = false;
    char first = *lexer->at;
    if (first == '\0') {
        lexer->is_cut_short = true;
        return LEXEME_END;
    }
    if (accept_one(lexer, ",:[]{}")) {
        return first;
    }
    if (accept_one(lexer, "\"")) {
        read_string(lexer);
        return LEXEME_STRING;
    }
    if (strchr("-" DIGITS, first)) {
        return read_number(lexer) ? LEXEME_SCALAR : LEXEME_INVALID;
    }
    if (!accept_run(lexer, LETTERS)) {
        lexer->at += peek(lexer);
    }
    bool is_word = token_is(lexer, "true") || token_is(lexer, "false") || token_is(lexer, "null");
    return is_word ? LEXEME_SCALAR : LEXEME_INVALID;
}
