/*
 * An error, in words for the client. The function that finds the fault sets the code and the
 * message. Each caller on the way out adds its own step to the front of the path, so a path costs
 * nothing until it is needed. The setters return false, so that a caller can return their result.
 */
#ifndef ENGINE_BASE_ERROR_H
#define ENGINE_BASE_ERROR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <sightline/context.h>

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

enum { ERROR_MESSAGE_SIZE = 1024, ERROR_PATH_SIZE = 512 };

/* The texts may hold any bytes but NUL, so whoever shows them must escape them. */
typedef struct error_info {
    error_code code;
    size_t line, column; /* of a syntax error, from 1; otherwise 0 */
    bool has_tick;
    uint64_t tick;              /* of the world that a request conflicts with */
    char path[ERROR_PATH_SIZE]; /* a JSON Pointer into the body; empty for the whole of it */
    char message[ERROR_MESSAGE_SIZE];
} error_info;

/* Replaces whatever `failure` held. A message too long to keep is cut short. */
bool error_set(error_info *failure, error_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool error_set_va(error_info *failure, error_code code, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

#define ERROR_OUT_OF_MEMORY_MESSAGE                                                                \
    "the server is out of memory; try again, or delete maps and worlds"

bool error_out_of_memory(error_info *failure);

/* Takes the context's last error, with the list and index that it blames as the path. */
bool error_from_core(error_info *failure, const sl_context *context);

/* The fault lies inside this member of an object, or this item of an array. */
bool error_prepend_key(error_info *failure, const char *key);
bool error_prepend_index(error_info *failure, size_t index);

#endif
