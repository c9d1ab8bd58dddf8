/* Everything that one eye sees. */
#ifndef SL_SCENE_SEEN_H
#define SL_SCENE_SEEN_H

#include "scene/eye.h"

/* Appends the indices of the selected entities that the eye sees, in no promised order. */
void sl_collect_seen(sl_context *context, const sl_eye *eye, const sl_selector *selector,
                     sl_indices *seen);

#endif
