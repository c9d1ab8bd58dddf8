/* Implements sl_engine: lends a workspace to each request, and expires idle worlds. */
#include "embedded_engine.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "platform.h"
#include "reply.h"
#include "request.h"

#define MEBIBYTE ((size_t)1024 * 1024)

enum { MAX_IDLE_WORKSPACES = 64, SECONDS_BETWEEN_EXPIRIES = 1 };

static const engine_limits default_limits = {
    .body_bytes = DEFAULT_BODY_MIB * MEBIBYTE,
    .reply_bytes = DEFAULT_REPLY_MIB * MEBIBYTE,
    .batch_items = DEFAULT_BATCH_ITEMS,
    .nesting = DEFAULT_NESTING,
    .map_edges = DEFAULT_MAP_EDGES,
    .entities = DEFAULT_ENTITIES,
    .maps = DEFAULT_MAPS,
    .worlds = DEFAULT_WORLDS,
    .history_bytes = DEFAULT_HISTORY_MIB * MEBIBYTE,
    .work = DEFAULT_WORK,
    .request_bytes = DEFAULT_REQUEST_MIB * MEBIBYTE,
    .memory_bytes = DEFAULT_MEMORY_MIB * MEBIBYTE,
};

struct sl_engine {
    engine_instance *instance;
    pthread_mutex_t lock; /* guards the rest */
    engine_workspace *idle[MAX_IDLE_WORKSPACES];
    size_t idle_count;
    double next_expiry;
};

typedef struct pending_request {
    sl_engine *engine;
    engine_request request;
    engine_reply answer;
} pending_request;

const char *sl_engine_version(void)
{
    return SIGHTLINE_VERSION;
}

sl_engine *sl_engine_create(size_t max_memory)
{
    engine_limits limits = default_limits;
    limits.memory_bytes = max_memory > 0 ? max_memory : limits.memory_bytes;
    engine_instance *instance = engine_create(&limits, &(engine_host){.now = platform_now});
    sl_engine *engine = instance ? malloc(sizeof *engine) : NULL;
    if (!engine) {
        engine_destroy(instance);
        return NULL;
    }
    *engine = (sl_engine){.instance = instance, .lock = PTHREAD_MUTEX_INITIALIZER};
    return engine;
}

void sl_engine_destroy(sl_engine *engine)
{
    if (engine) {
        for (size_t i = 0; i < engine->idle_count; i++) {
            workspace_destroy(engine->idle[i]);
        }
        engine_destroy(engine->instance);
        free(engine);
    }
}

void embedded_expire_worlds(sl_engine *engine)
{
    double now = platform_now();
    pthread_mutex_lock(&engine->lock);
    bool is_due = now >= engine->next_expiry;
    if (is_due) {
        engine->next_expiry = now + SECONDS_BETWEEN_EXPIRIES;
    }
    pthread_mutex_unlock(&engine->lock);
    if (is_due) {
        error_info ignored; /* only storage can fail, and there is none */
        engine_expire_worlds(engine->instance, &ignored);
    }
}

static engine_workspace *borrow_workspace(sl_engine *engine)
{
    pthread_mutex_lock(&engine->lock);
    engine_workspace *workspace =
        engine->idle_count > 0 ? engine->idle[--engine->idle_count] : NULL;
    pthread_mutex_unlock(&engine->lock);
    return workspace ? workspace : workspace_create(engine->instance);
}

static void return_workspace(sl_engine *engine, engine_workspace *workspace)
{
    pthread_mutex_lock(&engine->lock);
    bool is_kept = engine->idle_count < MAX_IDLE_WORKSPACES;
    if (is_kept) {
        engine->idle[engine->idle_count++] = workspace;
    }
    pthread_mutex_unlock(&engine->lock);
    if (!is_kept) {
        workspace_destroy(workspace);
    }
}

void embedded_handle(sl_engine *engine, const engine_request *request, engine_reply *reply)
{
    engine_workspace *workspace = borrow_workspace(engine);
    if (workspace) {
        engine_handle(workspace, request, reply);
        return_workspace(engine, workspace);
    }
}

static void answer(void *subject)
{
    pending_request *pending = subject;
    if (!pending->engine) {
        engine_refuse(ERROR_INVALID, "the engine is NULL", &pending->answer);
        return;
    }
    error_info failure;
    void *copies = request_prepare(&pending->request, default_limits.body_bytes, &failure);
    if (!copies) {
        engine_refuse(failure.code, failure.message, &pending->answer);
        return;
    }
    embedded_expire_worlds(pending->engine);
    embedded_handle(pending->engine, &pending->request, &pending->answer);
    free(copies);
}

sl_reply *sl_engine_request(sl_engine *engine, const char *method, const char *path,
                            const char *content_type, const void *body, size_t length)
{
    /* The reply is made first, so that a request that has changed something can always say so. */
    sl_reply *reply = reply_create();
    if (!reply) {
        return reply_out_of_memory();
    }
    pending_request pending = {
        .engine = engine,
        .request = {.method = method,
                    .path = path,
                    .content_type = content_type,
                    .body = body,
                    .body_length = length},
    };
    platform_run(answer, &pending);
    reply_fill(reply, &pending.answer, method && strcmp(method, "HEAD") == 0);
    return reply;
}
