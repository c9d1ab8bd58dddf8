/* `sightline health`: a client just large enough for a container's health check. */
#ifndef DAEMON_HTTP_PROBE_H
#define DAEMON_HTTP_PROBE_H

#include <stdbool.h>

#include "base/error.h"
#include "http/settings.h"

/* Whether the daemon that these settings would start answers GET /healthz with 200. */
bool probe_health(const http_settings *settings, error_info *failure);

#endif
