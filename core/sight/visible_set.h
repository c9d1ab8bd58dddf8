/* Everything that one eye sees. */
#ifndef SL_SIGHT_VISIBLE_SET_H
#define SL_SIGHT_VISIBLE_SET_H

#include "sight/observer.h"

/* Appends the indices of the selected entities that the eye sees, in no promised order. */
void sl_find_visible_set(sl_context *context, const sl_observer *observer,
                         const sl_selector *selector, sl_indices *seen);

#endif
