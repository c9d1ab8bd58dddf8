/* When one arrival at a node makes another needless. */
#ifndef SL_NAVIGATION_DOMINANCE_H
#define SL_NAVIGATION_DOMINANCE_H

#include "base/simd.h"
#include "navigation/search.h"

/* Whether the first cost is less by more than tolls, clearances and rounding could make up. */
static inline bool sl_is_clearly_less(const sl_search *search, double cost, double other)
{
    enum { TOLLS_IN_A_TIE = 256 };
    return cost * (1 + SL_NEAR_TIE) + TOLLS_IN_A_TIE * search->toll < other;
}

/*
 * Whether the best path avoids `other`, since going by `known` and then along the arc is better.
 * Near a loose wall, the arc may not be clear. A tie is settled only between arrivals at one place,
 * where rounding cannot reverse it later, and only if the caller asks.
 */
SL_ALWAYS_INLINE bool sl_beats(const sl_search *search, const sl_arc *arc, const sl_arrival *known,
                               const sl_arrival *other, bool settles_ties)
{
    double degrees = fabs(known->place - other->place);
    if (degrees == 0 && settles_ties) {
        return !sl_precedes(search, other, known);
    }
    return !(known->is_near_loose && degrees > 0) &&
           sl_is_clearly_less(search, known->cost + sl_turn_length(arc, degrees), other->cost);
}

static inline bool sl_is_beaten(const sl_search *search, const sl_arrival *arrival,
                                bool settles_ties)
{
    const sl_arc *arc = sl_arc_of(search->graph, arrival->node);
    uint32_t rival = search->nodes.items[arrival->node] / 2;
    while (rival > 0 &&
           !sl_beats(search, arc, &search->arrivals.items[rival - 1], arrival, settles_ties)) {
        rival = search->arrivals.items[rival - 1].next;
    }
    return rival > 0;
}

#endif
