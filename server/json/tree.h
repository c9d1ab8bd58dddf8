/*
 * Parsing with jansson, made safe for text from outside. jansson misreads or aborts if an
 * allocation fails, so the most that it could need is counted first and taken from the context in
 * one piece. A tree therefore lives until the context is reset: never change it or json_decref it.
 * Every number is a real, and of a repeated key the last is kept. Any thread may call these.
 */
#ifndef SERVER_JSON_TREE_H
#define SERVER_JSON_TREE_H

#include <jansson.h>

#include "base/problem.h"

/* Sets jansson's process-wide state. Call it before any thread starts; later calls do nothing. */
void tree_prepare(void);

/* Parses a whole text, after any byte-order mark. Returns NULL with the problem set. */
const json_t *tree_parse(sl_context *context, const char *text, size_t length, size_t nesting,
                         problem *failure);

/* A few tokens of a text, with what must stand before and after them to make them whole. */
typedef struct tree_excerpt {
    const char *text; /* where lines and columns are counted from */
    const char *begin, *end;
    const char *before, *after;
} tree_excerpt;

const json_t *tree_parse_excerpt(sl_context *context, const tree_excerpt *excerpt,
                                 problem *failure);

/* The refusal of a text that nests deeper than `nesting`. Returns false. */
bool tree_refuse_nesting(problem *failure, size_t nesting);

#endif
