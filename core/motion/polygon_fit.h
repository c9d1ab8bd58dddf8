/*
 * The quick way to tell whether a small polygon overlaps anything in its neighbourhood. Its answers
 * are those of the overlap tests in body.h, to which it leaves every other case.
 */
#ifndef SL_MOTION_POLYGON_FIT_H
#define SL_MOTION_POLYGON_FIT_H

#include "motion/body.h"

typedef enum sl_fit { SL_FIT_UNSURE, SL_FITS, SL_DOES_NOT_FIT } sl_fit;

/* Unless it is unsure, the shape fits just when sl_overlaps_any would be false. */
sl_fit sl_polygon_fit(sl_context *context, const sl_obstacles *obstacles, sl_edges shape,
                      sl_strictness strictness);

#endif
