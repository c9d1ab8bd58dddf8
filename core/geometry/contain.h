/* Exact tests of points and directions against the boundary edges of one polygon. */
#ifndef SL_GEOMETRY_CONTAIN_H
#define SL_GEOMETRY_CONTAIN_H

#include "geometry/edge.h"

/* Given all the polygon's edges: SL_OVERLAPPING inside it, SL_TOUCHING on its boundary. */
sl_intersection sl_point_in_polygon(sl_context *context, sl_edges polygon, sl_vec point);

/* Where a step leads from a point on the boundary. */
typedef enum sl_heading {
    SL_HEADS_OUT,
    SL_HEADS_IN,
    SL_HEADS_WITH_EDGE,    /* along the boundary, with the solid on the left */
    SL_HEADS_AGAINST_EDGE, /* along the boundary, with the solid on the right */
} sl_heading;

/* The edges must include all of the polygon's that pass through `from`; others are ignored. */
sl_heading sl_heading_from(sl_edges polygon, sl_vec from, sl_vec towards);

/*
 * Whether a path crosses the edge once the path is shifted by (e, e^2) for a vanishing e. Shifted
 * paths meet no vertex and end on no edge, so counting crossings along a chain of them is exact.
 */
bool sl_shifted_path_crosses(sl_vec from, sl_vec to, const sl_edge *edge);

#endif
