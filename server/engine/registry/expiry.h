/* Removes the worlds that have been idle for longer than their ttl. */
#ifndef ENGINE_REGISTRY_EXPIRY_H
#define ENGINE_REGISTRY_EXPIRY_H

#include "registry/registry.h"

/* Removes all that have expired now. These may wait for the disk, and fail only if it does. */
bool reap_all(registry *worlds, error_info *failure);

/* Removes this one now if it has expired, so that its name is free. */
bool reap_named(registry *worlds, const char *name, error_info *failure);

#endif
