/*
 * A beam: a convex set of lines along a corridor. A line is y = height + slope * x, so a beam is a
 * convex polygon in the plane of heights and slopes, and "passes above this point" is a half-plane.
 */
#ifndef SL_WORLD_CULL_BEAM_H
#define SL_WORLD_CULL_BEAM_H

#include <stddef.h>
#include <stdint.h>

#include "geometry/vector.h"

typedef struct sl_line {
    double height, slope;
} sl_line;

/* How far the point is above the line, measured along y. */
static inline double sl_height_over(sl_line line, sl_vec point)
{
    return point.y - (line.height + line.slope * point.x);
}

/* The room that a corridor's lines of sight have. Its two discs must be apart. */
typedef struct sl_funnel {
    double length;                  /* of the corridor */
    double eye_radius, spot_radius; /* the second is never the smaller */
    double secant;                  /* of the steepest line that meets both discs */
    double slack;                   /* more than the rounding in any beam or barrier */
} sl_funnel;

typedef enum sl_funnel_disc { SL_EYE_DISC, SL_SPOT_DISC } sl_funnel_disc;

/* Its place on the axis. */
static inline double sl_funnel_center(const sl_funnel *funnel, sl_funnel_disc disc)
{
    return disc == SL_EYE_DISC ? 0 : funnel->length;
}

static inline double sl_funnel_radius(const sl_funnel *funnel, sl_funnel_disc disc)
{
    return disc == SL_EYE_DISC ? funnel->eye_radius : funnel->spot_radius;
}

enum { SL_MAX_BEAM_CORNERS = 10 };

typedef struct sl_beam {
    uint32_t count;   /* 0 if the beam is empty */
    uint32_t retries; /* how often it was halved because its middle line settled nothing */
    sl_line corners[SL_MAX_BEAM_CORNERS];
} sl_beam;

/* A beam that holds every line from the eye's disc to the spot's. */
void sl_whole_beam(const sl_funnel *funnel, sl_beam *beam);

/* Writes to `part` the lines that pass above the point if `side` is 1, or below it if it is -1.
 * A beam with no room for another corner is left whole, which only keeps more lines. */
void sl_clip_beam(const sl_beam *beam, sl_vec point, double side, sl_beam *part);

/* Writes to `part` the lines that are steeper than `slope` if `side` is 1, or less steep if it is
 * -1. It also drops more of the lines that miss a disc, as the narrower range of slopes allows. */
void sl_halve_beam(const sl_funnel *funnel, const sl_beam *beam, double slope, double side,
                   sl_beam *part);

/* A line well inside the beam. */
sl_line sl_beam_middle(const sl_beam *beam);

/* A line that no line of the beam passes above if `side` is 1, or below if it is -1, anywhere
 * between the viewer and the target. */
sl_line sl_beam_border(const sl_funnel *funnel, const sl_beam *beam, double side);

#endif
