/* Removes the worlds that have been idle for longer than their ttl. */
#ifndef ENGINE_REGISTRY_EXPIRY_H
#define ENGINE_REGISTRY_EXPIRY_H

#include "registry/registry.h"

/*
 * Removes every world that has expired. These functions may wait for the disk, and fail only if the
 * disk fails.
 */
bool reap_all(registry *worlds, error_info *failure);

/* Removes this world now if it has expired, so that its name is free. */
bool reap_named(registry *worlds, const char *name, error_info *failure);

#endif
