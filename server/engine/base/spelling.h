/*
 * Matches the names that clients send, ignoring letter case and underscores. A known `name` is in
 * snake_case; the `text` from the client may hold any bytes.
 */
#ifndef ENGINE_BASE_SPELLING_H
#define ENGINE_BASE_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

bool spelling_matches(const char *text, size_t length, const char *name);

enum { SPELLING_ADVICE_SIZE = 400 };

/*
 * Writes advice for an error: the name that was probably meant, or else all the names. Returns
 * `advice`.
 */
const char *spelling_advise(const char *text, size_t length, const char *const *names, size_t count,
                            char advice[SPELLING_ADVICE_SIZE]);

/* Returns how many bytes of a client's text a message should quote, for "%.*s". */
static inline int spelling_quoted(size_t length)
{
    return length < 80 ? (int)length : 80;
}

#endif
