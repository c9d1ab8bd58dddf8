/*
 * A scene may have opened, removed or excluded some of a roadmap's fixed walls. Only the arcs near
 * those walls, and the links of the nodes that face them, then need working out again.
 */
#ifndef SL_NAVIGATION_STALENESS_H
#define SL_NAVIGATION_STALENESS_H

#include "navigation/graph.h"

/* The slots of the roadmap's fixed walls that the scene masks, in order. */
sl_indices sl_missing_walls(const sl_graph *graph);

/*
 * Takes the scene's masked walls out of the graph's trees. The atlas still leads round them, so its
 * ways are clear but may be too long, until sl_mark_stale.
 */
void sl_apply_mask(sl_graph *graph);

/*
 * Marks what is out of date for paths of up to this length between the two points. Returns whether
 * there is anything new, and if so the graph forgets what searches have added to it.
 */
bool sl_mark_stale(sl_graph *graph, sl_vec from, sl_vec to, double length);

#endif
