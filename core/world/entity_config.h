/* An entity's configuration: every field but its pose. Worlds share one until a field changes. */
#ifndef SL_WORLD_ENTITY_CONFIG_H
#define SL_WORLD_ENTITY_CONFIG_H

#include <sightline/world.h>

#include "base/shared.h"

typedef struct sl_entity_config {
    sl_shared shared;
    sl_member member; /* its pose and projectile state are out of date; the world has them */
} sl_entity_config;

/* Checks the entity and makes a deep copy of it. NULL fails the call. */
const sl_entity_config *sl_entity_config_create(sl_context *context, sl_meter meter,
                                                const sl_member *member);

#endif
