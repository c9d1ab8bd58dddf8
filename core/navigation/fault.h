/* A fault is a place where a path descends towards a one-way edge, so that a cast would stop it. */
#ifndef SL_NAVIGATION_FAULT_H
#define SL_NAVIGATION_FAULT_H

#include "navigation/rail.h"

/*
 * A way that is only just shut would call for more rails without end. So once a route has a fault
 * that is smaller than this, the relaxed rule bans it instead.
 */
#define SL_LEAST_FAULT 0x1p-12

typedef struct sl_fault {
    const sl_edge *edge;
    sl_range gap; /* between the rails that it lies between */
    /* The gap's width times the overlap's depth, both in radii: about what the path gains by it. */
    double size;
} sl_fault;

typedef SL_LIST(sl_fault) sl_faults;

/* One leg of a path, or if that is NULL, one turn. */
typedef struct sl_path_piece {
    const sl_path_leg *leg;
    const sl_turn *turn;
    double radius; /* of the disc */
} sl_path_piece;

/* Returns false if the edge does not stop the piece. */
bool sl_find_fault(sl_rails rails, const sl_edge *edge, sl_path_piece piece, sl_fault *fault);

/* Whether the fault is smaller than one of these, and in or beside its gap. */
bool sl_is_banned(const sl_fault *fault, sl_faults banned);

bool sl_relaxed_rule_stops(sl_rails rails, sl_faults banned, const sl_edge *edge,
                           sl_path_piece piece);

/*
 * Whether the piece starts outside a blunt, convex ring of one-way edges that all face out.
 * Nothing gets in, so rails would only show that slowly, and the strict rule can apply at once.
 */
bool sl_starts_outside_ring(const sl_shape *wall, sl_path_piece piece);

#endif
