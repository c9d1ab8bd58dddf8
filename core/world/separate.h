/* A tick's `separate`: moves overlapping entities apart. */
#ifndef SL_WORLD_SEPARATE_H
#define SL_WORLD_SEPARATE_H

#include "world/state.h"

/* Call this once the new world has its walls. The list lives in the context. */
bool sl_separate(const sl_update *update, sl_displacements *separated);

#endif
