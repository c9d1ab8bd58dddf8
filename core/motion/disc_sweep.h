/*
 * The quick way for the usual case: a disc among a few two-sided walls and still discs. It searches
 * once and keeps what it finds on the stack. Its answers are those of trace.h and safe_position.h,
 * to which it leaves every other case.
 */
#ifndef SL_MOTION_DISC_SWEEP_H
#define SL_MOTION_DISC_SWEEP_H

#include "motion/impact.h"

typedef enum sl_disc_outcome { SL_DISC_UNSURE, SL_DISC_ARRIVED, SL_DISC_STOPPED } sl_disc_outcome;

/* As sl_advance_body. Unless it is unsure, it sets `position`, and `impact` if it is stopped. */
sl_disc_outcome sl_sweep_disc(sl_context *context, const sl_obstacles *obstacles,
                              const sl_body *body, const sl_leg *leg, sl_vec *position,
                              sl_impact *impact);

/* True only if the body is a disc that overlaps nothing here. False means only that it may. */
bool sl_disc_is_free(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                     sl_vec position);

#endif
