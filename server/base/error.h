/* The kinds of failure that a client can be told of. */
#ifndef SERVER_BASE_ERROR_H
#define SERVER_BASE_ERROR_H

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

#endif
