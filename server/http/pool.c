#include "http/pool.h"

#include <stdlib.h>

#include "base/thread.h"

enum { THREADS_KEPT_FROM_BULK = 2 };

typedef struct job_queue {
    heavy_job *first, *last;
    size_t length;
} job_queue;

typedef struct pool_thread {
    heavy_pool *pool;
    pthread_t thread;
    api_worker *worker;
    pthread_cond_t wake;
    heavy_job *job; /* handed to it while it was idle */
    bool had_bulk;
    struct pool_thread *next_idle;
} pool_thread;

struct heavy_pool {
    pthread_mutex_t lock;
    pool_thread *idle; /* a stack, since the thread that worked last has the warmest memory */
    job_queue bulk, others;
    size_t most_queued; /* in each */
    size_t bulk_running, most_bulk_running;
    bool closing;
    size_t thread_count;
    pool_thread threads[];
};

static void enqueue(job_queue *queue, heavy_job *job)
{
    job->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = job;
    queue->last = job;
    queue->length++;
}

static heavy_job *dequeue(job_queue *queue)
{
    heavy_job *job = queue->first;
    if (job) {
        queue->first = job->next;
        queue->length--;
    }
    return job;
}

/* The others go first, unless that would leave bulk jobs with no thread at all. */
static heavy_job *next_job(heavy_pool *pool)
{
    size_t bulk_allowed = pool->others.first ? 1 : pool->most_bulk_running;
    if (pool->bulk.first && pool->bulk_running < bulk_allowed) {
        pool->bulk_running++;
        return dequeue(&pool->bulk);
    }
    return dequeue(&pool->others);
}

/* Returns NULL when the pool closes. */
static heavy_job *wait_for_job(pool_thread *self)
{
    heavy_pool *pool = self->pool;
    pthread_mutex_lock(&pool->lock);
    pool->bulk_running -= self->had_bulk;
    self->job = next_job(pool);
    if (!self->job) {
        self->next_idle = pool->idle;
        pool->idle = self;
    }
    while (!self->job && !pool->closing) {
        pthread_cond_wait(&self->wake, &pool->lock);
    }
    heavy_job *job = self->job;
    self->had_bulk = job && job->is_bulk;
    pthread_mutex_unlock(&pool->lock);
    return job;
}

static void *work(void *argument)
{
    pool_thread *self = argument;
    thread_step_back();
    for (heavy_job *job = wait_for_job(self); job; job = wait_for_job(self)) {
        job->run(job->subject, self->worker);
    }
    return NULL;
}

static bool add_thread(heavy_pool *pool, api_service *service)
{
    pool_thread *self = &pool->threads[pool->thread_count];
    *self = (pool_thread){
        .pool = pool, .worker = api_worker_create(service), .wake = PTHREAD_COND_INITIALIZER};
    if (!self->worker) {
        return false;
    }
    if (!thread_start(&self->thread, "heavy", work, self)) {
        api_worker_destroy(self->worker);
        return false;
    }
    pool->thread_count++;
    return true;
}

heavy_pool *pool_create(api_service *service, size_t threads, size_t queue_length)
{
    heavy_pool *pool = calloc(1, sizeof *pool + threads * sizeof *pool->threads);
    if (!pool) {
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pool->most_bulk_running =
        threads > THREADS_KEPT_FROM_BULK ? threads - THREADS_KEPT_FROM_BULK : 1;
    pool->most_queued = queue_length;
    while (pool->thread_count < threads) {
        if (!add_thread(pool, service)) {
            pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void pool_destroy(heavy_pool *pool)
{
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->thread_count; i++) {
        pool_thread *member = &pool->threads[i];
        pthread_cond_signal(&member->wake);
        pthread_join(member->thread, NULL);
        pthread_cond_destroy(&member->wake);
        api_worker_destroy(member->worker);
    }
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

bool pool_submit(heavy_pool *pool, heavy_job *job)
{
    pthread_mutex_lock(&pool->lock);
    job_queue *queue = job->is_bulk ? &pool->bulk : &pool->others;
    bool may_run = !job->is_bulk || pool->bulk_running < pool->most_bulk_running;
    pool_thread *idle = may_run ? pool->idle : NULL;
    bool accepted = idle || queue->length < pool->most_queued;
    if (idle) {
        pool->idle = idle->next_idle;
        pool->bulk_running += job->is_bulk;
        idle->job = job;
    } else if (accepted) {
        enqueue(queue, job);
    }
    pthread_mutex_unlock(&pool->lock);
    if (idle) {
        pthread_cond_signal(&idle->wake);
    }
    return accepted;
}

size_t pool_queue_length(heavy_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    size_t length = pool->bulk.length + pool->others.length;
    pthread_mutex_unlock(&pool->lock);
    return length;
}
