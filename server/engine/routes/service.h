/* What lies behind api.h's opaque types, for the files of this folder. */
#ifndef ENGINE_ROUTES_SERVICE_H
#define ENGINE_ROUTES_SERVICE_H

#include "registry/reaper.h"
#include "registry/registry.h"
#include "routes/api.h"
#include "json/reader.h"

struct api_service {
    server_limits limits;
    bool simd;
    registry maps, worlds;
    periodic reaper;
    struct storage *storage; /* NULL without --data */
};

struct api_helpers {
    parallel_pool *threads;
    size_t count;
    api_worker *workers[]; /* one for each thread */
};

struct api_worker {
    api_service *service;
    api_helpers *helpers; /* or NULL */
    reader *reader;
    sl_context *context; /* reset after each request, and after each item of a batch */
    sl_context *lasting; /* reset after each request */
};

/* After heavy work, frees what an idle worker holds if that is better used by others. */
void worker_rest(api_worker *worker);

/* Runs a parallel_for on the caller's thread and those of its helpers. */
void worker_spread(api_worker *caller, size_t count, parallel_task *task, void *subject);

/* The worker for a task of worker_spread that `caller` began. */
static inline api_worker *worker_of_thread(api_worker *caller, size_t thread)
{
    return thread == 0 ? caller : caller->helpers->workers[thread - 1];
}

#endif
