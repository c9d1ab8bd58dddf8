/*
 * The edges that a line sweeping along x crosses, in order of y. It is a splay tree (Sleator and
 * Tarjan), so no input makes it slow, and the sweep's run of nearby events makes it quick.
 */
#ifndef SL_GEOMETRY_SWEEP_LINE_H
#define SL_GEOMETRY_SWEEP_LINE_H

#include "base/context.h"
#include "geometry/vector.h"

typedef struct sl_active_edge {
    sl_vec start, end; /* in the sweep's order: by x, then y */
    struct sl_active_edge *below, *above;
    uint32_t ring;
    uint32_t vertex;       /* the one that the edge leaves, in the ring's order */
    uint32_t region_above; /* the sweep's note of what lies just above it */
    bool forward;          /* the ring runs from `start` to `end` */
} sl_active_edge;

/* Zeroed, it is empty. The root of each tree is its edge nearest to the point, or NULL. */
typedef struct sl_sweep_line {
    sl_context *context;
    sl_vec point;
    sl_active_edge *lower; /* the edges that pass below the point */
    sl_active_edge *upper; /* those through it or above it */
} sl_sweep_line;

/* Moves on to a later point, which must not be beyond any edge's end. */
void sl_sweep_line_advance(sl_sweep_line *line, sl_vec point);

/* Removes the lowest edge that ends at or passes through the point. NULL when there is none. */
sl_active_edge *sl_sweep_line_take(sl_sweep_line *line);

/* Adds an edge that leaves the point, above those added since the last advance. */
void sl_sweep_line_add(sl_sweep_line *line, sl_active_edge *edge);

#endif
