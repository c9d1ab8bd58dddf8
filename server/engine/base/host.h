/*
 * All that the engine needs from the program around it. The engine itself reads no clock, starts no
 * thread and opens no file. (Level files that refer to others bring a loader: see levels/input.h.)
 */
#ifndef ENGINE_BASE_HOST_H
#define ENGINE_BASE_HOST_H

#include <stddef.h>

#include "base/error.h"

/* One step of a parallel loop. `thread` is 0 on the loop's caller, and from 1 up on its helpers. */
typedef void parallel_task(void *subject, size_t index, size_t thread);

/* A map or a world that is about to be added, replaced or removed. See registry/registry.h. */
typedef struct registry_change registry_change;

typedef enum change_outcome {
    CHANGE_REFUSED,  /* the old version stands, and the error is set */
    CHANGE_STORED,   /* the new version stands, and the disk has confirmed it */
    CHANGE_UNSTORED, /* the new version stands, but no disk has confirmed it */
} change_outcome;

/* A file for a browser. */
typedef struct web_page {
    const char *path; /* without a leading slash */
    const char *content_type;
    const unsigned char *bytes;
    size_t length;
} web_page;

/* Any thread may call these. All but `now` may be NULL. */
typedef struct engine_host {
    /* Seconds on a clock that never steps back. It is used only to expire idle worlds. */
    double (*now)(void);

    /* Runs the task for each index below `count`, on the threads given to engine_helpers_create. */
    void (*parallel_for)(void *threads, size_t count, parallel_task *task, void *subject);

    /* Returns NULL if there is no such page. */
    const web_page *(*find_page)(const char *path);

    /* Makes a change durable before any request can see it. `storage` is the first argument. */
    change_outcome (*store)(void *storage, const registry_change *change, error_info *failure);
    void *storage;
} engine_host;

#endif
