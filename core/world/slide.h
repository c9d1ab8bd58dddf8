/* A tick's `slide`: moves entities one after another, as sl_move would. */
#ifndef SL_WORLD_SLIDE_H
#define SL_WORLD_SLIDE_H

#include "world/state.h"

/* Call this once the new world has its walls. It fills in the report's `slid` and `pushed`. */
bool sl_apply_slides(const sl_update *update, sl_tick_report *report);

#endif
