/*
 * Describes a JSON syntax error, once a reader has said where the text went wrong. The words are
 * jansson's, and tests hold them to that, but jansson is not called: WebAssembly has no build of
 * it, and every form of the engine must give the same reply.
 */
#ifndef ENGINE_JSON_SYNTAX_H
#define ENGINE_JSON_SYNTAX_H

#include "base/error.h"
#include "json/source.h"

/* What comes just before the tokens that are at fault. */
typedef enum syntax_place {
    SYNTAX_AT_START, /* the tokens begin the text, a list or an object */
    SYNTAX_AFTER_ITEM,
    SYNTAX_AFTER_MEMBER,
    SYNTAX_AFTER_ROOT,
} syntax_place;

/* These functions set the error and return false. */

/* The error must be in the punctuation, key or scalar that comes next after `at`. */
bool syntax_refuse(source_text source, const char *at, syntax_place place, error_info *failure);

/* Gives the line and column of the character before `read_to`, and advice on common mistakes. */
bool syntax_refuse_with(source_text source, const char *read_to, const char *complaint,
                        error_info *failure);

bool syntax_refuse_nesting(size_t limit, error_info *failure);

#endif
