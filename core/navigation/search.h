/*
 * A* over the tangent graph, or Dijkstra's search if there is no goal. A search's states are
 * arrivals: a node, and the place at which a path enters its arc.
 *
 * Costs are lengths plus a tiny toll for each arc, which depends only on that arc. A path's cost
 * has the same bits whatever was prepared, and sl_precedes orders those that cost the same. So the
 * same one of several equal paths wins, in whatever order they are met.
 */
#ifndef SL_NAVIGATION_SEARCH_H
#define SL_NAVIGATION_SEARCH_H

#include "navigation/obstruction.h"
#include "navigation/queue.h"

/* The node of the arrival at the goal, and the parent of those that come straight from the start.
 */
#define SL_TERMINAL UINT32_MAX

typedef struct sl_arrival {
    double cost, length;
    double place; /* on its own arc; for one from the start, not set until it is admitted */
    double turn;  /* the degrees turned on its parent's arc */
    uint32_t node, parent;
    uint32_t next;    /* 1 more than the index of the next admitted one at its node, or 0 */
    bool is_admitted; /* its way is known to be clear, and was the best to its place */
    bool is_beaten;   /* by one that was admitted later */
    bool is_near_loose;
} sl_arrival;

typedef struct sl_search_plan {
    sl_vec start, goal;
    bool has_goal;
    bool is_backward; /* paths are walked from the goal to the start, which one-way walls notice */
    double range;     /* no longer path is wanted */
} sl_search_plan;

typedef struct sl_search {
    sl_graph *graph;
    sl_search_plan plan;
    double toll;
    SL_LIST(sl_arrival) arrivals;
    sl_queue open;
    /* For each node: twice 1 more than its first admitted arrival, plus 1 if it faces the goal. */
    sl_indices nodes;
    size_t late_links_seen, loose_arcs_seen;
    /* The bounds that the goal's nodes put on distances to landmarks. */
    bool uses_landmarks;
    sl_landmark_distances nearest, furthest;
    uint32_t found; /* the best arrival at the goal, or SL_TERMINAL */
} sl_search;

/*
 * The lists are those of sl_nodes_facing. Without a goal, the second is empty. The straight line to
 * the goal is left to the caller.
 */
void sl_begin_search(sl_search *search, sl_graph *graph, const sl_search_plan *plan,
                     sl_indices facing_start, sl_indices facing_goal);

/* Takes one arrival from the queue. Returns false once the search is over. */
bool sl_search_step(sl_search *search);

/* The order of paths: by cost, then by circle, and so on back to the start. */
bool sl_precedes(const sl_search *search, const sl_arrival *one, const sl_arrival *other);

/* 1 more than the index of the first admitted arrival at the node, or 0. */
static inline uint32_t sl_first_arrival(const sl_search *search, uint32_t node)
{
    return node < search->nodes.count ? search->nodes.items[node] / 2 : 0;
}

/* For SL_TERMINAL it is the given point. */
static inline sl_turning_circle sl_circle_of_node(const sl_graph *graph, uint32_t node,
                                                  sl_vec terminal)
{
    return node == SL_TERMINAL ? (sl_turning_circle){terminal, 0}
                               : sl_arc_circle(sl_arc_of(graph, node), sl_hand_of(node));
}

/* The leg from the start, or the arc of a node, to the point, or the arc of another node. */
sl_path_leg sl_leg_between(const sl_search *search, uint32_t from, uint32_t to, sl_vec point);

#endif
