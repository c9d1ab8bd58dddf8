/*
 * The unit in which successive worlds share memory: a struct and all that it points to, freed with
 * the last reference. Once built a block never changes, so any thread may read or release it.
 */
#ifndef SL_WORLD_BLOCK_H
#define SL_WORLD_BLOCK_H

#include <stdatomic.h>

#include "base/context.h"

/* Releases what the block holds of other blocks. It must cope with one that is half built. */
typedef void sl_block_finish(void *block);

typedef bool sl_meter(ptrdiff_t bytes);

/* The first member of the struct. */
typedef struct sl_block {
    atomic_size_t references;
    size_t size;
    sl_block_finish *finish; /* or NULL */
    sl_arena arena;
} sl_block;

/*
 * A zeroed struct of `size` bytes, whose arena starts with `room` bytes in the same allocation and
 * grows if need be. The caller holds one reference. NULL fails the call.
 */
void *sl_block_create(sl_context *context, sl_meter *meter, size_t size, size_t room,
                      sl_block_finish *finish);

/* These take NULL. */
void *sl_block_retain(const void *block);
void sl_block_release(const void *block);
size_t sl_block_bytes(const void *block);

/* Every block of a world has the same meter, which may be NULL. */
static inline sl_meter *sl_meter_of(const void *block)
{
    return ((const sl_block *)block)->arena.meter;
}

#endif
