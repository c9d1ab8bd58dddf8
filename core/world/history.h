/* The past ticks that a world keeps for rewinding. */
#ifndef SL_WORLD_HISTORY_H
#define SL_WORLD_HISTORY_H

#include "world/state.h"

/* Each records the world, which must be finished but for its history. */
bool sl_history_begin(sl_context *context, sl_world *world, const sl_world_setup *setup);
bool sl_history_continue(const sl_draft *draft);

void sl_history_release(sl_history *history);

#endif
