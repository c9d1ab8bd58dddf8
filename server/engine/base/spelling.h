/*
 * Names as clients spell them: letter case and underscores do not count. A known `name` is in
 * snake_case; the `text` from the client may hold any bytes.
 */
#ifndef ENGINE_BASE_SPELLING_H
#define ENGINE_BASE_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

bool spelling_matches(const char *text, size_t length, const char *name);

enum { SPELLING_ADVICE_SIZE = 400 };

/* Words for an error: which name was probably meant, or failing that all of them. Returns `advice`.
 */
const char *spelling_advise(const char *text, size_t length, const char *const *names, size_t count,
                            char advice[SPELLING_ADVICE_SIZE]);

/* How much of a client's text a message quotes, for "%.*s". */
static inline int spelling_quoted(size_t length)
{
    return length < 80 ? (int)length : 80;
}

#endif
