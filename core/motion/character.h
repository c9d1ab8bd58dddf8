/* A platformer's character: it stands on floors, climbs ledges, and keeps to the ground. */
#ifndef SL_MOTION_CHARACTER_H
#define SL_MOTION_CHARACTER_H

#include "motion/slide.h"

/* A character looks for its floor this far below it, as a share of its extent. */
#define SL_GROUND_PROBE (1.0 / 8)

/*
 * Moves the body by `by` under the rules of `options`, which must have an `up`. Returns whether the
 * body ends on a floor, and if so sets `ground`.
 */
bool sl_move_character(sl_mover *mover, const sl_move_options *options, sl_vec by,
                       sl_contact *ground);

#endif
