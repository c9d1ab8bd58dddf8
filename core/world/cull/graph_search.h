/* Searches of a wall graph. */
#ifndef SL_WORLD_CULL_GRAPH_SEARCH_H
#define SL_WORLD_CULL_GRAPH_SEARCH_H

#include "world/cull/corridor.h"

/* Each of these needs a viewer with a graph. */

/* Takes up to SL_GRAPH_TARGETS targets, and says nothing of any that is not a disc. */
sl_target_bits sl_classify_in_graph(const sl_viewer *viewer, const sl_disc *const *targets,
                                    size_t count);

/* Whether the viewer and a disc surely see each other after one of a few usual pairs of steps. */
bool sl_shows_after_sidestep(const sl_viewer *viewer, const sl_disc *target);

/* Calls the visitor with every edge that blocks the channel and meets the ray, in no order. */
void sl_walk_graph(const sl_viewer *viewer, unsigned channel, const sl_ray *ray,
                   sl_edge_visitor *visit, void *state);

#endif
