/* Grows a request's buffer as its body arrives, and refuses a body that is too large. */
#include "http/body.h"

#include <stdlib.h>
#include <string.h>

/*
 * The buffer grows with the bytes received, so announcing a large body costs the daemon nothing.
 * realloc copies a small buffer, which holds up the thread, but remaps one of LARGEST_STEP or more.
 * So a buffer that must grow again is never of a size in between.
 */
enum { GROWTH = 16, LARGEST_STEP = 8 * 1024 * 1024, MAX_COPIED_BYTES = LARGEST_STEP / GROWTH };

bool body_check_length(uint64_t length, size_t limit, error_info *failure)
{
    return length <= limit ||
           error_set(failure, ERROR_TOO_LARGE,
                     "the body is over the limit of %zu bytes; split the request, or raise "
                     "--max-body",
                     limit);
}

static size_t next_capacity(size_t needed, size_t max_length)
{
    size_t capacity = needed <= MAX_COPIED_BYTES ? GROWTH * needed : needed + LARGEST_STEP;
    if (capacity >= max_length) {
        return max_length;
    }
    return needed <= MAX_COPIED_BYTES && capacity > MAX_COPIED_BYTES ? MAX_COPIED_BYTES : capacity;
}

static bool resize(request_body *body, size_t capacity, bool is_tick, error_info *failure)
{
    if (!reservation_grow(&body->reservation, capacity, is_tick, failure)) {
        return false;
    }
    char *data = realloc(body->data, capacity + 1);
    if (!data) {
        return error_out_of_memory(failure);
    }
    body->data = data;
    body->capacity = capacity;
    return true;
}

bool body_append(request_body *body, const char *data, size_t length, size_t max_length,
                 bool is_tick, error_info *failure)
{
    size_t needed = body->length + length;
    if (!body_check_length(needed, max_length, failure)) {
        return false;
    }
    if (needed > body->capacity &&
        !resize(body, next_capacity(needed, max_length), is_tick, failure)) {
        return false;
    }
    memcpy(body->data + body->length, data, length);
    body->data[needed] = '\0';
    body->length = needed;
    return true;
}

void body_free(request_body *body)
{
    free(body->data);
    reservation_release(&body->reservation);
    body->data = NULL;
    body->length = 0;
    body->capacity = 0;
}
