/* The shortest way from one point to another: the arcs that it follows, in order. */
#ifndef SL_NAVIGATION_ROUTE_H
#define SL_NAVIGATION_ROUTE_H

#include "navigation/search.h"

/* Pushes the disc out of any two-way wall. Returns false if there is no room nearby. */
bool sl_free_start(sl_graph *graph, sl_vec *start);

typedef struct sl_route {
    sl_vec start, goal;
    sl_turn *turns; /* in scratch memory */
    size_t turn_count;
    double length;
    double excess; /* the share by which it may be longer than the shortest; see rail.h */
} sl_route;

/* Tangent `i` leads to turn `i`, and the last to the goal. */
static inline sl_tangent sl_route_tangent(const sl_route *route, size_t i)
{
    sl_turning_circle from = {route->start, 0};
    sl_turning_circle to = {route->goal, 0};
    if (i > 0) {
        from = sl_arc_circle(route->turns[i - 1].arc, route->turns[i - 1].hand);
    }
    if (i < route->turn_count) {
        to = sl_arc_circle(route->turns[i].arc, route->turns[i].hand);
    }
    return sl_tangent_between(from, to);
}

/* Follows an arrival's parents back to the start. `degrees` is its own turn, to the goal. */
sl_route sl_retrace(const sl_search *search, uint32_t arrival, double degrees, sl_vec goal);

/* One search, by the graph's present rule and rails. Returns false if there is no way, and may do
 * so if there is none within the range. */
bool sl_search_route(sl_graph *graph, sl_vec start, sl_vec goal, double range, sl_route *route);

/* The shortest way. The disc must fit at the goal. Returns false if there is none. */
bool sl_find_route(sl_graph *graph, sl_vec start, sl_vec goal, sl_route *route);

/* Whether there is a way of any length, without a search. It needs sl_atlas_has_all_walls. */
bool sl_has_way(sl_graph *graph, sl_vec start, sl_vec goal);

#endif
