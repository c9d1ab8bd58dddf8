/* A background thread that repeats one task, and waits for an interval before each run. */
#ifndef DAEMON_PLATFORM_PERIODIC_H
#define DAEMON_PLATFORM_PERIODIC_H

#include <pthread.h>
#include <stdbool.h>

typedef struct periodic {
    const char *name;
    double rest_seconds;
    void (*chore)(void *subject);
    void *subject;

    pthread_mutex_t lock;
    pthread_cond_t stop_asked;
    pthread_t thread;
    bool is_running, must_stop;
} periodic;

void periodic_init(periodic *self, const char *name, double rest_seconds,
                   void (*chore)(void *subject), void *subject);

/* Starts the thread, unless it is running. Any thread may call it. */
bool periodic_start(periodic *self);

/* Stops the thread, after any run that is under way. Does nothing if the thread is not running. */
void periodic_stop(periodic *self);

#endif
