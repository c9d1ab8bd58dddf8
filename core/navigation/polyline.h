/* Turns a route into points. Its arcs become short legs that touch them from the outside. */
#ifndef SL_NAVIGATION_POLYLINE_H
#define SL_NAVIGATION_POLYLINE_H

#include "navigation/route.h"

typedef SL_LIST(sl_vec) sl_points;

/* At least two points, in scratch memory. They are at most 0.5% longer than the route. */
sl_points sl_draw_route(sl_graph *graph, const sl_route *route);

#endif
