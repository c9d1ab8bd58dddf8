/* A pool's job queues and worker threads. */
#include "http/pool.h"

#include <stdlib.h>

#include "platform/parallel.h"
#include "platform/thread.h"
#include "platform/yield_timer.h"

typedef struct pool_thread {
    heavy_pool *pool;
    pthread_t thread;
    engine_workspace *workspace;
    pthread_cond_t wake;
    heavy_job *job; /* assigned while the thread was idle */
    bool had_large_job;
    struct pool_thread *next_idle;
} pool_thread;

struct heavy_pool {
    pool_settings settings;
    parallel_pool *helper_threads;
    engine_helpers *helpers;

    pthread_mutex_t lock;
    pool_thread *idle; /* a stack, since the thread that worked last has the warmest memory */
    linked_list large, small;
    size_t large_running, max_large_running;
    bool closing;
    size_t thread_count;
    pool_thread threads[];
};

static linked_list *queue_for(heavy_pool *pool, bool is_large)
{
    return is_large ? &pool->large : &pool->small;
}

static void enqueue(heavy_pool *pool, heavy_job *job)
{
    linked_list_append(queue_for(pool, job->is_large), &job->link, job);
    job->is_queued = true;
}

static void dequeue(heavy_pool *pool, heavy_job *job)
{
    linked_list_remove(queue_for(pool, job->is_large), &job->link);
    job->is_queued = false;
}

/* Small jobs go first, unless that would leave the large ones with no thread at all. */
static heavy_job *next_job(heavy_pool *pool)
{
    size_t large_allowed = pool->small.length > 0 ? 1 : pool->max_large_running;
    bool is_large = pool->large.length > 0 && pool->large_running < large_allowed;
    heavy_job *job = linked_list_first(queue_for(pool, is_large));
    if (job) {
        dequeue(pool, job);
        pool->large_running += is_large;
    }
    return job;
}

/* Returns NULL when the pool closes. */
static heavy_job *wait_for_job(pool_thread *self)
{
    heavy_pool *pool = self->pool;
    pthread_mutex_lock(&pool->lock);
    pool->large_running -= self->had_large_job;
    self->job = next_job(pool);
    if (!self->job) {
        self->next_idle = pool->idle;
        pool->idle = self;
    }
    while (!self->job && !pool->closing) {
        pthread_cond_wait(&self->wake, &pool->lock);
    }
    heavy_job *job = self->job;
    self->had_large_job = job && job->is_large;
    pthread_mutex_unlock(&pool->lock);
    return job;
}

static void *work(void *argument)
{
    pool_thread *self = argument;
    thread_lower_priority(self->pool->settings.niceness);
    yield_timer timer = yield_timer_create(self->pool->settings.niceness);
    for (heavy_job *job = wait_for_job(self); job; job = wait_for_job(self)) {
        yield_timer_start(&timer);
        job->run(job->subject, self->workspace);
        yield_timer_stop(&timer);
    }
    yield_timer_destroy(&timer);
    return NULL;
}

static bool add_helpers(heavy_pool *pool, engine_instance *engine)
{
    const pool_settings *settings = &pool->settings;
    if (settings->helpers == 0) {
        return true;
    }
    pool->helper_threads = parallel_create(settings->helpers, settings->niceness);
    pool->helpers = engine_helpers_create(engine, pool->helper_threads, settings->helpers);
    return pool->helper_threads && pool->helpers;
}

static bool add_thread(heavy_pool *pool, engine_instance *engine)
{
    pool_thread *self = &pool->threads[pool->thread_count];
    *self = (pool_thread){
        .pool = pool, .workspace = workspace_create(engine), .wake = PTHREAD_COND_INITIALIZER};
    if (!self->workspace) {
        return false;
    }
    workspace_use_helpers(self->workspace, pool->helpers);
    if (!thread_start(&self->thread, pool->settings.name, work, self)) {
        workspace_destroy(self->workspace);
        return false;
    }
    pool->thread_count++;
    return true;
}

heavy_pool *pool_create(engine_instance *engine, const pool_settings *settings)
{
    heavy_pool *pool = calloc(1, sizeof *pool + settings->threads * sizeof *pool->threads);
    if (!pool) {
        return NULL;
    }
    pool->settings = *settings;
    pthread_mutex_init(&pool->lock, NULL);
    pool->max_large_running = settings->threads > 1 ? settings->threads - 1 : 1;
    bool started = add_helpers(pool, engine);
    while (started && pool->thread_count < settings->threads) {
        started = add_thread(pool, engine);
    }
    if (!started) {
        pool_destroy(pool);
        return NULL;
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
        workspace_destroy(member->workspace);
    }
    parallel_destroy(pool->helper_threads);
    engine_helpers_destroy(pool->helpers);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static pool_thread *free_thread(const heavy_pool *pool, bool is_large)
{
    return !is_large || pool->large_running < pool->max_large_running ? pool->idle : NULL;
}

void pool_submit(heavy_pool *pool, heavy_job *job)
{
    pthread_mutex_lock(&pool->lock);
    pool_thread *idle = free_thread(pool, job->is_large);
    if (idle) {
        pool->idle = idle->next_idle;
        pool->large_running += job->is_large;
        idle->job = job;
    } else {
        enqueue(pool, job);
    }
    pthread_mutex_unlock(&pool->lock);
    if (idle) {
        pthread_cond_signal(&idle->wake);
    }
}

bool pool_withdraw(heavy_pool *pool, heavy_job *job)
{
    pthread_mutex_lock(&pool->lock);
    bool was_queued = job->is_queued;
    if (was_queued) {
        dequeue(pool, job);
    }
    pthread_mutex_unlock(&pool->lock);
    return was_queued;
}

bool pool_has_free_thread(heavy_pool *pool, bool is_large)
{
    pthread_mutex_lock(&pool->lock);
    bool has_one = free_thread(pool, is_large) != NULL;
    pthread_mutex_unlock(&pool->lock);
    return has_one;
}

size_t pool_queue_length(heavy_pool *pool, bool is_large)
{
    pthread_mutex_lock(&pool->lock);
    size_t length = queue_for(pool, is_large)->length;
    pthread_mutex_unlock(&pool->lock);
    return length;
}
