/* Runs a task at intervals on a thread of its own, until it is told to stop. */
#include "platform/periodic.h"

#include <math.h>

#include "platform/clock.h"
#include "platform/thread.h"

enum { CHORE_NICENESS = 5 };

/* Returns whether to go on. */
static bool rest(periodic *self)
{
    double end = clock_now() + self->rest_seconds;
    struct timespec until = {(time_t)end, (long)(1e9 * (end - floor(end)))};
    pthread_mutex_lock(&self->lock);
    for (int status = 0; status == 0 && !self->must_stop;) {
        status = pthread_cond_timedwait(&self->stop_asked, &self->lock, &until);
    }
    bool goes_on = !self->must_stop;
    pthread_mutex_unlock(&self->lock);
    return goes_on;
}

static void *run(void *argument)
{
    periodic *self = argument;
    thread_lower_priority(CHORE_NICENESS);
    while (rest(self)) {
        self->chore(self->subject);
    }
    return NULL;
}

void periodic_init(periodic *self, const char *name, double rest_seconds,
                   void (*chore)(void *subject), void *subject)
{
    *self = (periodic){.name = name,
                       .rest_seconds = rest_seconds,
                       .chore = chore,
                       .subject = subject,
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&self->stop_asked, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool periodic_start(periodic *self)
{
    pthread_mutex_lock(&self->lock);
    self->is_running = self->is_running || thread_start(&self->thread, self->name, run, self);
    bool is_running = self->is_running;
    pthread_mutex_unlock(&self->lock);
    return is_running;
}

void periodic_stop(periodic *self)
{
    pthread_mutex_lock(&self->lock);
    bool was_running = self->is_running;
    self->is_running = false;
    self->must_stop = true;
    pthread_cond_signal(&self->stop_asked);
    pthread_mutex_unlock(&self->lock);
    if (was_running) {
        pthread_join(self->thread, NULL);
    }
}
