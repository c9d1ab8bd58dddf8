#include "http/body.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    /* So much goes with each connection, uncounted, so that small requests share no counter. */
    FREE_BYTES = 16 * 1024,
    /* Room is earned by sending: announcing a large body costs the daemon nothing, and yet a real
     * one is moved only while it is small. */
    GROWTH = 16,
    LARGEST_STEP = 8 * 1024 * 1024,
};

/* The room held by bulk bodies, on all connections together. */
static atomic_size_t bulk_room;

size_t body_counted_bytes(size_t size)
{
    return size > FREE_BYTES ? size - FREE_BYTES : 0;
}

bool body_check_length(uint64_t length, size_t limit, problem *failure)
{
    return length <= limit ||
           problem_set(failure, ERROR_TOO_LARGE,
                       "the body is over the limit of %zu bytes; split the request, or raise "
                       "--max-body",
                       limit);
}

static size_t bulk_bytes(size_t capacity)
{
    return capacity > BODY_BULK_BYTES ? capacity : 0;
}

/* Slow uploads keep their room for a long time, and must not leave ticks without any. */
static bool others_leave_room(const request_body *body, size_t capacity)
{
    return bulk_bytes(capacity) == 0 ||
           atomic_load(&bulk_room) - bulk_bytes(body->capacity) <= memory_limit() / 2;
}

static bool resize(request_body *body, size_t capacity)
{
    size_t extra = body_counted_bytes(capacity) - body_counted_bytes(body->capacity);
    if (extra > 0 && !memory_reserve(extra)) {
        return false;
    }
    char *data = realloc(body->data, capacity + 1);
    if (!data) {
        memory_release(extra);
        return false;
    }
    if (bulk_bytes(capacity) > 0) {
        atomic_fetch_add(&bulk_room, capacity - bulk_bytes(body->capacity));
    }
    body->data = data;
    body->capacity = capacity;
    return true;
}

static bool grow(request_body *body, size_t needed, size_t most, problem *failure)
{
    size_t capacity = needed < LARGEST_STEP / GROWTH ? GROWTH * needed : needed + LARGEST_STEP;
    if (capacity > most) {
        capacity = most;
    }
    if (!others_leave_room(body, capacity)) {
        return problem_set(failure, ERROR_BUSY,
                           "other large requests hold half of the daemon's memory; try again, or "
                           "raise --max-memory");
    }
    return resize(body, capacity) || problem_out_of_memory(failure);
}

bool body_append(request_body *body, const char *data, size_t length, size_t most, problem *failure)
{
    size_t needed = body->length + length;
    if (!body_check_length(needed, most, failure)) {
        return false;
    }
    if (needed > body->capacity && !grow(body, needed, most, failure)) {
        return false;
    }
    memcpy(body->data + body->length, data, length);
    body->data[needed] = '\0';
    body->length = needed;
    return true;
}

void body_free(request_body *body)
{
    if (body->capacity > FREE_BYTES) {
        memory_release(body_counted_bytes(body->capacity));
        atomic_fetch_sub(&bulk_room, bulk_bytes(body->capacity));
    }
    free(body->data);
    *body = (request_body){0};
}
