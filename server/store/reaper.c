#include "store/reaper.h"

#include <time.h>

#include "base/thread.h"
#include "store/stored_world.h"

enum { SECONDS_BETWEEN_ROUNDS = 1, MOST_AT_ONCE = 256 };

typedef struct harvest {
    registry_entry *expired[MOST_AT_ONCE];
    size_t count;
} harvest;

static void note_if_expired(registry_entry *entry, void *subject)
{
    harvest *found = subject;
    if (found->count < MOST_AT_ONCE && stored_world_has_expired((stored_world *)entry)) {
        entry_retain(entry);
        found->expired[found->count++] = entry;
    }
}

/* One that cannot be removed now, for a fault of the disk, is tried again in the next round. */
static size_t remove_all(registry *worlds, const harvest *found)
{
    size_t removed = 0;
    for (size_t i = 0; i < found->count; i++) {
        problem ignored;
        removed += registry_remove_entry(worlds, found->expired[i], &ignored);
        entry_release(found->expired[i]);
    }
    return removed;
}

static void reap(registry *worlds)
{
    for (size_t removed = MOST_AT_ONCE; removed == MOST_AT_ONCE;) {
        harvest found = {0};
        registry_visit(worlds, note_if_expired, &found);
        removed = remove_all(worlds, &found);
    }
}

void reap_named(registry *worlds, const char *name)
{
    problem ignored;
    registry_entry *entry = registry_find(worlds, name, &ignored);
    if (entry && stored_world_has_expired((stored_world *)entry)) {
        registry_remove_entry(worlds, entry, &ignored);
    }
    entry_release(entry);
}

/* Returns whether to go on. */
static bool rest(reaper *self)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += SECONDS_BETWEEN_ROUNDS;
    pthread_mutex_lock(&self->lock);
    for (int status = 0; status == 0 && !self->must_stop;) {
        status = pthread_cond_timedwait(&self->stop_asked, &self->lock, &until);
    }
    bool goes_on = !self->must_stop;
    pthread_mutex_unlock(&self->lock);
    return goes_on;
}

static void *run(void *subject)
{
    reaper *self = subject;
    while (rest(self)) {
        reap(self->worlds);
    }
    return NULL;
}

void reaper_init(reaper *self, registry *worlds)
{
    *self = (reaper){.worlds = worlds, .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&self->stop_asked, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool reaper_start(reaper *self, problem *failure)
{
    pthread_mutex_lock(&self->lock);
    self->is_running = self->is_running || thread_start(&self->thread, "reaper", run, self);
    bool is_running = self->is_running;
    pthread_mutex_unlock(&self->lock);
    return is_running || problem_out_of_memory(failure);
}

void reaper_stop(reaper *self)
{
    pthread_mutex_lock(&self->lock);
    self->must_stop = true;
    pthread_cond_signal(&self->stop_asked);
    pthread_mutex_unlock(&self->lock);
    if (self->is_running) {
        pthread_join(self->thread, NULL);
    }
}
