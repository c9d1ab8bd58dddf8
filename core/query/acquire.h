/* Target acquisition: how a missile without a lock picks one of a scene's entities. */
#ifndef SL_QUERY_ACQUIRE_H
#define SL_QUERY_ACQUIRE_H

#include <sightline/missile.h>

#include "scene/scene.h"

/* Where a missile looks from, and what it may lock. Entities keep their velocity from time 0. */
typedef struct sl_seeker {
    const sl_scene *scene;
    const sl_selector *selector;
    sl_acquire acquire;
    double range; /* to the nearest point of an entity's shape; may be INFINITY */
    bool visible; /* it locks nothing that walls hide wholly from sight */
    sl_vec position;
    double time;
} sl_seeker;

/* NULL if there is none to lock. Of the nearest entities, the first in the scene wins. */
const sl_entity *sl_acquire_target(sl_context *context, const sl_seeker *seeker);

/* Whether the entity is in range and, if it must be, in sight. The selector is not asked. */
bool sl_can_lock(sl_context *context, const sl_seeker *seeker, const sl_entity *entity);

#endif
