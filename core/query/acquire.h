/* How a missile without a lock picks its target. Each returns NULL if the selector passes none. */
#ifndef SL_QUERY_ACQUIRE_H
#define SL_QUERY_ACQUIRE_H

#include "scene/entity_set.h"

const sl_entity *sl_acquire_first(sl_context *context, const sl_selector *selector);

/* The entity whose shape is closest to the point once all have moved for `time`. The first in the
 * scene wins a tie. */
const sl_entity *sl_acquire_nearest(sl_context *context, const sl_selector *selector, sl_vec point,
                                    double time);

#endif
