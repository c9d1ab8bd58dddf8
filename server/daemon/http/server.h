/*
 * The HTTP server. The thread that calls these accepts connections and distributes them to the
 * connection threads (loop.h), which answer small requests and pass the rest on (scheduler.h).
 */
#ifndef DAEMON_HTTP_SERVER_H
#define DAEMON_HTTP_SERVER_H

#include <stdbool.h>

#include "base/error.h"
#include "engine.h"
#include "http/settings.h"

typedef struct http_server http_server;

/*
 * Reads the secrets and takes the addresses; clients wait until it runs. Call it before any other
 * thread starts, since it holds back SIGTERM and SIGINT for http_server_run. NULL on failure.
 */
http_server *http_server_open(const http_settings *settings, const engine_limits *limits,
                              error_info *failure);

/* Starts the threads. `engine` must outlive the server. */
bool http_server_start(http_server *server, engine_instance *engine, error_info *failure);

/* Such as "http://127.0.0.1:7340 and unix:/run/sightline.sock". */
const char *http_server_address(const http_server *server);

/* Serves until SIGTERM or SIGINT, then finishes the requests in flight and returns. */
void http_server_run(http_server *server);

/* NULL is allowed. */
void http_server_close(http_server *server);

#endif
