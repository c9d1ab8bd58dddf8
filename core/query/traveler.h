/* What the queries for paths and for hearing share. */
#ifndef SL_QUERY_TRAVELER_H
#define SL_QUERY_TRAVELER_H

#include <sightline/navigation.h>

#include "navigation/graph.h"

bool sl_check_traveler(sl_context *context, const sl_traveler *traveler);

/* Close the graph even if this fails. A disc smaller than rounding travels as a point. */
bool sl_open_traveler_graph(sl_graph *graph, sl_context *context, const sl_scene *scene,
                            const sl_traveler *traveler, sl_vec from, double horizon);

/* The clearance at corners must not put a path of exactly the range beyond it. */
double sl_range_with_slack(double range, sl_vec from);

#endif
