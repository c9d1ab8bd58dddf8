/* Prefetching of memory that will be read soon. */
#ifndef SL_BASE_PREFETCH_H
#define SL_BASE_PREFETCH_H

#include <stddef.h>

/* Declares a function that only prefetches. Unless it is inlined, GCC drops calls to it as dead. */
#define SL_PREFETCHER static inline __attribute__((always_inline)) void

/* The last cache line may be missed if `start` is not aligned to one. */
SL_PREFETCHER sl_prefetch_bytes(const void *start, size_t size)
{
    enum { CACHE_LINE = 64 };
    for (size_t offset = 0; offset < size; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)start + offset);
    }
}

#endif
