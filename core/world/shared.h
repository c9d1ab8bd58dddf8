/*
 * The unit in which successive worlds share memory: a struct and all that it points to, freed with
 * the last reference. Once built a block never changes, so any thread may read or release it.
 */
#ifndef SL_WORLD_SHARED_H
#define SL_WORLD_SHARED_H

#include <stdatomic.h>

#include "base/context.h"

/* Releases what the block holds of other blocks. It must cope with one that is half built. */
typedef void sl_destructor(void *block);

/* The first member of the struct. */
typedef struct sl_shared {
    atomic_size_t references;
    size_t size;
    sl_destructor *finish; /* or NULL */
    sl_arena arena;
} sl_shared;

/*
 * A zeroed struct of `size` bytes, whose arena starts with `room` bytes in the same allocation and
 * grows if need be. The caller holds one reference. NULL fails the call.
 */
void *sl_shared_create(sl_context *context, sl_meter meter, size_t size, size_t room,
                       sl_destructor *finish);

/* These take NULL. */
void *sl_shared_retain(const void *block);
void sl_shared_release(const void *block);
size_t sl_shared_bytes(const void *block);

/* Every block of a world has the same meter. */
static inline sl_meter sl_meter_of(const void *block)
{
    return ((const sl_shared *)block)->arena.meter;
}

#endif
