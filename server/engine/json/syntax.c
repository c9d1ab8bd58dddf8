/* Follows JSON's grammar for a few tokens to find an error, then gives its line and column. */
#include "json/syntax.h"

#include <stdio.h>
#include <string.h>

#include "json/lexer.h"

enum { LONGEST_TOKEN_SHOWN = 20 };

static const char *advice_for(const char *complaint)
{
    if (strstr(complaint, "near 'NaN'") || strstr(complaint, "near 'Infinity'")) {
        return "; JSON has no NaN or Infinity, so send null or leave the field out";
    }
    if (strstr(complaint, "near '''")) {
        return "; JSON's strings take double quotes";
    }
    if (strstr(complaint, "near '/'")) {
        return "; JSON has no comments";
    }
    if (strstr(complaint, "unable to decode byte") || strstr(complaint, "NUL byte")) {
        return "; send JSON as UTF-8, not UTF-16, a code page or compressed";
    }
    return "";
}

bool syntax_refuse_with(source_text source, const char *read_to, const char *complaint,
                        error_info *failure)
{
    size_t line = 1;
    size_t column = 0;
    for (const char *at = source.begin; at < read_to; at++) {
        if (*at == '\n' && at + 1 < read_to) {
            line++;
            column = 0;
        } else if (((unsigned char)*at & 0xC0) != 0x80) {
            column++;
        }
    }
    column = column > 0 ? column : 1;
    error_set(failure, ERROR_SYNTAX, "bad JSON at line %zu, column %zu: %s%s", line, column,
              complaint, advice_for(complaint));
    failure->line = line;
    failure->column = column;
    return false;
}

/* These functions return NULL if the token is allowed, and otherwise a complaint. */

static const char *check_value(int token)
{
    if (token == LEXEME_INVALID) {
        return "invalid token";
    }
    return token == LEXEME_STRING || token == LEXEME_SCALAR ? NULL : "unexpected token";
}

static const char *check_member(json_lexer *lexer)
{
    if (lexer_next(lexer) != LEXEME_STRING || lexer->fault[0]) {
        return "string or '}' expected";
    }
    if (lexer->has_nul_escape) {
        return "NUL byte in object key not supported";
    }
    return lexer_next(lexer) == ':' ? check_value(lexer_next(lexer)) : "':' expected";
}

static const char *check_item(json_lexer *lexer)
{
    int token = lexer_next(lexer);
    return token == LEXEME_END ? "']' expected" : check_value(token);
}

/* Checks what follows the place, up to the end of one scalar, and moves the place there. */
static const char *check_step(json_lexer *lexer, syntax_place *place)
{
    int token = lexer_next(lexer);
    switch (*place) {
    case SYNTAX_AFTER_ITEM:
        return token == ',' ? check_item(lexer) : "']' expected";
    case SYNTAX_AFTER_MEMBER:
        return token == ',' ? check_member(lexer) : "'}' expected";
    case SYNTAX_AFTER_ROOT:
        return "end of file expected";
    default:
        if (token == '[' || token == '{') {
            *place = token == '[' ? SYNTAX_AFTER_ITEM : SYNTAX_AFTER_MEMBER;
            return token == '[' ? check_item(lexer) : check_member(lexer);
        }
        *place = SYNTAX_AFTER_ROOT;
        return check_value(token);
    }
}

bool syntax_refuse(source_text source, const char *at, syntax_place place, error_info *failure)
{
    json_lexer lexer = {.at = at, .end = source.end};
    const char *complaint = NULL;
    while (!complaint && !lexer.fault[0]) {
        complaint = check_step(&lexer, &place);
    }
    if (lexer.is_cut_short && lexer.at < source.end) {
        return syntax_refuse_with(source, lexer.at + 1, "a NUL byte", failure);
    }
    char text[sizeof lexer.fault + sizeof " near ''" + LONGEST_TOKEN_SHOWN];
    char *out = stpcpy(text, lexer.fault[0] ? lexer.fault : complaint);
    ptrdiff_t shown = lexer.at - lexer.start;
    if (shown == 0 && lexer.is_cut_short) {
        stpcpy(out, " near end of file");
    } else if (shown > 0 && shown <= LONGEST_TOKEN_SHOWN) {
        (void)snprintf(out, sizeof text - (size_t)(out - text), " near '%.*s'", (int)shown,
                       lexer.start);
    }
    return syntax_refuse_with(source, lexer.at, text, failure);
}

bool syntax_refuse_nesting(size_t limit, error_info *failure)
{
    return error_set(failure, ERROR_TOO_LARGE,
                     "lists and objects are nested deeper than the limit of %zu", limit);
}
