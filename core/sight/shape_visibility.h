/* The exact test of sight for a target with a size, which is seen if any point of it is. */
#ifndef SL_SIGHT_SHAPE_VISIBILITY_H
#define SL_SIGHT_SHAPE_VISIBILITY_H

#include "sight/observer.h"

typedef struct sl_visibility {
    sl_verdict verdict;
    double exposure;
    const sl_wall *blocked_by;
} sl_visibility;

/* The full answer for a placed shape. `own_slot` is a wall that is the target, or SL_NOWHERE. */
sl_visibility sl_shape_visibility(sl_context *context, const sl_observer *observer, sl_edges target,
                                  uint32_t own_slot);

/* Whether the observer sees a circle, which is a point if its radius is 0. */
bool sl_sees_disc(sl_context *context, const sl_observer *observer, sl_vec center, double radius);

bool sl_sees_entity(sl_context *context, const sl_observer *observer, const sl_entity *target);

#endif
