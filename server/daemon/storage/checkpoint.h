/* Saving the worlds that have ticked. It holds up no tick, and a PUT or DELETE only for a rename.
 */
#ifndef SERVER_API_CHECKPOINT_H
#define SERVER_API_CHECKPOINT_H

#include "store/disk.h"
#include "store/registry.h"

/* Tries every world, and fails if any was not saved. Only one thread at a time may call it. */
bool checkpoint_worlds(data_disk *disk, registry *worlds, problem *failure);

#endif
