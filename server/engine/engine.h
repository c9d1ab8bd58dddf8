/*
 * The service without its transport: a request in, a reply out. The HTTP layer has already checked
 * access and framing; everything about routes, JSON, maps and worlds lies behind this header.
 */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/host.h"
#include "base/limits.h"
#include "base/memory.h"

/* Shared by all threads: the named maps and worlds. */
typedef struct engine_instance engine_instance;

/* One thread's memory for answering requests. */
typedef struct engine_workspace engine_workspace;

/* The workers of a parallel_pool's threads, which share the work of large requests. */
typedef struct engine_helpers engine_helpers;

/* One `name=value` of the query string, unescaped. Either may hold any bytes. */
typedef struct url_parameter {
    const char *name, *value;
    size_t name_length, value_length;
} url_parameter;

typedef struct engine_request {
    const char *method;
    const char *path; /* as sent, still percent-escaped, without the query string */
    const url_parameter *parameters;
    size_t parameter_count;
    const char *content_type; /* or NULL */
    const char *body;         /* 8-byte aligned, and followed by a NUL */
    size_t body_length;
    bool has_binary_numbers; /* and so will the reply; see json/binary_number.h */
    bool must_be_quick;      /* the thread serves other connections too; see engine_handle */
    uint64_t work_allowance; /* if not 0, a request that needs more is put off; see engine_handle */
} engine_request;

typedef struct engine_reply {
    unsigned status;
    const char *content_type;
    bool is_file;      /* for a browser, which needs more headers */
    const char *allow; /* the Allow header of a 405, or NULL */
    char *body;        /* from malloc; the caller frees it */
    size_t body_length;
    const char *route; /* a static label for metrics and logs, such as "visible" */
    size_t query_count, error_count;
} engine_reply;

/* Copies both arguments. Engines share nothing with each other. Returns NULL when out of memory. */
engine_instance *engine_create(const engine_limits *limits, const engine_host *host);

/* Destroy the engine's workspaces and helpers first. */
void engine_destroy(engine_instance *engine);

/* Call this before any workspace is made. */
void engine_use_simd(engine_instance *engine, bool enabled);

/* A host may count its own memory here too, such as bodies that are still arriving. */
memory_budget *engine_budget(engine_instance *engine);

/*
 * Frees the worlds that have been idle for longer than their ttl. Requests already treat these as
 * absent, so a call about once a second is enough. It fails only if the host's `store` does.
 */
bool engine_expire_worlds(engine_instance *engine, error_info *failure);

typedef struct engine_totals {
    size_t maps, worlds;
} engine_totals;

engine_totals engine_count(engine_instance *engine);

engine_workspace *workspace_create(engine_instance *engine);
void workspace_destroy(engine_workspace *workspace);

/* `threads` has `count` helpers, and must outlive the result. Returns NULL when out of memory. */
engine_helpers *engine_helpers_create(engine_instance *engine, void *threads, size_t count);
void engine_helpers_destroy(engine_helpers *helpers);

/* Several workers may use the same helpers. NULL makes the worker do everything itself. */
void workspace_use_helpers(engine_workspace *workspace, engine_helpers *helpers);

/* What is known of a tick before it runs, for deciding when and where it should. */
typedef struct tick_forecast {
    uintptr_t world;        /* ticks with the same value wait for each other */
    uint64_t previous_work; /* of that world's last tick */
} tick_forecast;

/* The forecast is zeroed unless the request is a tick of a live world. Any thread may call these.
 */
tick_forecast engine_forecast(engine_instance *engine, const engine_request *request);
bool engine_is_tick(const char *method, const char *path);

/*
 * Answers a request, with an error if need be. Returns false, having changed nothing, if the
 * request needs more than its `work_allowance`, or if `must_be_quick` is set and it is heavy or
 * would have to wait. The caller then repeats it with more room. Neither field changes an answer.
 */
bool engine_handle(engine_workspace *workspace, const engine_request *request, engine_reply *reply);

/* The contract's error reply, for refusals made before engine_handle. Any thread may call it. */
void engine_refuse(error_code code, const char *message, engine_reply *reply);

#endif
