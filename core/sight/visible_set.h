/* Everything that one observer sees: the whole sight cascade, from candidates to exact answers. */
#ifndef SL_SIGHT_VISIBLE_SET_H
#define SL_SIGHT_VISIBLE_SET_H

#include "sight/observer.h"

/* Appends the indices of the selected entities that the observer sees, in no promised order. */
void sl_find_visible_set(sl_context *context, const sl_observer *observer,
                         const sl_selector *selector, sl_indices *seen);

/* The same for a list of discs, each with the flags SL_IS_DISC. It appends their `number`s. */
void sl_find_visible_discs(sl_context *context, const sl_observer *observer, const sl_disc *discs,
                           size_t count, sl_indices *seen);

#endif
