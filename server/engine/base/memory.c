/* Counts memory against a limit, with atomic operations and no lock. */
#include "base/memory.h"

#include <assert.h>
#include <stdlib.h>

#include <sightline/navigation.h>

/* Caches leave one part in this many of the memory free, so that they are seldom dropped. */
enum { CACHES_LEAVE_SHARE = 8 };

static bool reserve_if_free(memory_budget *budget, size_t bytes, size_t limit)
{
    size_t used = atomic_load(&budget->in_use);
    do {
        if (used > limit || bytes > limit - used) {
            return bytes == 0;
        }
    } while (!atomic_compare_exchange_weak(&budget->in_use, &used, used + bytes));
    return true;
}

/* Nothing is reclaimed for an allocation that would not fit even then. */
static bool reclaim_for(memory_budget *budget, size_t bytes, size_t limit)
{
    size_t used = atomic_load(&budget->in_use);
    size_t cached = atomic_load(&budget->cached);
    size_t spare = atomic_load(&budget->reclaimable);
    size_t needed = used > cached + spare ? used - cached - spare : 0;
    if (bytes > limit || needed > limit - bytes) {
        return false;
    }
    return (budget->drop_caches && cached > 0 && budget->drop_caches(budget->caches_subject)) ||
           (budget->reclaim && spare > 0 && budget->reclaim(budget->reclaim_subject));
}

bool memory_reserve(memory_budget *budget, size_t bytes)
{
    size_t limit = atomic_load(&budget->whole->limit);
    limit = limit > budget->kept_free ? limit - budget->kept_free : 0;
    while (!reserve_if_free(budget->whole, bytes, limit)) {
        if (!reclaim_for(budget->whole, bytes, limit)) {
            return false;
        }
    }
    return true;
}

void memory_charge(memory_budget *budget, size_t bytes)
{
    atomic_fetch_add(&budget->whole->in_use, bytes);
}

void memory_release(memory_budget *budget, size_t bytes)
{
    assert(atomic_load(&budget->whole->in_use) >= bytes);
    atomic_fetch_sub(&budget->whole->in_use, bytes);
}

void *memory_allocate(memory_budget *budget, size_t bytes)
{
    if (!memory_reserve(budget, bytes)) {
        return NULL;
    }
    void *memory = malloc(bytes);
    if (!memory) {
        memory_release(budget, bytes);
    }
    return memory;
}

static bool meter(void *budget, ptrdiff_t bytes)
{
    if (bytes >= 0) {
        return memory_reserve(budget, (size_t)bytes);
    }
    memory_release(budget, (size_t)-bytes);
    return true;
}

static bool meter_context(void *owner, ptrdiff_t bytes)
{
    memory_budget *budget = owner;
    if (!meter(budget, bytes)) {
        return false;
    }
    atomic_fetch_add(&budget->whole->in_contexts, (size_t)bytes);
    return true;
}

/* A cache takes only memory that is free: nothing gives way to it. */
static bool meter_cache(void *owner, ptrdiff_t bytes)
{
    memory_budget *budget = owner;
    size_t limit = atomic_load(&budget->limit);
    if (bytes < 0) {
        memory_release(budget, (size_t)-bytes);
    } else if (!reserve_if_free(budget, (size_t)bytes, limit - limit / CACHES_LEAVE_SHARE)) {
        return false;
    }
    atomic_fetch_add(&budget->cached, (size_t)bytes);
    return true;
}

void memory_init(memory_budget *budget, size_t limit)
{
    *budget = (memory_budget){.limit = limit,
                              .for_contexts = {meter_context, budget},
                              .for_worlds = {meter, budget},
                              .for_caches = {meter_cache, budget},
                              .whole = budget};
}

void memory_init_part(memory_budget *part, memory_budget *whole, size_t kept_free)
{
    memory_init(part, 0);
    part->whole = whole;
    part->kept_free = kept_free;
}

sl_context *memory_context_create(memory_budget *budget, size_t limit_bytes)
{
    sl_context *context = sl_context_create();
    if (context) {
        sl_context_set_memory_limit(context, limit_bytes);
        sl_context_set_budget(context, &budget->for_contexts);
        sl_context_set_cache_budget(context, &budget->whole->for_caches);
    }
    return context;
}

memory_budget *memory_budget_of(const sl_context *context)
{
    const sl_budget *budget = sl_context_budget(context);
    assert(budget && budget->meter == meter_context);
    return budget->owner;
}

bool memory_contexts_hold_much(const memory_budget *budget)
{
    enum { SHARE_OF_BUDGET = 8 };
    return atomic_load(&budget->in_contexts) > atomic_load(&budget->limit) / SHARE_OF_BUDGET;
}
