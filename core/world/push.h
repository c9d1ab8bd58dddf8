/* Slides with `push`, which shove entities out of their way and carry those that stand on them. */
#ifndef SL_WORLD_PUSH_H
#define SL_WORLD_PUSH_H

#include "world/slide_index.h"

/* What the pushing slides of one tick share. */
typedef struct sl_pushing sl_pushing;

/* The result is in scratch memory. `movers` has each slide's entity. NULL fails the call. */
sl_pushing *sl_begin_pushing(const sl_update *update, const uint32_t *movers);

/* Applies the tick's slide with this number, which has `push`. */
bool sl_slide_and_push(sl_pushing *pushing, sl_slide_index *index, size_t number,
                       sl_movement *movement, sl_displacements *pushed);

#endif
