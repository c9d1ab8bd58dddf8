/*
 * The status of a plane sweep: the edges that a line moving along x crosses, in order of y. They
 * are kept in a splay tree (Sleator and Tarjan), which has no bad input and favours nearby events.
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
    uint32_t region_above; /* for the caller: the region just above the edge */
    bool forward;          /* the ring runs from `start` to `end` */
} sl_active_edge;

/* A zeroed line is empty. The root of each tree is its edge nearest to the point, or NULL. */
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
