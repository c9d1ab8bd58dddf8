/*
 * The tolerances that show in results which cannot be exact, such as the time of a contact.
 * Yes-or-no questions about points and edges use none. A bound on the rounding of one formula
 * stands beside that formula, as a power of two.
 */
#ifndef SL_GEOMETRY_TOLERANCE_H
#define SL_GEOMETRY_TOLERANCE_H

/* An overlap of up to this share of the coordinates' size is rounding, and stops no sweep. */
#define SL_ROUNDING 0x1p-47

/* A cone is wider than its fov by this on each side, so that its own edge is seen. */
#define SL_FOV_SLACK_DEGREES 1e-9

/* A gap between shadows narrower than this, in radians, is rounding and lets nothing through. */
#define SL_NARROWEST_GAP 0x1p-46

/* A missile hits what it passes within hit_radius + SL_HIT_SLACK + SL_HIT_ROUNDING * size. */
#define SL_HIT_SLACK 1e-9
#define SL_HIT_ROUNDING 0x1p-44

/* What rounding can amount to among coordinates of this size. Never zero. */
static inline double sl_tolerance(double size)
{
    return size * SL_ROUNDING + 0x1p-400;
}

#endif
