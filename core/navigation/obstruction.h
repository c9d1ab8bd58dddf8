/* Which of a graph's walls are in the way of a disc. */
#ifndef SL_NAVIGATION_OBSTRUCTION_H
#define SL_NAVIGATION_OBSTRUCTION_H

#include "navigation/graph.h"

/* The loose edges that a disc within a margin of the segment may touch, until the next call. */
sl_edge_pointers sl_loose_edges_near(sl_graph *graph, sl_vec from, sl_vec to, double margin);

/* The same, for those that may matter to a path on the arc. */
sl_edge_pointers sl_loose_edges_at(sl_graph *graph, const sl_arc *arc);

/* The same around a point, with the fixed edges too. */
sl_edge_pointers sl_all_edges_near(sl_graph *graph, sl_vec point, double margin);

/* These give a loose edge that is in the way, or NULL. */
const sl_edge *sl_loose_edge_across(sl_graph *graph, const sl_path_leg *leg);
const sl_edge *sl_loose_edge_in_turn(sl_graph *graph, const sl_turn *turn);

/* Tests fixed and loose walls alike. */
bool sl_leg_is_clear(sl_graph *graph, const sl_path_leg *leg);
bool sl_straight_way_is_clear(sl_graph *graph, sl_vec start, sl_vec goal);

typedef enum sl_footing {
    SL_IN_WALL,
    SL_ON_POLYGON,     /* a point on a side, where a path may end but not begin */
    SL_BEFORE_ONE_WAY, /* it overlaps only one-way walls, so it may be passing through */
    SL_CLEAR_OF_WALLS,
} sl_footing;

sl_footing sl_footing_at(sl_graph *graph, sl_vec position);

#endif
