/*
 * A barrier: a chain of joined walls that lies across a corridor, so that a line of sight can get
 * past only round one of its ends.
 *
 * The proof counts crossings. Continue each end of the chain to infinity, by an extension that
 * neither move can cross. If the whole curve crosses the corridor's axis an odd number of times, it
 * separates the viewer from the target, and every path crosses it. No path crosses the chain, so
 * the line of sight must cross an extension.
 */
#ifndef SL_WORLD_CULL_BARRIER_H
#define SL_WORLD_CULL_BARRIER_H

#include "world/cull/beam.h"
#include "world/cull/corridor.h"

/* Moving an end along a radius multiplies its error by up to this. */
enum { SL_MAX_STRETCH = 64 };

/* One end of a barrier. To cross its extension, a line must pass beyond one of its corners. */
typedef struct sl_barrier_end {
    double side;  /* 1 if beyond is above, and -1 if it is below */
    size_t count; /* 0 if no line can pass this end */
    sl_vec corners[3];
} sl_barrier_end;

typedef struct sl_barrier {
    sl_barrier_end ends[2];
} sl_barrier;

/* One search of a corridor, with what it has learned of the target so far. */
typedef struct sl_beam_search {
    sl_corridor *corridor;
    sl_funnel funnel;
    bool is_compact; /* the target is convex, and fills much of the disc around its position */
} sl_beam_search;

/* Whether a segment in the frame has more rounding than the slack allows for. */
static inline bool sl_is_too_long(const sl_funnel *funnel, sl_vec a, sl_vec b)
{
    return sl_tolerance(sl_magnitude(a) + sl_magnitude(b)) > funnel->slack;
}

/* Whether the move within a disc cannot cross a part of the wall at this squared distance. */
bool sl_stops_move(const sl_beam_search *search, sl_funnel_disc disc, const sl_edge *wall,
                   double square_distance);

/*
 * Follows the walls from an edge that blocks sight, for a barrier that stops the line `sample`.
 * Returns false if it finds none. An end that no line of the beam can pass gets no corners.
 */
bool sl_find_barrier(const sl_beam_search *search, const sl_beam *beam, sl_line sample,
                     const sl_edge *edge, sl_barrier *barrier);

#endif
