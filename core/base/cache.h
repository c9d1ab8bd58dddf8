/*
 * A few shared objects that were costly to make, and can be made again. Any thread may use a cache,
 * and none waits for another: a cache that stays locked for long acts as if it were empty.
 */
#ifndef SL_BASE_CACHE_H
#define SL_BASE_CACHE_H

#include "base/shared.h"

enum { SL_CACHE_SLOTS = 16 };

/* A zeroed cache is empty. */
typedef struct sl_cache {
    atomic_bool is_locked;
    size_t count;
    void *objects[SL_CACHE_SLOTS]; /* each starts with an sl_shared; the last one used is first */
} sl_cache;

/* It runs under the lock, so it must be quick. */
typedef bool sl_cache_test(const void *object, const void *key);

/* A new reference to the object that has the key, or NULL. */
void *sl_cache_find(sl_cache *cache, sl_cache_test *has_key, const void *key);

/* Retains the object, unless another has its key. A full cache drops the least recently used. */
void sl_cache_add(sl_cache *cache, void *object, sl_cache_test *has_key, const void *key);

/* Releases all but the `kept` that were used last, and returns whether there were any more. */
bool sl_cache_trim(sl_cache *cache, size_t kept);

/* Releases every object, and returns whether there was any. It accepts NULL. */
bool sl_cache_clear(sl_cache *cache);

#endif
