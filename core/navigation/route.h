/* The shortest way from one point to another: the arcs that it follows, in order. */
#ifndef SL_NAVIGATION_ROUTE_H
#define SL_NAVIGATION_ROUTE_H

#include "navigation/obstruction.h"

/* Pushes the disc out of any wall. Returns false if there is no room nearby. */
bool sl_free_start(sl_graph *graph, sl_vec *start);

typedef struct sl_route {
    sl_vec start, goal;
    sl_turn *turns; /* in scratch memory */
    size_t turn_count;
    double length;
} sl_route;

/*
 * A disc cannot head into the front of a one-way edge, so it reaches a goal that overlaps one by
 * running along it. This adds the arcs for that, and must come before the search begins.
 */
void sl_add_approaches(sl_graph *graph, sl_vec goal);

/* The disc must fit at the goal. Returns false if there is no way. */
bool sl_find_route(sl_graph *graph, sl_vec start, sl_vec goal, sl_route *route);

#endif
