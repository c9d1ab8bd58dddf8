/* A thread pool for heavy requests. Each lane of the scheduler has one, with its own priority. */
#ifndef DAEMON_HTTP_POOL_H
#define DAEMON_HTTP_POOL_H

#include <stdbool.h>
#include <stddef.h>

#include "engine.h"
#include "platform/linked_list.h"

typedef struct heavy_pool heavy_pool;

/* The submitter owns a job, and must keep it alive until `run` is called or it is withdrawn. */
typedef struct heavy_job {
    void (*run)(void *subject, engine_workspace *workspace);
    void *subject;
    bool is_large; /* such jobs never take the last thread, so the others need not wait for them */

    bool is_queued;
    list_link link;
} heavy_job;

typedef struct pool_settings {
    const char *name; /* of its threads */
    size_t threads;
    size_t helpers; /* further threads, which share the work of the jobs that are running */
    int niceness;
} pool_settings;

/* Returns NULL when out of memory or threads. */
heavy_pool *pool_create(engine_instance *engine, const pool_settings *settings);

/* Finishes all jobs first. NULL is allowed. */
void pool_destroy(heavy_pool *pool);

/* Any thread may call the rest. */
void pool_submit(heavy_pool *pool, heavy_job *job);

/* Returns false if a thread has already taken the job. */
bool pool_withdraw(heavy_pool *pool, heavy_job *job);

/* Whether a job of this size would start at once. */
bool pool_has_free_thread(heavy_pool *pool, bool is_large);

size_t pool_queue_length(heavy_pool *pool, bool is_large);

#endif
