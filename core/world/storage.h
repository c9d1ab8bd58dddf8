/*
 * The memory of a world's arrays. Allocators take a large block straight from the system, and
 * its page faults then cost more than the rest of the tick. So a large world keeps the previous
 * world's block as a spare, and the next tick reuses that if nothing else still reads it.
 */
#ifndef SL_WORLD_STORAGE_H
#define SL_WORLD_STORAGE_H

#include "world/state.h"

/*
 * Storage whose arena starts with `room` bytes. `before` is the previous world's, if there is one.
 * A NULL result fails the call.
 */
sl_world_storage *sl_storage_create(sl_context *context, sl_meter meter, size_t room,
                                    sl_world_storage *before);

/* All the memory that the storage holds, its spare included. */
size_t sl_storage_bytes(const sl_world_storage *storage);

#endif
