/* Finds the arcs at the corners of walls. */
#ifndef SL_NAVIGATION_CORNER_H
#define SL_NAVIGATION_CORNER_H

#include "navigation/arc.h"
#include "navigation/wall_search.h"

/* Appends the arcs at the corners of a piece, but for corners that an earlier piece shares. */
void sl_append_piece_arcs(sl_context *context, const sl_wall_tree *walls, uint32_t piece,
                          sl_arcs *arcs);

/* Appends the arcs at one end of an edge that the tree lacks, unless the tree has that corner. */
void sl_append_loose_arcs(sl_context *context, const sl_wall_tree *walls, const sl_edge *edge,
                          sl_vec end, sl_arcs *arcs);

/* Appends those parts of a gate's circle that no fixed wall cuts off. */
void sl_append_gate_arcs(sl_context *context, const sl_wall_tree *walls, sl_arc gate,
                         sl_arcs *arcs);

/* One of the loose edges with which the sharp arc's corner would have no arc, were they fixed. */
const sl_edge *sl_edge_that_flattens(sl_context *context, const sl_wall_tree *walls,
                                     const sl_arc *arc, sl_edge_pointers loose);

#endif
