/* Exact tests of points and directions against the boundary edges of one polygon. */
#ifndef SL_GEOMETRY_CONTAIN_H
#define SL_GEOMETRY_CONTAIN_H

#include "geometry/edge.h"

/* Takes all of a polygon's edges. A point inside is SL_OVERLAPPING, and one on an edge SL_TOUCHING.
 */
sl_intersection sl_point_in_polygon(sl_context *context, sl_edges polygon, sl_vec point);

/* Where an infinitely small step leads from a point on a polygon's boundary. */
typedef enum sl_heading {
    SL_HEADS_OUT,
    SL_HEADS_IN,
    SL_HEADS_WITH_EDGE,    /* along the boundary, with the solid on the left */
    SL_HEADS_AGAINST_EDGE, /* along the boundary, with the solid on the right */
} sl_heading;

/* The edges must include all of the polygon's that pass through `from`; others are ignored. */
sl_heading sl_heading_from(sl_edges polygon, sl_vec from, sl_vec towards);

/*
 * Whether a path crosses the edge after being shifted by (e, e^2) for an infinitely small e
 * (simulation of simplicity). A shifted path passes through no vertex and ends on no edge, so the
 * count of crossings along a chain of paths is exact.
 */
bool sl_shifted_path_crosses(sl_vec from, sl_vec to, const sl_edge *edge);

#endif
