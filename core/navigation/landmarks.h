/* The last steps in building an atlas, each of which goes through all of its links. */
#ifndef SL_NAVIGATION_LANDMARKS_H
#define SL_NAVIGATION_LANDMARKS_H

#include "navigation/atlas.h"

/* Numbers each component by its first arc, and notes the largest. */
void sl_label_components(sl_context *context, sl_atlas *atlas);

/*
 * Adds the landmark that is furthest from those before it. Rounds count from 0 to SL_LANDMARKS:
 * the first only finds the far end of the largest component.
 */
void sl_measure_landmark(sl_context *context, sl_atlas *atlas, uint32_t round);

#endif
