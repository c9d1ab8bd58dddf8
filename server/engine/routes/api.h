/*
 * The service without its transport: a request in, a reply out. The HTTP layer has already checked
 * access and framing; everything about routes, JSON, maps and worlds lies behind this header.
 */
#ifndef ENGINE_ROUTES_API_H
#define ENGINE_ROUTES_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/problem.h"
#include "platform/parallel.h"

/* Shared by all threads: the named maps and worlds. */
typedef struct api_service api_service;

/* One thread's memory for answering requests. */
typedef struct api_worker api_worker;

/* The workers of a parallel_pool's threads, which share the work of large requests. */
typedef struct api_helpers api_helpers;

/* One `name=value` of the query string, unescaped. Either may hold any bytes. */
typedef struct api_parameter {
    const char *name, *value;
    size_t name_length, value_length;
} api_parameter;

typedef struct api_request {
    const char *method;
    const char *path; /* as sent, still percent-escaped, without the query string */
    const api_parameter *parameters;
    size_t parameter_count;
    const char *content_type; /* or NULL */
    const char *body;         /* 8-byte aligned, and followed by a NUL */
    size_t body_length;
    bool must_be_quick;      /* the thread serves other connections too; see api_handle */
    uint64_t work_allowance; /* if not 0, a request that needs more is put off; see api_handle */
} api_request;

typedef struct api_reply {
    unsigned status;
    const char *content_type;
    bool is_file;      /* for a browser, which needs more headers */
    const char *allow; /* the Allow header of a 405, or NULL */
    char *body;        /* from malloc; the caller frees it */
    size_t body_length;
    const char *route; /* a static label for metrics and logs, such as "visible" */
    size_t query_count, error_count;
} api_reply;

/* Call once, before any other thread starts. Returns NULL when out of memory. */
api_service *api_service_create(const server_limits *limits);
void api_service_destroy(api_service *service);

/* Call these before any worker is made. The maps in `folder` are read-only. */
void api_service_use_simd(api_service *service, bool enabled);
bool api_service_load_maps(api_service *service, const char *folder, problem *failure);

/* Loads what `folder` holds, and from then on keeps every change there. Call it after load_maps. */
bool api_service_open_data(api_service *service, const char *folder, double checkpoint_seconds,
                           problem *failure);

/* The last checkpoint, once no more requests will come. Without a data folder it does nothing. */
bool api_service_save_worlds(api_service *service, problem *failure);

typedef struct api_totals {
    size_t maps, worlds;
} api_totals;

api_totals api_service_totals(api_service *service);

api_worker *api_worker_create(api_service *service);
void api_worker_destroy(api_worker *worker);

/* `threads` has `count` helpers, and must outlive the result. Returns NULL when out of memory. */
api_helpers *api_helpers_create(api_service *service, parallel_pool *threads, size_t count);
void api_helpers_destroy(api_helpers *helpers);

/* Several workers may use the same helpers. NULL makes the worker do everything itself. */
void api_worker_use_helpers(api_worker *worker, api_helpers *helpers);

/* What is known of a tick before it runs, for deciding when and where it should. */
typedef struct api_forecast {
    uintptr_t world;        /* ticks with the same value wait for each other */
    uint64_t previous_work; /* of that world's last tick */
} api_forecast;

/* The forecast is zeroed unless the request is a tick of a live world. Any thread may call these.
 */
api_forecast api_forecast_request(api_service *service, const api_request *request);
bool api_is_tick(const char *method, const char *path);

/*
 * Answers a request, with an error if need be. Returns false, having changed nothing, if the
 * request needs more than its `work_allowance`, or if `must_be_quick` is set and it is heavy or
 * would have to wait. The caller then repeats it with more room. Neither field changes an answer.
 */
bool api_handle(api_worker *worker, const api_request *request, api_reply *reply);

/* The contract's error reply, for refusals made before api_handle. Any thread may call it. */
void api_refuse(error_code code, const char *message, api_reply *reply);

#endif
