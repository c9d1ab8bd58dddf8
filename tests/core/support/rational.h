/*
 * Slow, plain answers in GMP's exact rationals, to hold the library against. They construct the
 * points of intersection and look at the pieces between, which the library never does.
 */
#ifndef TESTS_SUPPORT_RATIONAL_H
#define TESTS_SUPPORT_RATIONAL_H

#include <sightline/sightline.h>

/* The sign of (b - a) x (d - c). */
int rational_cross_sign(sl_vec a, sl_vec b, sl_vec c, sl_vec d);

/* The sign of (the point's distance to the segment) - (radius + other_radius). */
int rational_compare_distance(sl_vec point, sl_vec a, sl_vec b, double radius, double other_radius);

/* Whether a shape with straight edges shares a point with the open segment. */
bool rational_blocks(const sl_shape *wall, sl_vec from, sl_vec to);

/* Only `overlap` and `touching`, for any two shapes. */
sl_relation rational_relate(const sl_shape *a, const sl_shape *b);

#endif
