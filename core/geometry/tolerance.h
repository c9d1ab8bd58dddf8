/*
 * The named tolerances of geometry and motion. Yes-or-no questions about points and edges are exact
 * and use none of these. They apply to results that must be rounded, such as a time of impact.
 *
 * One operation on doubles errs by at most 2^-53 of its result: a "rounding" below. The tolerances
 * are powers of two, so that multiplying by one adds no error of its own.
 */
#ifndef SL_GEOMETRY_TOLERANCE_H
#define SL_GEOMETRY_TOLERANCE_H

/*
 * A share of the coordinates' size: 64 roundings, which covers placing a shape and sweeping it. An
 * overlap no deeper than this counts as touching, and stops no sweep.
 */
#define SL_ROUNDING 0x1p-47

/*
 * An overlap of up to this many times SL_ROUNDING, which several moves can add up to, still counts
 * as touching: it makes no body stuck, and no entity pushes for it.
 */
#define SL_SLOP_TOLERANCES 1024

/*
 * A share of the coordinates' size: 32 roundings, more than any short formula commits. Bounds are
 * padded by this, and a predicate's double-precision filter trusts only a larger difference.
 */
#define SL_FORMULA_ERROR 0x1p-48

/*
 * Two unit vectors whose dot product is within this of 0 are perpendicular, and within this of 1
 * the same. Each went through a few dozen roundings; the rest is room for short, far-off edges.
 */
#define SL_DIRECTION_ERROR 0x1p-40

/*
 * A relative difference too small for a game to notice, yet far above the error of any chain of
 * formulas here. Heuristic choices, such as which of two contacts to prefer, call it a tie.
 */
#define SL_NEAR_TIE 0x1p-30

/* A length whose square is still far above underflow. It keeps tolerances from being zero. */
#define SL_TINY_LENGTH 0x1p-400

/* A product below this may have lost bits to underflow, which begins at 2^-1022. */
#define SL_SMALLEST_TRUSTED 0x1p-900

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
    return size * SL_ROUNDING + SL_TINY_LENGTH;
}

#endif
