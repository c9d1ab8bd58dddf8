/* Counts memory against a limit, with atomic operations and no lock. */
#include "base/memory.h"

#include <assert.h>
#include <stdlib.h>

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
    size_t spare = atomic_load(&budget->reclaimable);
    size_t needed = used > spare ? used - spare : 0;
    return budget->reclaim && spare > 0 && bytes <= limit && needed <= limit - bytes &&
           budget->reclaim(budget->reclaim_subject);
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

void memory_init(memory_budget *budget, size_t limit)
{
    *budget = (memory_budget){.limit = limit,
                              .for_contexts = {meter_context, budget},
                              .for_worlds = {meter, budget},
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
