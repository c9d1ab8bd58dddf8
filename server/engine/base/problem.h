/*
 * Why something failed, in words for the client. The function that finds the fault sets the code
 * and the message; each caller on the way out puts its own step in front of the path, so the path
 * costs nothing until it is needed. All of these return false, for `return problem_…(…)`.
 */
#ifndef ENGINE_BASE_PROBLEM_H
#define ENGINE_BASE_PROBLEM_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <sightline/context.h>

#include "base/error.h"

enum { PROBLEM_MESSAGE_SIZE = 1024, PROBLEM_PATH_SIZE = 512 };

/* The texts may hold any bytes but NUL, so whoever shows them must escape them. */
typedef struct problem {
    error_code code;
    size_t line, column; /* of a syntax error, from 1; otherwise 0 */
    bool has_tick;
    uint64_t tick;                /* of the world that a request conflicts with */
    char path[PROBLEM_PATH_SIZE]; /* a JSON Pointer into the body; empty for the whole of it */
    char message[PROBLEM_MESSAGE_SIZE];
} problem;

/* Replaces whatever `failure` held. A message too long to keep is cut short. */
bool problem_set(problem *failure, error_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool problem_set_list(problem *failure, error_code code, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

bool problem_out_of_memory(problem *failure);

/* Takes the context's last error, with the list and index that it blames as the path. */
bool problem_from_core(problem *failure, const sl_context *context);

/* The fault lies inside this member of an object, or this item of an array. */
bool problem_in_field(problem *failure, const char *key);
bool problem_in_item(problem *failure, size_t index);

#endif
