/* What seldom changes about one member, with all the memory that it points to. */
#ifndef SL_WORLD_ENTITY_CONFIG_H
#define SL_WORLD_ENTITY_CONFIG_H

#include <sightline/world.h>

#include "world/shared.h"

typedef struct sl_entity_config {
    sl_shared shared;
    sl_member member; /* its pose is out of date */
} sl_entity_config;

/* Checks the member and copies it whole. NULL fails the call. */
const sl_entity_config *sl_entity_config_create(sl_context *context, sl_meter meter,
                                                const sl_member *member);

#endif
