/* Sets an error's code, message and path, and maps each code to its name and HTTP status. */
#include "base/error.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    unsigned status;
} errors[ERROR_CODE_COUNT] = {
    [ERROR_NONE] = {"none", 200},           [ERROR_SYNTAX] = {"syntax", 400},
    [ERROR_INVALID] = {"invalid", 400},     [ERROR_UNAUTHORIZED] = {"unauthorized", 401},
    [ERROR_FORBIDDEN] = {"forbidden", 403}, [ERROR_NOT_FOUND] = {"not_found", 404},
    [ERROR_METHOD] = {"method", 405},       [ERROR_CONFLICT] = {"conflict", 409},
    [ERROR_TOO_LARGE] = {"too_large", 413}, [ERROR_TOO_EXPENSIVE] = {"too_expensive", 422},
    [ERROR_STORAGE] = {"storage", 500},     [ERROR_BUSY] = {"busy", 503},
};

const char *error_name(error_code code)
{
    return errors[code].name;
}

unsigned error_status(error_code code)
{
    return errors[code].status;
}

bool error_set_va(error_info *failure, error_code code, const char *format, va_list arguments)
{
    failure->code = code;
    failure->line = 0;
    failure->column = 0;
    failure->has_tick = false;
    failure->path[0] = '\0';
    (void)vsnprintf(failure->message, sizeof failure->message, format, arguments);
    return false;
}

bool error_set(error_info *failure, error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_va(failure, code, format, arguments);
    va_end(arguments);
    return false;
}

bool error_out_of_memory(error_info *failure)
{
    return error_set(failure, ERROR_BUSY, ERROR_OUT_OF_MEMORY_MESSAGE);
}

bool error_from_core(error_info *failure, const sl_context *context)
{
    static const error_code codes[] = {
        [SL_OK] = ERROR_INVALID,
        [SL_INVALID] = ERROR_INVALID,
        [SL_NOT_FOUND] = ERROR_NOT_FOUND,
        [SL_CONFLICT] = ERROR_CONFLICT,
        [SL_TOO_EXPENSIVE] = ERROR_TOO_EXPENSIVE,
        [SL_NO_MEMORY] = ERROR_BUSY,
    };
    const sl_error *error = sl_context_error(context);
    error_set(failure, codes[error->status], "%s", error->message);
    if (error->list) {
        error_prepend_index(failure, error->index);
        error_prepend_key(failure, error->list);
    }
    return false;
}

/* A path that is too long loses its tail, so it still points to a parent of the fault. */
static void prepend(error_info *failure, const char *step, size_t step_length)
{
    size_t kept = strlen(failure->path);
    while (kept > 0 && step_length + kept >= sizeof failure->path) {
        do {
            kept--;
        } while (kept > 0 && failure->path[kept] != '/');
    }
    memmove(failure->path + step_length, failure->path, kept);
    memcpy(failure->path, step, step_length);
    failure->path[step_length + kept] = '\0';
}

bool error_prepend_key(error_info *failure, const char *key)
{
    char step[ERROR_PATH_SIZE];
    size_t length = 0;
    step[length++] = '/';
    for (; *key; key++) {
        if (length + 2 >= sizeof step) {
            failure->path[0] = '\0';
            return false;
        }
        if (*key == '~' || *key == '/') {
            step[length++] = '~';
            step[length++] = *key == '~' ? '0' : '1';
        } else {
            step[length++] = *key;
        }
    }
    prepend(failure, step, length);
    return false;
}

bool error_prepend_index(error_info *failure, size_t index)
{
    char step[24];
    prepend(failure, step, (size_t)snprintf(step, sizeof step, "/%zu", index));
    return false;
}
