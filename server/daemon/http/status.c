/* Answers /healthz, /readyz and /metrics. */
#include "http/status.h"

#include <string.h>

static void succeed(engine_reply *reply, const char *content_type, char *body, size_t length)
{
    if (!body) {
        engine_refuse(ERROR_BUSY, "the daemon is out of memory; try again", reply);
        return;
    }
    *reply = (engine_reply){.status = 200, .content_type = content_type, .body_length = length};
    reply->body = body;
}

/* The reply is not counted against the memory budget, so that a full daemon still passes its health
 * check. */
static void answer_health(http_shared *shared, engine_reply *reply)
{
    (void)shared;
    static const char text[] = "{\"status\":\"ok\"}";
    succeed(reply, "application/json", strdup(text), strlen(text));
}

/* About what a tick of a few thousand entities needs. It is capped so that a daemon with a small
 * budget can still be ready. */
static size_t memory_for_a_tick(const http_shared *shared)
{
    enum { TICK_BYTES = 8 * 1024 * 1024, SHARE_OF_BUDGET = 16 };
    size_t share = shared->limits.memory_bytes / SHARE_OF_BUDGET;
    return share < TICK_BYTES ? share : TICK_BYTES;
}

static void answer_readiness(http_shared *shared, engine_reply *reply)
{
    if (atomic_load(&shared->state) != SERVER_READY) {
        engine_refuse(ERROR_BUSY, "the daemon is stopping", reply);
    } else if (!io_budget_can_spare(&shared->io, memory_for_a_tick(shared))) {
        engine_refuse(ERROR_BUSY,
                      "the daemon has too little memory left for ticks; delete maps and worlds, or "
                      "raise --max-memory",
                      reply);
    } else {
        answer_health(shared, reply);
    }
}

static void answer_metrics(http_shared *shared, engine_reply *reply)
{
    engine_totals totals = engine_count(shared->engine);
    metrics_readings readings = {
        .maps = totals.maps,
        .worlds = totals.worlds,
        .connections = atomic_load(&shared->connections),
        .queued = scheduler_waiting_count(shared->scheduler),
        .evictions = atomic_load(&shared->io.evictions),
        .timeouts = atomic_load(&shared->timeouts),
        .memory_in_use = atomic_load(&engine_budget(shared->engine)->in_use),
        .memory_limit = shared->limits.memory_bytes,
    };
    size_t length = 0;
    char *text = metrics_text(shared->metrics, &readings, &length);
    succeed(reply, "text/plain; version=0.0.4; charset=utf-8", text, length);
}

static const struct status_route {
    const char *path;
    void (*answer)(http_shared *shared, engine_reply *reply);
} routes[] = {
    {"/healthz", answer_health},
    {"/readyz", answer_readiness},
    {"/metrics", answer_metrics},
};

bool status_handle(http_shared *shared, const engine_request *request, engine_reply *reply)
{
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++) {
        if (strcmp(request->path, routes[i].path) != 0) {
            continue;
        }
        if (strcmp(request->method, "GET") == 0) {
            routes[i].answer(shared, reply);
        } else {
            engine_refuse(ERROR_METHOD, "this route takes only GET", reply);
            reply->allow = "GET, HEAD";
        }
        reply->route = routes[i].path + 1;
        return true;
    }
    return false;
}
