/* A least-recently-used cache of shared objects. A thread that cannot get the lock gives up. */
#include "base/cache.h"

#include <string.h>

/* The holder only moves a few pointers, so after this many tries it must have been descheduled. */
enum { MAX_SPINS = 4096 };

static bool try_lock(sl_cache *cache)
{
    for (unsigned spins = 0; spins < MAX_SPINS; spins++) {
        if (!atomic_exchange_explicit(&cache->is_locked, true, memory_order_acquire)) {
            return true;
        }
    }
    return false;
}

static void unlock(sl_cache *cache)
{
    atomic_store_explicit(&cache->is_locked, false, memory_order_release);
}

/* Returns the count if no object has the key. */
static size_t slot_of(const sl_cache *cache, sl_cache_test *has_key, const void *key)
{
    size_t slot = 0;
    while (slot < cache->count && !has_key(cache->objects[slot], key)) {
        slot++;
    }
    return slot;
}

/* Overwrites the slot. */
static void put_first(sl_cache *cache, size_t slot, void *object)
{
    memmove(&cache->objects[1], &cache->objects[0], slot * sizeof *cache->objects);
    cache->objects[0] = object;
}

void *sl_cache_find(sl_cache *cache, sl_cache_test *has_key, const void *key)
{
    if (!try_lock(cache)) {
        return NULL;
    }
    void *object = NULL;
    size_t slot = slot_of(cache, has_key, key);
    if (slot < cache->count) {
        object = sl_shared_retain(cache->objects[slot]);
        put_first(cache, slot, object);
    }
    unlock(cache);
    return object;
}

void sl_cache_add(sl_cache *cache, void *object, sl_cache_test *has_key, const void *key)
{
    if (!try_lock(cache)) {
        return;
    }
    void *evicted = NULL;
    if (slot_of(cache, has_key, key) == cache->count) {
        if (cache->count == SL_CACHE_SLOTS) {
            evicted = cache->objects[--cache->count];
        }
        put_first(cache, cache->count++, sl_shared_retain(object));
    }
    unlock(cache);
    sl_shared_release(evicted);
}

bool sl_cache_trim(sl_cache *cache, size_t kept)
{
    if (!try_lock(cache)) {
        return false;
    }
    void *objects[SL_CACHE_SLOTS];
    size_t count = cache->count;
    memcpy(objects, cache->objects, sizeof objects);
    cache->count = count < kept ? count : kept;
    unlock(cache);
    for (size_t i = kept; i < count; i++) {
        sl_shared_release(objects[i]);
    }
    return count > kept;
}

bool sl_cache_clear(sl_cache *cache)
{
    return cache && sl_cache_trim(cache, 0);
}
