/* What lies behind api.h's opaque types, for the files of this folder. */
#ifndef SERVER_API_SERVICE_H
#define SERVER_API_SERVICE_H

#include "api/api.h"
#include "base/parallel.h"
#include "store/reaper.h"
#include "store/registry.h"
#include "json/reader.h"

struct api_service {
    server_limits limits;
    bool simd;
    registry maps, worlds;
    periodic reaper;
    struct storage *storage; /* NULL without --data */
    parallel_pool *pool;     /* or NULL */
    api_worker **helpers;    /* one for each of the pool's threads */
    size_t helper_count;
};

struct api_worker {
    api_service *service;
    reader *reader;
    sl_context *context; /* reset after each request, and after each item of a batch */
    sl_context *lasting; /* reset after each request */
};

/* After heavy work, frees what an idle worker holds if that is better used by others. */
void worker_rest(api_worker *worker);

/* The worker for a task of parallel_for that `caller` began. */
static inline api_worker *worker_of_thread(api_worker *caller, size_t thread)
{
    return thread == 0 ? caller : caller->service->helpers[thread - 1];
}

#endif
