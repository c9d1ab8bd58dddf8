/*
 * The silhouette of a round wall: the chord between the two points at which lines from the eye
 * touch it. The wall hides what the chord hides, and also its own cap, which bulges in front of the
 * chord. So the tests for straight edges serve round ones too. Coordinates are relative to the eye.
 */
#ifndef SL_SIGHT_SILHOUETTE_H
#define SL_SIGHT_SILHOUETTE_H

#include "geometry/edge.h"
#include "geometry/tolerance.h"

typedef struct sl_silhouette {
    sl_vec first, second; /* anticlockwise */
    double cap;           /* no point of the wall is further in front of the chord */
} sl_silhouette;

/* Returns false if the eye is in the circle, or too near its rim for tangents to be accurate. */
static inline bool sl_circle_silhouette(sl_vec center, double radius, sl_silhouette *silhouette)
{
    double square = sl_dot(center, center);
    double distance = sqrt(square);
    /* This rounds as in the angular envelope, so that the two agree on which gaps are open. */
    double tangent_square = (distance - radius) * (distance + radius);
    if (!(tangent_square > square * SL_NEAR_TIE + SL_SMALLEST_TRUSTED)) {
        return false;
    }
    double along = tangent_square / square;
    double aside = sqrt(tangent_square) * (radius / square);
    *silhouette = (sl_silhouette){sl_rotate(center, (sl_vec){along, -aside}),
                                  sl_rotate(center, (sl_vec){along, aside}), radius};
    return true;
}

/* The same for a capsule, whose silhouette joins the outermost tangents of its two ends. */
static inline bool sl_find_silhouette(sl_vec a, sl_vec b, double radius, sl_silhouette *silhouette)
{
    if (sl_vec_equal(a, b)) {
        return sl_circle_silhouette(a, radius, silhouette);
    }
    double error = (sl_magnitude(a) + sl_magnitude(b)) * SL_NEAR_TIE;
    sl_silhouette at_a;
    sl_silhouette at_b;
    if (sl_length(sl_closest_on_segment(a, b, (sl_vec){0, 0}, NULL)) <= radius + error ||
        !sl_circle_silhouette(a, radius, &at_a) || !sl_circle_silhouette(b, radius, &at_b)) {
        return false;
    }
    sl_vec first = sl_cross(at_a.first, at_b.first) > 0 ? at_a.first : at_b.first;
    sl_vec second = sl_cross(at_a.second, at_b.second) < 0 ? at_a.second : at_b.second;
    sl_vec along = sl_unit(sl_sub(second, first));
    double ahead = sl_max(sl_cross(along, sl_sub(a, first)), sl_cross(along, sl_sub(b, first)));
    *silhouette = (sl_silhouette){first, second, ahead + radius};
    return true;
}

#endif
