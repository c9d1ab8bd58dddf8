/*
 * A quick test of whether any part of a disc is visible, for the usual case in which nothing is
 * close to a tie. Each shadow is subtracted from the disc's angular width. When the answer is
 * unsure, the caller turns to shape_visibility.h. Coordinates are relative to the eye.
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
    bool may_hide_more; /* the shadows are too small, so they can prove only that it is hidden */
    size_t gap_count;
    sl_range gaps[SL_MAX_GAPS]; /* still visible, as tangents of the angle from the centre */
} sl_disc_visibility;

/* Starts with the part that is within range. `size` is that of the scene's coordinates. */
void sl_begin_disc_visibility(sl_disc_visibility *sight, sl_vec center, double radius, double range,
                              double size);

/* Hides the directions from `first` anticlockwise to `second`, under a half turn. */
void sl_hide_wedge(sl_disc_visibility *sight, sl_vec first, sl_vec second);

/* Hides what lies behind a straight edge. */
void sl_hide_behind(sl_disc_visibility *sight, sl_vec a, sl_vec b);

/* The same for a round edge that does not hold the eye. */
void sl_hide_behind_round(sl_disc_visibility *sight, sl_vec a, sl_vec b, double radius);

typedef enum sl_answer { SL_NO, SL_YES, SL_UNSURE } sl_answer;

sl_answer sl_disc_is_visible(const sl_disc_visibility *sight);

#endif
