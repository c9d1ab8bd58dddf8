/* Finds how near a disc can get to a goal that it cannot reach. */
#ifndef SL_NAVIGATION_APPROACH_H
#define SL_NAVIGATION_APPROACH_H

#include "navigation/route.h"

/* The nearest point that it can reach; of several as near, the one with the shortest way. */
sl_vec sl_nearest_approach(sl_graph *graph, sl_vec start, sl_vec goal);

#endif
