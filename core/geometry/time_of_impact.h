/*
 * The time of impact (TOI) of a solid that moves in a straight line against one edge. Only an
 * overlap deeper than rounding stops the solid, so it can slide along, and leave, an edge that it
 * touches.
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

/* A face outranks a corner, so the seam between two flat walls does not deflect a ball. */
#define SL_FACE_PRIORITY 3.0
#define SL_CORNER_PRIORITY 2.0

typedef struct sl_toi {
    double distance;  /* that the body travels */
    double tolerance; /* impacts closer together than this are simultaneous */
    double priority;  /* among simultaneous impacts, the highest has the true normal */
    sl_vec point;
    sl_vec normal;
} sl_toi;

/* Returns whether the body hits the edge. */
bool sl_time_of_impact(const sl_sweep *sweep, const sl_edge *obstacle, sl_toi *toi);

/* The same, and quicker, for a disc whose radius is far above rounding. */
bool sl_disc_time_of_impact(const sl_sweep *sweep, const sl_edge *obstacle, sl_toi *toi);

/* Negative if the first is sooner, or simultaneous with a higher priority. A tie gives 0. */
int sl_compare_toi(const sl_toi *first, const sl_toi *second);

#endif
