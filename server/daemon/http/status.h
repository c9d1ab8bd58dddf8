/* The routes about the daemon itself: /healthz, /readyz and /metrics. */
#ifndef DAEMON_HTTP_STATUS_H
#define DAEMON_HTTP_STATUS_H

#include <stdbool.h>

#include "engine.h"
#include "http/shared.h"

/* Returns false, and leaves `reply` alone, if the path is not one of them. */
bool status_handle(http_shared *shared, const engine_request *request, engine_reply *reply);

#endif
