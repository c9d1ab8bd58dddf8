/* A context's lifetime, limits and errors, and the slow paths of its allocator. */
#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What each arena keeps over a reset, so that a steady load never calls malloc. */
enum { BYTES_KEPT = 16 * 1024 * 1024 };

static bool processor_has_avx2(void)
{
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

sl_context *sl_context_create(void)
{
    sl_context *context = calloc(1, sizeof *context);
    if (context) {
        context->memory_limit = SIZE_MAX;
        context->work_left = UINT64_MAX;
        context->simd = processor_has_avx2();
    }
    return context;
}

void sl_context_destroy(sl_context *context)
{
    if (context) {
        sl_arena_clear(&context->results, 0);
        sl_arena_clear(&context->scratch, 0);
        sl_arena_clear(&context->visits, 0);
        free(context);
    }
}

static void free_stamps(sl_context *context)
{
    sl_arena_clear(&context->visits, 0);
    context->stamps = NULL;
    context->stamp_count = 0;
}

void sl_context_reset(sl_context *context)
{
    /* Clearing new stamps takes time in proportion to the map, so the old ones are kept unless they
     * take much of the memory limit. */
    if (context->visits.bytes > context->memory_limit / 4) {
        free_stamps(context);
    }
    sl_arena_clear(&context->results, BYTES_KEPT);
    sl_arena_clear(&context->scratch, BYTES_KEPT);
    context->status = SL_OK;
    context->error.status = SL_OK;
    context->error.list = NULL;
    context->error.field = NULL;
    context->error.message[0] = '\0';
}

const sl_error *sl_context_error(const sl_context *context)
{
    return &context->error;
}

void sl_context_set_work(sl_context *context, uint64_t units)
{
    context->work_left = units;
}

uint64_t sl_context_work_left(const sl_context *context)
{
    return context->work_left;
}

void sl_context_set_memory_limit(sl_context *context, size_t bytes)
{
    context->memory_limit = bytes;
}

static void set_meter(sl_context *context, sl_meter meter)
{
    context->results.meter = meter;
    context->scratch.meter = meter;
    context->visits.meter = meter;
}

void sl_context_set_meter(sl_context *context, bool (*meter)(ptrdiff_t bytes))
{
    set_meter(context, (sl_meter){.function = meter});
}

void sl_context_set_budget(sl_context *context, const sl_budget *budget)
{
    set_meter(context, (sl_meter){.budget = budget});
}

const sl_budget *sl_context_budget(const sl_context *context)
{
    return context->results.meter.budget;
}

bool sl_context_use_simd(sl_context *context, bool enabled)
{
    context->simd = enabled && processor_has_avx2();
    return context->simd;
}

void *sl_context_allocate(sl_context *context, size_t count, size_t size)
{
    sl_arena_mark mark = sl_begin(context);
    void *memory = sl_allocate(context, &context->results, count, size);
    return sl_end(context, mark) == SL_OK ? memory : NULL;
}

bool sl_fail(sl_context *context, sl_status status, const char *format, ...)
{
    if (!sl_failed(context)) {
        context->status = status;
        context->error = (sl_error){.status = status};
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(context->error.message, sizeof context->error.message, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool sl_blame(sl_context *context, const char *list, size_t index)
{
    context->error.list = list;
    context->error.index = index;
    return false;
}

bool sl_blame_field(sl_context *context, const char *field)
{
    context->error.field = field;
    return false;
}

bool sl_run_out_of_work(sl_context *context)
{
    context->work_left = 0;
    return sl_fail(context, SL_TOO_EXPENSIVE,
                   "this needs more work than the limit allows; ask for less at once");
}

bool sl_exceed_memory(sl_context *context)
{
    return sl_fail(context, SL_TOO_EXPENSIVE,
                   "this needs more memory than the limit allows; ask for less at once");
}

static size_t allowance(const sl_context *context, const sl_arena *arena)
{
    bool own =
        arena == &context->results || arena == &context->scratch || arena == &context->visits;
    size_t held = own ? context->results.bytes + context->scratch.bytes + context->visits.bytes
                      : arena->bytes;
    return held < context->memory_limit ? context->memory_limit - held : 0;
}

void *sl_allocate_slowly(sl_context *context, sl_arena *arena, size_t count, size_t size)
{
    sl_growth growth = SL_OVER_ALLOWANCE;
    if (size == 0 || count <= PTRDIFF_MAX / 2 / size) {
        void *memory = sl_arena_take(arena, count * size);
        if (memory) {
            return memory;
        }
        growth = sl_arena_grow(arena, count * size, allowance(context, arena));
    }
    if (growth == SL_GROWN) {
        return sl_arena_take(arena, count * size);
    }
    if (growth == SL_REFUSED) {
        sl_fail(context, SL_NO_MEMORY, "out of memory");
    } else {
        sl_exceed_memory(context);
    }
    return NULL;
}

void *sl_allocate_zeroed(sl_context *context, sl_arena *arena, size_t count, size_t size)
{
    void *memory = sl_allocate(context, arena, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *sl_duplicate(sl_context *context, sl_arena *arena, const void *items, size_t count,
                   size_t size)
{
    void *copy = sl_allocate(context, arena, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

bool sl_begin_visit(sl_context *context, size_t count)
{
    context->stamp++;
    if (!context->stamps || count > context->stamp_count || context->stamp == 0) {
        free_stamps(context);
        context->stamps =
            sl_allocate_zeroed(context, &context->visits, count + 1, sizeof *context->stamps);
        if (!context->stamps) {
            return false;
        }
        context->stamp_count = count;
        context->stamp = 1;
    }
    return true;
}
