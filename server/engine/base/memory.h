/*
 * The daemon's one memory budget. Whatever grows with the input (bodies, replies, working memory,
 * maps, worlds) is counted here before it is allocated, so that the daemon refuses work before the
 * system kills it. Any thread may call these.
 */
#ifndef ENGINE_BASE_MEMORY_H
#define ENGINE_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#include <sightline/context.h>

/* Until this is called there is no limit. */
void memory_set_limit(size_t bytes);
size_t memory_limit(void);

/*
 * Some memory can be given up on demand. `reclaim` frees some of that without waiting, and returns
 * whether it did. It may be called under any lock. Set it before other threads start.
 */
void memory_set_reclaimer(bool (*reclaim)(void *subject), void *subject);
void memory_count_reclaimable(ptrdiff_t bytes);
size_t memory_reclaimable(void);

/* Counts `bytes` if they fit, reclaiming memory if need be; otherwise returns false. */
bool memory_reserve(size_t bytes);

/* Counts `bytes` even past the limit: for memory that is already held and cannot be given up. */
void memory_charge(size_t bytes);

void memory_release(size_t bytes);
size_t memory_in_use(void);

/* Reserves and allocates. The caller frees and releases. NULL when out of memory. */
void *memory_allocate(size_t bytes);

/* For the core: reserves a positive count of bytes, and releases a negative one. */
bool memory_meter(ptrdiff_t bytes);

/* A context that holds at most `limit_bytes` and draws on the budget. NULL when out of memory. */
sl_context *memory_context_create(size_t limit_bytes);

/* Contexts keep memory for their next use. While this is true, idle ones should give it up. */
bool memory_contexts_hold_much(void);

#endif
