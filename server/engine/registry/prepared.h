/*
 * Frees the pathfinding data that maps and worlds have cached, and the spare memory of large
 * worlds. These are the first things to be dropped when memory is short.
 */
#ifndef ENGINE_REGISTRY_PREPARED_H
#define ENGINE_REGISTRY_PREPARED_H

#include "registry/registry.h"

/* Returns whether it freed anything. It never waits, so any thread may call it, under any lock. */
bool prepared_drop_all(registry *maps, registry *worlds);

#endif
