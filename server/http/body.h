/* A request's body as it arrives, counted against the memory budget. */
#ifndef SERVER_HTTP_BODY_H
#define SERVER_HTTP_BODY_H

#include <stdbool.h>
#include <stddef.h>

#include "base/problem.h"

/* Larger than a tick of ten thousand entities. Bodies past it give way to those that are not. */
enum { BODY_BULK_BYTES = 1024 * 1024 };

/* A zeroed body is empty. Once there is data, a NUL follows it. */
typedef struct request_body {
    char *data;
    size_t length, capacity;
} request_body;

/* Fails if a body of this length is past the limit. */
bool body_check_length(uint64_t length, size_t limit, problem *failure);

/* `most` is the length that the body is known not to pass. */
bool body_append(request_body *body, const char *data, size_t length, size_t most,
                 problem *failure);

/* Leaves the body empty. */
void body_free(request_body *body);

/* The part of a body or reply of this size that counts against the memory budget. */
size_t body_counted_bytes(size_t size);

#endif
