/* Asks for memory before it is needed. */
#ifndef SL_BASE_PREFETCH_H
#define SL_BASE_PREFETCH_H

#include <stddef.h>

/* For any function that only prefetches: GCC thinks that it does nothing, and drops calls to it. */
#define SL_PREFETCHER static inline __attribute__((always_inline)) void

/* It may miss the last few bytes, if the first is not at the start of a cache line. */
SL_PREFETCHER sl_prefetch_bytes(const void *start, size_t size)
{
    enum { CACHE_LINE = 64 };
    for (size_t offset = 0; offset < size; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)start + offset);
    }
}

#endif
