/* Collects a request's body in a buffer that counts against the memory budget. */
#ifndef DAEMON_HTTP_BODY_H
#define DAEMON_HTTP_BODY_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "http/io_budget.h"

/* The owner prepares the reservation and zeroes the rest. Once there is data, a NUL follows it. */
typedef struct request_body {
    io_reservation reservation;
    char *data;
    size_t length, capacity;
} request_body;

/* Fails if a body of this length is past the limit. */
bool body_check_length(uint64_t length, size_t limit, error_info *failure);

/* `max_length` is the announced length, or the size limit for a chunked body. */
bool body_append(request_body *body, const char *data, size_t length, size_t max_length,
                 bool is_tick, error_info *failure);

/* Leaves the body empty. */
void body_free(request_body *body);

#endif
