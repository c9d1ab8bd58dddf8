/*
 * A solid moving in a straight line against one edge. It is stopped only by what it would overlap
 * by more than rounding, so it slides along, and leaves, what it touches.
 */
#ifndef SL_GEOMETRY_TIME_OF_IMPACT_H
#define SL_GEOMETRY_TIME_OF_IMPACT_H

#include "geometry/edge.h"

typedef struct sl_sweep {
    sl_edges body;    /* where it starts: a polygon, or edges with a radius */
    sl_vec direction; /* unit */
    double length;
    double size; /* of the body's coordinates */
} sl_sweep;

typedef struct sl_toi {
    double distance;
    double tolerance; /* touches closer together than this are simultaneous */
    double priority;  /* of simultaneous touches, the one with most has the true normal */
    sl_vec point;
    sl_vec normal;
} sl_toi;

bool sl_time_of_impact(const sl_sweep *sweep, const sl_edge *obstacle, sl_toi *toi);

/* Whether one touch is sooner or, when they are simultaneous, truer. Ties give 0. */
int sl_compare_toi(const sl_toi *first, const sl_toi *second);

#endif
