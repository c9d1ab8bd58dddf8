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

/*
 * A disc that goes round the end of a one-way edge is free of it once its centre is past the edge's
 * line. It is also free to run along the edge from any `height` in front of that line. This appends
 * a sharp arc at that height, at which it may turn in.
 */
void sl_append_one_way_shortcut(sl_context *context, const sl_wall_tree *walls, const sl_edge *edge,
                                sl_vec end, double height, sl_arcs *arcs);

#endif
