#include "base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/thread.h"

typedef struct job {
    parallel_task *task;
    void *subject;
    size_t count;
    atomic_size_t next;
    size_t helpers_at_work; /* guarded by the pool's lock */
} job;

typedef struct helper {
    parallel_pool *pool;
    pthread_t thread;
} helper;

struct parallel_pool {
    pthread_mutex_t lock;
    pthread_cond_t job_posted, helper_left;
    job *job; /* or NULL */
    bool stopping;
    size_t helper_count;
    helper helpers[];
};

static void work_on(job *shared, size_t thread)
{
    for (size_t index; (index = atomic_fetch_add(&shared->next, 1)) < shared->count;) {
        shared->task(shared->subject, index, thread);
    }
}

static void *help(void *argument)
{
    helper *self = argument;
    parallel_pool *pool = self->pool;
    thread_step_back();
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        job *shared = pool->job;
        if (!shared || atomic_load(&shared->next) >= shared->count) {
            pthread_cond_wait(&pool->job_posted, &pool->lock);
            continue;
        }
        shared->helpers_at_work++;
        pthread_mutex_unlock(&pool->lock);
        work_on(shared, (size_t)(self - pool->helpers) + 1);
        pthread_mutex_lock(&pool->lock);
        shared->helpers_at_work--;
        pthread_cond_signal(&pool->helper_left);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

parallel_pool *parallel_create(size_t helper_count)
{
    parallel_pool *pool = malloc(sizeof *pool + helper_count * sizeof(helper));
    if (!pool) {
        return NULL;
    }
    *pool = (parallel_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                            .job_posted = PTHREAD_COND_INITIALIZER,
                            .helper_left = PTHREAD_COND_INITIALIZER};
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

static bool post(parallel_pool *pool, job *shared)
{
    pthread_mutex_lock(&pool->lock);
    bool idle = !pool->job;
    if (idle) {
        pool->job = shared;
    }
    pthread_mutex_unlock(&pool->lock);
    if (idle) {
        pthread_cond_broadcast(&pool->job_posted);
    }
    return idle;
}

static void withdraw(parallel_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->job->helpers_at_work > 0) {
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    }
    pool->job = NULL;
    pthread_mutex_unlock(&pool->lock);
}

void parallel_for(parallel_pool *pool, size_t count, parallel_task *task, void *subject)
{
    job shared = {.task = task, .subject = subject, .count = count};
    bool posted = pool && count > 1 && post(pool, &shared);
    work_on(&shared, 0);
    if (posted) {
        withdraw(pool);
    }
}
