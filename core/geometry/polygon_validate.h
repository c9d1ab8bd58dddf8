/* Checks exactly, in O(n log n) time, that a polygon's rings bound a solid and do not cross. */
#ifndef SL_GEOMETRY_POLYGON_VALIDATE_H
#define SL_GEOMETRY_POLYGON_VALIDATE_H

#include "base/list.h"
#include "geometry/vector.h"

typedef struct sl_ring_vertex {
    sl_vec point;
    uint32_t next;
    uint32_t ring; /* its place among the linked rings */
} sl_ring_vertex;

typedef struct sl_linked_ring {
    uint32_t first, count; /* its vertices as given; the sweep adds others at the list's end */
    size_t number;         /* its place in the caller's list, for messages */
    int winding;           /* 1 with the solid on its left, -1 on its right, 0 while unknown */
} sl_linked_ring;

/* The outer ring, then the holes. Each has three or more vertices, and turns at every one. */
typedef struct sl_linked_rings {
    SL_LIST(sl_ring_vertex) vertices;
    SL_LIST(sl_linked_ring) rings;
} sl_linked_rings;

/*
 * Finds each ring's winding, and links in a vertex wherever one lies inside an edge. Fails the call
 * with SL_INVALID where edges cross or coincide, or a hole leaves the solid.
 */
bool sl_validate_rings(sl_context *context, sl_linked_rings *linked);

#endif
