/*
 * Reads a request's head (its first line and headers), and refuses ambiguous framing.
 */
#ifndef DAEMON_HTTP_HEAD_H
#define DAEMON_HTTP_HEAD_H

#include <microhttpd.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "engine.h"

enum {
    /* libmicrohttpd keeps a request's head and its reply's in this much, which it zeroes for every
     * request. It reads a body through half of it. */
    CONNECTION_BYTES = 32 * 1024,
    MAX_HEAD_BYTES = CONNECTION_BYTES - 2048,
};

/* The texts belong to libmicrohttpd and last until the request ends. A missing header is NULL. */
typedef struct request_head {
    const char *method, *path, *version;
    bool has_raw_space; /* in the path or the query string */
    const char *host, *origin, *authorization;
    const char *content_type, *content_length, *transfer_encoding, *content_encoding;
    const char *preflight_method; /* Access-Control-Request-Method */
    size_t library_bytes;         /* about what the head takes of CONNECTION_BYTES */
    uint64_t body_length;         /* as announced; 0 for a chunked body */
} request_head;

/*
 * Call this before the headers arrive. libmicrohttpd copies and parses the first Cookie header, and
 * fails the request if that leaves no room. The daemon uses no cookies, so an empty one goes first.
 */
void head_skip_cookies(struct MHD_Connection *connection);

/*
 * Fills in the headers of a head that is zeroed but for what the request line gives. Fails if a
 * proxy in front of us could take the request to end elsewhere than we do.
 */
bool head_read(request_head *head, struct MHD_Connection *connection, error_info *failure);

/* The query string, unescaped, in one block for the caller to free. */
bool head_read_parameters(struct MHD_Connection *connection, url_parameter **parameters,
                          size_t *count, error_info *failure);

#endif
