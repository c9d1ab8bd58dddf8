/* A parallel loop: a few helper threads join in when another thread has many tasks to do. */
#ifndef DAEMON_PLATFORM_PARALLEL_H
#define DAEMON_PLATFORM_PARALLEL_H

#include "base/host.h"

typedef struct parallel_pool parallel_pool;

/* `niceness` is as in thread_lower_priority. Returns NULL if the threads cannot be started. */
parallel_pool *parallel_create(size_t helper_count, int niceness);
void parallel_destroy(parallel_pool *pool);

/*
 * Runs the task once for each index below `count`, in any order, and returns when all are done. Any
 * thread may call it, a task included.
 */
void parallel_for(parallel_pool *pool, size_t count, parallel_task *task, void *subject);

#endif
