/*
 * The edges that a line sweeping along x crosses, in order of y. It is a splay tree (Sleator and
 * Tarjan), so no input makes it slow, and the sweep's run of nearby events makes it quick.
 */
#ifndef SL_GEOMETRY_SWEEP_LINE_H
#define SL_GEOMETRY_SWEEP_LINE_H

#include "base/context.h"
#include "geometry/vector.h"

typedef struct sl_front_edge {
    sl_vec start, end; /* in the sweep's order: by x, then y */
    struct sl_front_edge *below, *above;
    uint32_t ring;
    uint32_t vertex;       /* the one that the edge leaves, in the ring's order */
    uint32_t region_above; /* the sweep's note of what lies just above it */
    bool forward;          /* the ring runs from `start` to `end` */
} sl_front_edge;

/* Zeroed, it is empty. The root of each tree is its edge nearest to the point, or NULL. */
typedef struct sl_front {
    sl_context *context;
    sl_vec point;
    sl_front_edge *lower; /* the edges that pass below the point */
    sl_front_edge *upper; /* those through it or above it */
} sl_front;

/* Moves on to a later point, which must not be beyond any edge's end. */
void sl_front_advance(sl_front *front, sl_vec point);

/* Removes the lowest edge that ends at or passes through the point. NULL when there is none. */
sl_front_edge *sl_front_take(sl_front *front);

/* Adds an edge that leaves the point, above those added since the last advance. */
void sl_front_add(sl_front *front, sl_front_edge *edge);

#endif
