/*
 * Reference-counted objects, through which worlds and threads share memory. An object is a struct
 * and an arena for all that the struct points to. Once built it never changes, so any thread may
 * read or release it.
 */
#ifndef SL_BASE_SHARED_H
#define SL_BASE_SHARED_H

#include <stdatomic.h>

#include "base/context.h"

/* Releases the object's references to other objects. It must cope with a half-built object. */
typedef void sl_destructor(void *object);

/* The first member of every shared struct. */
typedef struct sl_shared {
    atomic_size_t references;
    size_t size;
    sl_destructor *destructor; /* or NULL */
    sl_arena arena;
} sl_shared;

/*
 * A zeroed struct of `size` bytes, whose arena starts with `room` bytes in the same allocation and
 * grows if need be. The caller holds one reference. NULL fails the call.
 */
void *sl_shared_create(sl_context *context, sl_meter meter, size_t size, size_t room,
                       sl_destructor *destructor);

/* These three accept NULL. */
void *sl_shared_retain(const void *object);
void sl_shared_release(const void *object);
size_t sl_shared_bytes(const void *object);

/* Every object of a world has the same meter. */
static inline sl_meter sl_meter_of(const void *object)
{
    return ((const sl_shared *)object)->arena.meter;
}

#endif
