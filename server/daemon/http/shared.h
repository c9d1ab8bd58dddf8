/*
 * The state that all threads of the HTTP server share. Every mutable field is atomic or has a lock.
 */
#ifndef DAEMON_HTTP_SHARED_H
#define DAEMON_HTTP_SHARED_H

#include <stdatomic.h>

#include "engine.h"
#include "http/access.h"
#include "http/io_budget.h"
#include "http/metrics.h"
#include "http/scheduler.h"
#include "http/secrets.h"
#include "http/settings.h"

/* A shutdown goes through these states in order. */
typedef enum server_state {
    SERVER_READY,
    SERVER_UNREADY,  /* serves as usual, but tells load balancers to look elsewhere */
    SERVER_DRAINING, /* accepts nobody, and closes each connection after its reply */
    SERVER_OVERDUE,  /* has waited long enough for slow clients */
} server_state;

typedef struct http_shared {
    http_settings settings;
    engine_limits limits;
    http_secrets secrets;
    access_policy access;
    engine_instance *engine;
    request_scheduler *scheduler;
    io_budget io;
    http_metrics *metrics;
    _Atomic server_state state;
    atomic_size_t connections; /* those within the limit */
    atomic_size_t timeouts;
    _Atomic double latest_tick_time;
} http_shared;

#endif
