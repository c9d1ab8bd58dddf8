/* The kinds of failure that a client can be told of. */
#ifndef ENGINE_BASE_ERROR_H
#define ENGINE_BASE_ERROR_H

typedef enum error_code {
    ERROR_NONE,
    ERROR_SYNTAX,
    ERROR_INVALID,
    ERROR_UNAUTHORIZED,
    ERROR_FORBIDDEN,
    ERROR_NOT_FOUND,
    ERROR_METHOD,
    ERROR_CONFLICT,
    ERROR_TOO_LARGE,
    ERROR_TOO_EXPENSIVE,
    ERROR_STORAGE,
    ERROR_BUSY,
} error_code;

enum { ERROR_CODE_COUNT = ERROR_BUSY + 1 };

/* The `code` in an error reply, such as "not_found". */
const char *error_name(error_code code);

/* The HTTP status: 200 for ERROR_NONE. */
unsigned error_status(error_code code);

#endif
