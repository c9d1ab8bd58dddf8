/* The routes about the daemon itself: /healthz, /readyz and /metrics. */
#ifndef SERVER_HTTP_STATUS_H
#define SERVER_HTTP_STATUS_H

#include <stdbool.h>

#include "api/api.h"
#include "http/shared.h"

/* Returns false, and leaves `reply` alone, if the path is not one of them. */
bool status_handle(http_shared *shared, const api_request *request, api_reply *reply);

#endif
