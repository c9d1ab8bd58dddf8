/* The rules by which a setup and a tick add, change and remove a world's walls. */
#ifndef SL_WORLD_WALL_EDITS_H
#define SL_WORLD_WALL_EDITS_H

#include "world/overlay.h"

/* Returns whether the two walls have the same id, shape and settings. */
bool sl_wall_equal(const sl_wall *first, const sl_wall *second);

/* Each of these returns a new reference, or NULL, which fails the call. */
const sl_overlay *sl_overlay_for_setup(sl_context *context, const sl_world_setup *setup);
const sl_overlay *sl_overlay_after_tick(sl_context *context, const sl_overlay *overlay,
                                        const sl_tick *tick);

#endif
