/*
 * A connection thread. Each has a libmicrohttpd daemon of its own, which no other thread touches,
 * and drives it from its own event loop.
 */
#ifndef DAEMON_HTTP_LOOP_H
#define DAEMON_HTTP_LOOP_H

#include <stddef.h>

#include "http/shared.h"

typedef struct http_loop http_loop;

enum { LOOP_DESCRIPTORS = 6 }; /* held by a loop besides its connections */

/* Returns NULL when out of memory, descriptors or threads. */
http_loop *loop_start(http_shared *shared, size_t index);

/* Takes over an accepted socket. Any thread may call these. */
void loop_adopt(http_loop *loop, int socket);
size_t loop_connection_count(http_loop *loop);

/* Waits until the loop has no connections left, then ends and frees it. */
void loop_stop(http_loop *loop);

#endif
