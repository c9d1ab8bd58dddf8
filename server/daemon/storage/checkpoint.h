/*
 * Saves the worlds that have ticked. This never delays a tick, and delays a PUT or DELETE only for
 * a rename.
 */
#ifndef DAEMON_STORAGE_CHECKPOINT_H
#define DAEMON_STORAGE_CHECKPOINT_H

#include "registry/registry.h"
#include "storage/disk.h"

/* Tries every world, and fails if any was not saved. Only one thread at a time may call it. */
bool checkpoint_worlds(data_disk *disk, registry *worlds, error_info *failure);

#endif
