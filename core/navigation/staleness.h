/*
 * A scene may have opened, removed or excluded some of a roadmap's fixed walls. Only the arcs near
 * those walls, and the links of the nodes that face them, then need working out again.
 */
#ifndef SL_NAVIGATION_STALENESS_H
#define SL_NAVIGATION_STALENESS_H

#include "navigation/graph.h"

/* Takes the scene's masked walls out of the graph's trees, and marks what they leave out of date.
 */
void sl_apply_mask(sl_graph *graph);

#endif
