/*
 * The places where a partial path may end. The one nearest to the goal lies on the outline of the
 * walls, grown by the disc's radius. It is either the point of one outline that faces the goal, or
 * a point where two outlines cross. The rails of one-way edges have outlines too, since a disc may
 * get no lower than one of those.
 */
#ifndef SL_NAVIGATION_PARTIAL_ENDS_H
#define SL_NAVIGATION_PARTIAL_ENDS_H

#include "navigation/graph.h"

typedef struct sl_partial_end {
    double distance; /* from the goal */
    sl_vec point;
} sl_partial_end;

typedef SL_LIST(sl_partial_end) sl_partial_ends;

/* Distances from the goal that differ by no more are equal. This covers the outlines' margins. */
static inline double sl_tie_at(sl_vec goal, double distance)
{
    return distance * SL_NEAR_TIE + 4 * sl_clearance(goal, distance);
}

/* Lists those in a ring of distances from the goal, or tied with its rim, nearest first. */
void sl_list_partial_ends(const sl_graph *graph, sl_vec start, sl_vec goal, sl_range ring,
                          sl_partial_ends *ends);

#endif
