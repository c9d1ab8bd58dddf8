/* Removes the worlds that have been idle for longer than their ttl. */
#ifndef SERVER_STORE_REAPER_H
#define SERVER_STORE_REAPER_H

#include "store/registry.h"

typedef struct reaper {
    registry *worlds;
    pthread_mutex_t lock;
    pthread_cond_t stop_asked;
    pthread_t thread;
    bool is_running, must_stop;
} reaper;

void reaper_init(reaper *self, registry *worlds);

/* Starts its thread, unless that is running. Any thread may call it. */
bool reaper_start(reaper *self, problem *failure);

void reaper_stop(reaper *self);

/* Removes this one now if it has expired, so that its name is free. It may wait for the disk. */
void reap_named(registry *worlds, const char *name);

#endif
