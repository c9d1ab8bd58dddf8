/*
 * An engine's memory budget. Whatever grows with the input (bodies, replies, working memory, maps,
 * worlds) is counted here before it is allocated, so that the engine refuses work before the system
 * kills the process. Any thread may call these functions.
 */
#ifndef ENGINE_BASE_MEMORY_H
#define ENGINE_BASE_MEMORY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include <sightline/context.h>

/* A budget points to itself, so it must not be moved or copied. */
typedef struct memory_budget {
    atomic_size_t limit, in_use;
    atomic_size_t in_contexts; /* the part of `in_use` that contexts hold */
    atomic_size_t reclaimable; /* the part of `in_use` that `reclaim` could free */
    atomic_size_t cached;      /* the part of `in_use` that only saves time, which goes first */

    /*
     * Frees some reclaimable memory without waiting, and returns whether it did. It may be called
     * under any lock. It is NULL unless the budget's owner sets it.
     */
    bool (*reclaim)(void *subject);
    void *reclaim_subject;

    /* The same, for cached memory. */
    bool (*drop_caches)(void *subject);
    void *caches_subject;

    /* The same budget, in the form that the core takes. */
    sl_budget for_contexts, for_worlds, for_caches;

    struct memory_budget *whole; /* holds the counts: this budget, unless it is a part of another */
    size_t kept_free;            /* of the whole's limit, which this part may not use */
} memory_budget;

void memory_init(memory_budget *budget, size_t limit);

/* A part counts against the whole, but refuses what would leave less than `kept_free` there. */
void memory_init_part(memory_budget *part, memory_budget *whole, size_t kept_free);

/* Counts `bytes` if they fit, reclaiming memory if need be; otherwise returns false. */
bool memory_reserve(memory_budget *budget, size_t bytes);

/* Counts `bytes` even past the limit, for memory that is already held and cannot be given up. */
void memory_charge(memory_budget *budget, size_t bytes);

void memory_release(memory_budget *budget, size_t bytes);

/* Reserves and allocates, or returns NULL. The caller both frees and releases the memory. */
void *memory_allocate(memory_budget *budget, size_t bytes);

/* A context that holds at most `limit_bytes` and draws on the budget. NULL when out of memory. */
sl_context *memory_context_create(memory_budget *budget, size_t limit_bytes);

/* The budget of a context that memory_context_create made. */
memory_budget *memory_budget_of(const sl_context *context);

/* Contexts keep memory for their next use. While this is true, idle contexts should free it. */
bool memory_contexts_hold_much(const memory_budget *budget);

#endif
