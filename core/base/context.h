/*
 * The inside of a context: its arenas, its work budget and its error.
 *
 * Failure is sticky within one public call. The first cause is recorded, loops stop because
 * sl_spend returns false, and sl_end reports the cause. So inner functions return answers and no
 * status; an answer is meaningless once the call has failed.
 */
#ifndef SL_BASE_CONTEXT_H
#define SL_BASE_CONTEXT_H

#include <sightline/context.h>

#include <assert.h>

#include "base/arena.h"

struct sl_context {
    sl_arena results; /* lives until the reset */
    sl_arena scratch; /* lives until the public call ends, or is rewound sooner */
    sl_arena visits;  /* holds only the stamps, which a reset usually keeps */
    size_t memory_limit;
    const sl_budget *cache_budget; /* for what it leaves in caches; or NULL */
    uint64_t work_left;
    sl_status status; /* of the call in progress */
    bool simd;
    uint32_t *stamps; /* see sl_begin_visit */
    size_t stamp_count;
    uint32_t stamp;
    struct {
        double degrees, x, y;
    } last_cone; /* caches the direction of an observer's half fov */
    sl_error error;
};

/* Every public call that takes a context runs between these two. They may nest. */
static inline sl_arena_mark sl_begin(sl_context *context)
{
    return sl_arena_save(&context->scratch);
}

static inline sl_status sl_end(sl_context *context, sl_arena_mark mark)
{
    sl_status status = context->status;
    context->status = SL_OK;
    sl_arena_rewind(&context->scratch, mark);
    return status;
}

static inline bool sl_failed(const sl_context *context)
{
    return context->status != SL_OK;
}

/* Records a failure, unless there is one already. Returns false, for `return sl_fail(...)`. */
bool sl_fail(sl_context *context, sl_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/* Says which item of which argument the failure just recorded is about. Returns false. */
bool sl_blame(sl_context *context, const char *list, size_t index);

/* Says which field of that item is at fault. Returns false. */
bool sl_blame_field(sl_context *context, const char *field);

/* Carries the status of a nested public call on to the outer one. Returns whether it succeeded. */
static inline bool sl_nested(sl_context *context, sl_status status)
{
    context->status = status;
    return status == SL_OK;
}

bool sl_run_out_of_work(sl_context *context) __attribute__((cold));

/* Counts work. Returns false when the call has failed, for this reason or any other. */
static inline bool sl_spend(sl_context *context, uint64_t units)
{
    if (units > context->work_left) {
        return sl_run_out_of_work(context);
    }
    context->work_left -= units;
    return !sl_failed(context);
}

/* Fails the call for passing the context's limit on memory. Returns false. */
bool sl_exceed_memory(sl_context *context);

void *sl_allocate_slowly(sl_context *context, sl_arena *arena, size_t count, size_t size);

/* Uninitialised room for `count` items in any arena. NULL fails the call. */
static inline void *sl_allocate(sl_context *context, sl_arena *arena, size_t count, size_t size)
{
    void *memory = (count | size) <= UINT16_MAX ? sl_arena_take(arena, count * size) : NULL;
    return memory ? memory : sl_allocate_slowly(context, arena, count, size);
}

void *sl_allocate_zeroed(sl_context *context, sl_arena *arena, size_t count, size_t size);
void *sl_duplicate(sl_context *context, sl_arena *arena, const void *items, size_t count,
                   size_t size);

#define SL_SCRATCH(context, type, count)                                                           \
    ((type *)sl_allocate((context), &(context)->scratch, (count), sizeof(type)))
#define SL_RESULT(context, type, count)                                                            \
    ((type *)sl_allocate((context), &(context)->results, (count), sizeof(type)))

/*
 * Starts a pass that must visit each of `count` numbered items once. The visit stamps belong to the
 * context, so shared indexes stay read-only. Passes do not nest.
 */
bool sl_begin_visit(sl_context *context, size_t count);

static inline bool sl_first_visit(sl_context *context, uint32_t index)
{
    assert(index < context->stamp_count);
    bool first = context->stamps[index] != context->stamp;
    context->stamps[index] = context->stamp;
    return first;
}

#endif
