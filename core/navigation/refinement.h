/* Adds rails where the relaxed rule let a path through that a cast would stop. See rail.h. */
#ifndef SL_NAVIGATION_REFINEMENT_H
#define SL_NAVIGATION_REFINEMENT_H

#include "navigation/fault.h"
#include "navigation/route.h"

/* Rails are added until a strict answer is within this share of the relaxed one. */
#define SL_RAIL_TOLERANCE 0.002

static inline bool sl_is_near_enough(double strict, double relaxed)
{
    return strict <= relaxed * (1 + SL_RAIL_TOLERANCE);
}

/* Adds a rail at the height of a route's start or goal, for each one-way edge that it overlaps. */
void sl_add_end_rails(sl_graph *graph, sl_vec point, bool is_goal);

/* Whether a relaxed route keeps the strict rule too. */
bool sl_is_faultless(sl_graph *graph, const sl_route *route);

/* Adds rails wherever the route descends between two. Returns false if it adds none. */
bool sl_refine_rails(sl_graph *graph, const sl_route *route);

#endif
