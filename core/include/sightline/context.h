/*
 * A context holds what one thread needs to run queries: memory, a work budget and the last error.
 * Give each thread its own. Shapes, scenes and result lists made through a context stay valid
 * until it is reset.
 */
#ifndef SIGHTLINE_CONTEXT_H
#define SIGHTLINE_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sl_status {
    SL_OK,
    SL_INVALID,       /* the input breaks a stated rule */
    SL_NOT_FOUND,     /* an id names nothing */
    SL_CONFLICT,      /* the input does not fit a world's present state */
    SL_TOO_EXPENSIVE, /* the context's work or memory limit was reached */
    SL_NO_MEMORY,     /* the system refused an allocation */
} sl_status;

typedef struct sl_error {
    sl_status status;
    const char *list; /* the argument that holds the bad item, such as "walls"; or NULL */
    size_t index;     /* the bad item's place in that list */
    char message[240];
    const char *field; /* the bad item's field that is at fault, such as "shape"; or NULL */
} sl_error;

typedef struct sl_context sl_context;

/* Returns NULL when out of memory. A new context has no limits. */
sl_context *sl_context_create(void);
void sl_context_destroy(sl_context *context);

/* Takes back all memory handed out and clears the error. Limits and work done are kept. */
void sl_context_reset(sl_context *context);

/* Why the last call that failed did so. A failure does not affect later calls. */
const sl_error *sl_context_error(const sl_context *context);

/*
 * Allows `units` more work, after which calls fail with SL_TOO_EXPENSIVE. A unit is about one
 * test of an edge. The count depends only on the input, never on the processor or the clock;
 * but a search for a path takes less once its map is prepared.
 */
void sl_context_set_work(sl_context *context, uint64_t units);
uint64_t sl_context_work_left(const sl_context *context);

/* Caps the memory that the context holds, and separately that of each map built through it. */
void sl_context_set_memory_limit(sl_context *context, size_t bytes);

/*
 * For a budget shared by many contexts; set it on a new one. The meter is asked before the context
 * takes `bytes` more from the system, and false gives SL_NO_MEMORY. It is told of what is given
 * back with a negative count. Maps are not metered: they report their size. A world has its own
 * meter.
 */
void sl_context_set_meter(sl_context *context, bool (*meter)(ptrdiff_t bytes));

/* A meter that is also given its owner, so that a program can keep several separate budgets. */
typedef struct sl_budget {
    bool (*meter)(void *owner, ptrdiff_t bytes);
    void *owner;
} sl_budget;

/*
 * Use this in place of sl_context_set_meter. The budget is borrowed, and must outlive the context.
 * Between calls it may be replaced by one that shares its count.
 */
void sl_context_set_budget(sl_context *context, const sl_budget *budget);

/* The budget that was set, or NULL. */
const sl_budget *sl_context_budget(const sl_context *context);

/* Turns the vector kernels on (the default, where the processor has them) or off. Results are the
 * same bits either way. Returns whether they are now in use. */
bool sl_context_use_simd(sl_context *context, bool enabled);

/* Uninitialised room for `count` items, valid until the next reset. NULL sets the error. */
void *sl_context_allocate(sl_context *context, size_t count, size_t size);

#ifdef __cplusplus
}
#endif

#endif
