/*
 * A quick answer to whether any part of a disc shows, for the usual case in which nothing is close
 * to a tie. It strikes each shadow out of the disc's width; what it is unsure of goes to cover.h.
 * Coordinates are relative to the eye.
 */
#ifndef SL_SIGHT_DISC_VISIBILITY_H
#define SL_SIGHT_DISC_VISIBILITY_H

#include "geometry/vector.h"

#include <stddef.h>

enum { SL_MAX_GAPS = 8 };

typedef struct sl_disc_visibility {
    sl_vec center;
    double radius;
    double margin; /* distances that differ by less are a tie */
    bool unsure;
    size_t gap_count;
    sl_range gaps[SL_MAX_GAPS]; /* what still shows, as tangents of the angle from the centre */
} sl_disc_visibility;

/* Starts with the part that is within range. `size` is that of the original coordinates. */
void sl_begin_disc_visibility(sl_disc_visibility *sight, sl_vec center, double radius, double range,
                              double size);

/* Hides the directions from `first` anticlockwise to `second`, under a half turn. */
void sl_hide_wedge(sl_disc_visibility *sight, sl_vec first, sl_vec second);

/* Hides what lies behind a straight edge. */
void sl_hide_behind(sl_disc_visibility *sight, sl_vec a, sl_vec b);

typedef enum sl_answer { SL_NO, SL_YES, SL_UNSURE } sl_answer;

sl_answer sl_disc_is_visible(const sl_disc_visibility *sight);

#endif
