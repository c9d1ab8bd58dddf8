/* The shortest way from one point to another: the arcs that it follows, in order. */
#ifndef SL_NAVIGATION_ROUTE_H
#define SL_NAVIGATION_ROUTE_H

#include "navigation/obstruction.h"

/* A place where the disc fits, and paths can begin. */
typedef struct sl_origin {
    sl_vec position;
    bool is_on_polygon;
} sl_origin;

/* Pushes the disc out of any wall. Returns false if there is no room nearby. */
bool sl_find_origin(sl_graph *graph, sl_vec position, sl_origin *origin);

typedef struct sl_route {
    sl_vec start, goal;
    sl_turn *turns; /* in scratch memory */
    size_t turn_count;
    double length;
} sl_route;

/* The disc must fit at the goal. Returns false if there is no way. */
bool sl_find_route(sl_graph *graph, sl_origin origin, sl_vec goal, sl_route *route);

#endif
