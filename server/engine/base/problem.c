#include "base/problem.h"

#include <stdio.h>
#include <string.h>

bool problem_set_list(problem *failure, error_code code, const char *format, va_list arguments)
{
    failure->code = code;
    failure->line = 0;
    failure->column = 0;
    failure->has_tick = false;
    failure->path[0] = '\0';
    (void)vsnprintf(failure->message, sizeof failure->message, format, arguments);
    return false;
}

bool problem_set(problem *failure, error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    problem_set_list(failure, code, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_out_of_memory(problem *failure)
{
    return problem_set(failure, ERROR_BUSY,
                       "the server is out of memory; try again, or delete maps and worlds");
}

bool problem_from_core(problem *failure, const sl_context *context)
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
    problem_set(failure, codes[error->status], "%s", error->message);
    if (error->list) {
        problem_in_item(failure, error->index);
        problem_in_field(failure, error->list);
    }
    return false;
}

/* When the path would overflow, its tail is dropped: a pointer to the parent is still true. */
static void prepend(problem *failure, const char *step, size_t step_length)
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

bool problem_in_field(problem *failure, const char *key)
{
    char step[PROBLEM_PATH_SIZE];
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

bool problem_in_item(problem *failure, size_t index)
{
    char step[24];
    prepend(failure, step, (size_t)snprintf(step, sizeof step, "/%zu", index));
    return false;
}
