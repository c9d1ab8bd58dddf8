/* A request's body as it arrives, counted against the memory budget. */
#ifndef DAEMON_HTTP_BODY_H
#define DAEMON_HTTP_BODY_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "http/transit.h"

/* The owner prepares the loan and zeroes the rest. Once there is data, a NUL follows it. */
typedef struct request_body {
    transit_loan loan;
    char *data;
    size_t length, capacity;
} request_body;

/* Fails if a body of this length is past the limit. */
bool body_check_length(uint64_t length, size_t limit, error_info *failure);

/* `most` is the length that the body is known not to pass. */
bool body_append(request_body *body, const char *data, size_t length, size_t most, bool is_tick,
                 error_info *failure);

/* Leaves the body empty. */
void body_free(request_body *body);

#endif
