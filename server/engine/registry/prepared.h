/* What searches for paths have prepared on maps and worlds. It is the first thing to give way. */
#ifndef ENGINE_REGISTRY_PREPARED_H
#define ENGINE_REGISTRY_PREPARED_H

#include "registry/registry.h"

/* Returns whether there was any. Any thread may call it, under any lock, and it waits for none. */
bool prepared_drop_all(registry *maps, registry *worlds);

#endif
