/* Steps from one edge of a wall to the next, in the index's own array. */
#ifndef SL_WORLD_CULL_ADJACENT_EDGES_H
#define SL_WORLD_CULL_ADJACENT_EDGES_H

#include "scene/scene.h"

enum { SL_MAX_SHORT_RING = 16 }; /* the most edges that are scanned to get past a ring's seam */

/* The array that holds the edge. */
static inline sl_edges sl_edges_beside(const sl_scene *scene, const sl_edge *edge)
{
    return sl_group_of_slot(scene, edge->owner)->set->grid.edges;
}

static inline bool sl_are_joined(const sl_edge *first, const sl_edge *second)
{
    return first->owner == second->owner && sl_vec_equal(first->b, second->a);
}

/* The wall's edge that starts where this one ends, or with a `way` of -1 the reverse. NULL at the
 * end of a polyline, and at the seam of a ring that is too long to go round. */
static inline const sl_edge *sl_adjacent_edge(sl_edges all, const sl_edge *edge, int way)
{
    const sl_edge *ends[] = {all.items, all.items + all.count - 1};
    if (edge != ends[way > 0] &&
        (way > 0 ? sl_are_joined(edge, edge + 1) : sl_are_joined(edge - 1, edge))) {
        return edge + way;
    }
    const sl_edge *other = edge;
    for (size_t i = 0; i < SL_MAX_SHORT_RING && other != ends[way < 0]; i++) {
        other -= way;
        if (other->owner != edge->owner) {
            break;
        }
        if (way > 0 ? sl_are_joined(edge, other) : sl_are_joined(other, edge)) {
            return other;
        }
    }
    return NULL;
}

#endif
