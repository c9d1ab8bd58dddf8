/* The threads that answer heavy requests, so that connection threads never wait. */
#ifndef SERVER_HTTP_POOL_H
#define SERVER_HTTP_POOL_H

#include <stdbool.h>
#include <stddef.h>

#include "api/api.h"

typedef struct heavy_pool heavy_pool;

/* The submitter owns a job, and must keep it alive until `run` has been called. */
typedef struct heavy_job {
    void (*run)(void *subject, api_worker *worker);
    void *subject;
    bool is_bulk; /* such jobs never take the last threads, so the others need not wait for them */
    struct heavy_job *next;
} heavy_job;

/* Returns NULL when out of memory or threads. */
heavy_pool *pool_create(api_service *service, size_t threads, size_t queue_length);

/* Finishes all jobs first. NULL is allowed. */
void pool_destroy(heavy_pool *pool);

/* Returns false if the job must wait and its queue is full. Any thread may call these. */
bool pool_submit(heavy_pool *pool, heavy_job *job);
size_t pool_queue_length(heavy_pool *pool);

#endif
