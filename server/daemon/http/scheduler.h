/*
 * Decides where and when a heavy request runs, so that cheap requests never wait for costly ones. A
 * running request cannot be paused, so there are three lanes, each with threads of its own:
 *
 * - The tick lane takes a tick whose cost is known from its world's last, and allows it twice that.
 * - The long lane takes anything, with no allowance, at the lowest priority.
 * - The trial lane is for when the long lane is full. It tries a request with a small allowance and
 *   then a larger one, so only what is truly long has to queue for the long lane.
 *
 * A request that passes its allowance has changed nothing, and starts again in another lane. Ticks
 * of one world enter the lanes one at a time, so they hold no thread while they wait their turn.
 */
#ifndef DAEMON_HTTP_SCHEDULER_H
#define DAEMON_HTTP_SCHEDULER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "engine.h"
#include "http/pool.h"
#include "http/settings.h"
#include "platform/linked_list.h"

typedef struct request_scheduler request_scheduler;

/* The submitter sets the first group and zeroes the rest. It keeps the request alive until `finish`
 * is called or the request is withdrawn. Both callbacks run on a thread of a lane. */
typedef struct heavy_request {
    /* An allowance of 0 is the whole limit. Returns false if the request needs more. */
    bool (*attempt)(void *subject, engine_workspace *workspace, uint64_t work_allowance);
    /* `is_answered` is false if the request needed a place in a queue that was full. */
    void (*finish)(void *subject, bool is_answered);
    void *subject;
    tick_forecast forecast;
    size_t body_length;

    request_scheduler *scheduler;
    heavy_pool *lane; /* NULL while it waits for its world's turn, and once it has ended */
    heavy_job job;
    uint64_t work_allowance; /* of its latest attempt */
    bool is_waiting_for_turn;
    list_link link; /* among the ticks */
} heavy_request;

/* Returns NULL when out of memory or threads. */
request_scheduler *scheduler_create(engine_instance *engine, const http_settings *settings);

/* Every request must have finished. NULL is allowed. */
void scheduler_destroy(request_scheduler *scheduler);

/* Returns false if the request must wait and its queue is full. Any thread may call these. */
bool scheduler_submit(request_scheduler *scheduler, heavy_request *request);

/* Takes back a request that is waiting. Returns false if it is running or has finished. */
bool scheduler_withdraw(request_scheduler *scheduler, heavy_request *request);

size_t scheduler_waiting_count(request_scheduler *scheduler);

#endif
