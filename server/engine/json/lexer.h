/*
 * A slow JSON lexer that says what is wrong with a token. It runs only on a text that a reader has
 * already refused.
 */
#ifndef ENGINE_JSON_LEXER_H
#define ENGINE_JSON_LEXER_H

#include <stdbool.h>

/* Each of the marks , : [ ] { } is also a kind of token, whose value is that character. */
enum {
    LEXEME_END = '\0', /* a NUL byte, or the end of the text */
    LEXEME_STRING = '"',
    LEXEME_SCALAR = 's', /* a number, true, false or null */
    LEXEME_INVALID = '?',
};

typedef struct json_lexer {
    const char *start, *at; /* the part of the latest token that has been read */
    const char *end;        /* of the text, which a NUL follows */
    char fault[64];         /* empty, unless the lexer can say what is wrong with the token */
    bool is_cut_short;      /* the token is missing, or is a string with no closing quote */
    bool has_nul_escape;
} json_lexer;

/* Reads the token that comes next from `at`, and returns its kind. Stop at the first fault. */
int lexer_next(json_lexer *lexer);

#endif
