/* Shares out the tasks of parallel loops between their callers and the helper threads. */
#include "platform/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "platform/linked_list.h"
#include "platform/thread.h"
#include "platform/yield_timer.h"

typedef struct job {
    parallel_task *task;
    void *subject;
    size_t count;
    atomic_size_t next;
    size_t helpers_at_work; /* guarded by the pool's lock, as is the link */
    list_link link;
} job;

typedef struct helper {
    parallel_pool *pool;
    pthread_t thread;
} helper;

struct parallel_pool {
    pthread_mutex_t lock;
    pthread_cond_t job_posted, helper_left;
    linked_list jobs; /* oldest first */
    int niceness;
    bool stopping;
    size_t helper_count;
    helper helpers[];
};

/* Returns false if every task has been taken. */
static bool run_next_task(job *shared, size_t thread)
{
    size_t index = atomic_fetch_add(&shared->next, 1);
    if (index >= shared->count) {
        return false;
    }
    shared->task(shared->subject, index, thread);
    return true;
}

/* Helpers choose again after each task, so a long job cannot keep them from a short one. */
static job *newest_job_with_tasks(parallel_pool *pool)
{
    for (const list_link *link = pool->jobs.last; link; link = link->previous) {
        job *shared = link->item;
        if (atomic_load(&shared->next) < shared->count) {
            return shared;
        }
    }
    return NULL;
}

static void *help(void *argument)
{
    helper *self = argument;
    parallel_pool *pool = self->pool;
    thread_lower_priority(pool->niceness);
    yield_timer timer = yield_timer_create(pool->niceness);
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        job *shared = newest_job_with_tasks(pool);
        if (!shared) {
            yield_timer_stop(&timer);
            pthread_cond_wait(&pool->job_posted, &pool->lock);
            yield_timer_start(&timer);
            continue;
        }
        shared->helpers_at_work++;
        pthread_mutex_unlock(&pool->lock);
        run_next_task(shared, (size_t)(self - pool->helpers) + 1);
        pthread_mutex_lock(&pool->lock);
        shared->helpers_at_work--;
        pthread_cond_broadcast(&pool->helper_left);
    }
    pthread_mutex_unlock(&pool->lock);
    yield_timer_destroy(&timer);
    return NULL;
}

parallel_pool *parallel_create(size_t helper_count, int niceness)
{
    parallel_pool *pool = malloc(sizeof *pool + helper_count * sizeof(helper));
    if (!pool) {
        return NULL;
    }
    *pool = (parallel_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                            .job_posted = PTHREAD_COND_INITIALIZER,
                            .helper_left = PTHREAD_COND_INITIALIZER,
                            .niceness = niceness};
    for (; pool->helper_count < helper_count; pool->helper_count++) {
        helper *added = &pool->helpers[pool->helper_count];
        added->pool = pool;
        if (!thread_start(&added->thread, "helper", help, added)) {
            parallel_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void parallel_destroy(parallel_pool *pool)
{
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->job_posted);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->helper_count; i++) {
        pthread_join(pool->helpers[i].thread, NULL);
    }
    free(pool);
}

static void post(parallel_pool *pool, job *shared)
{
    pthread_mutex_lock(&pool->lock);
    linked_list_append(&pool->jobs, &shared->link, shared);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->job_posted);
}

static void withdraw(parallel_pool *pool, job *shared)
{
    pthread_mutex_lock(&pool->lock);
    linked_list_remove(&pool->jobs, &shared->link);
    while (shared->helpers_at_work > 0) {
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}

void parallel_for(parallel_pool *pool, size_t count, parallel_task *task, void *subject)
{
    job shared = {.task = task, .subject = subject, .count = count};
    bool is_shared = count > 1;
    if (is_shared) {
        post(pool, &shared);
    }
    while (run_next_task(&shared, 0)) {
    }
    if (is_shared) {
        withdraw(pool, &shared);
    }
}
