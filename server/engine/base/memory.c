#include "base/memory.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

static atomic_size_t limit = SIZE_MAX;
static atomic_size_t in_use;
static atomic_size_t in_contexts;
static atomic_size_t reclaimable;
static bool (*reclaimer)(void *subject);
static void *reclaimer_subject;

void memory_set_limit(size_t bytes)
{
    atomic_store(&limit, bytes);
}

size_t memory_limit(void)
{
    return atomic_load(&limit);
}

void memory_set_reclaimer(bool (*reclaim)(void *subject), void *subject)
{
    reclaimer = reclaim;
    reclaimer_subject = subject;
}

void memory_count_reclaimable(ptrdiff_t bytes)
{
    atomic_fetch_add(&reclaimable, (size_t)bytes);
}

size_t memory_reclaimable(void)
{
    return atomic_load(&reclaimable);
}

static bool reserve_if_free(size_t bytes)
{
    size_t most = atomic_load(&limit);
    size_t used = atomic_load(&in_use);
    do {
        if (used > most || bytes > most - used) {
            return bytes == 0;
        }
    } while (!atomic_compare_exchange_weak(&in_use, &used, used + bytes));
    return true;
}

/* Nothing is given up for a request that would not fit even then. */
static bool reclaim_for(size_t bytes)
{
    size_t used = atomic_load(&in_use);
    size_t spare = memory_reclaimable();
    size_t needed = used > spare ? used - spare : 0;
    return reclaimer && spare > 0 && bytes <= memory_limit() && needed <= memory_limit() - bytes &&
           reclaimer(reclaimer_subject);
}

bool memory_reserve(size_t bytes)
{
    while (!reserve_if_free(bytes)) {
        if (!reclaim_for(bytes)) {
            return false;
        }
    }
    return true;
}

void memory_charge(size_t bytes)
{
    atomic_fetch_add(&in_use, bytes);
}

void memory_release(size_t bytes)
{
    atomic_fetch_sub(&in_use, bytes);
}

void *memory_allocate(size_t bytes)
{
    if (!memory_reserve(bytes)) {
        return NULL;
    }
    void *memory = malloc(bytes);
    if (!memory) {
        memory_release(bytes);
    }
    return memory;
}

bool memory_meter(ptrdiff_t bytes)
{
    if (bytes >= 0) {
        return memory_reserve((size_t)bytes);
    }
    memory_release((size_t)-bytes);
    return true;
}

size_t memory_in_use(void)
{
    return atomic_load(&in_use);
}

static bool meter_context(ptrdiff_t bytes)
{
    if (!memory_meter(bytes)) {
        return false;
    }
    atomic_fetch_add(&in_contexts, (size_t)bytes);
    return true;
}

bool memory_contexts_hold_much(void)
{
    enum { SHARE_OF_BUDGET = 8 };
    return atomic_load(&in_contexts) > atomic_load(&limit) / SHARE_OF_BUDGET;
}

sl_context *memory_context_create(size_t limit_bytes)
{
    sl_context *context = sl_context_create();
    if (context) {
        sl_context_set_memory_limit(context, limit_bytes);
        sl_context_set_meter(context, meter_context);
    }
    return context;
}
