/* Decides which of a world's past frames are kept for rewinding. */
#ifndef SL_WORLD_HISTORY_H
#define SL_WORLD_HISTORY_H

#include "world/state.h"

/* These record the world's own frame, so call them when nothing more will change. */
bool sl_history_begin(sl_context *context, sl_world *world, const sl_world_setup *setup);
bool sl_history_continue(const sl_update *update);

/* Gives a copy of a world the newest frames of the original's history that fit in `bytes`. */
bool sl_history_trim(sl_context *context, sl_world *copy, const sl_history *original, size_t bytes);

/* Returns the memory that the history holds and the rest of the world does not. */
size_t sl_history_bytes(const sl_history *history);

void sl_history_release(sl_history *history);

#endif
