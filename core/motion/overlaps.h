/*
 * The overlaps of a body that could not be pushed out. A sweep cannot tell what stops a body that
 * is already inside an obstacle, so each overlap gives a half plane of directions that lead no
 * deeper, and sweeps skip the obstacle itself.
 */
#ifndef SL_MOTION_OVERLAPS_H
#define SL_MOTION_OVERLAPS_H

#include "motion/body.h"

/* Which part of an obstacle an overlap stands for. */
typedef enum sl_overlap_kind {
    SL_OVERLAP_WHOLE,  /* a convex obstacle */
    SL_OVERLAP_EDGE,   /* one edge of a polyline or of a concave polygon */
    SL_OVERLAP_BURIED, /* a concave polygon around the body's centre */
} sl_overlap_kind;

typedef struct sl_overlap {
    sl_overlap_kind kind;
    sl_edge edge;  /* always has the owner; has its ends too for SL_OVERLAP_EDGE */
    sl_vec point;  /* on the obstacle, near the body's centre */
    sl_vec normal; /* the shortest way out */
    double depth;
    bool is_concentric; /* every direction is as good as the normal */
} sl_overlap;

struct sl_overlaps {
    SL_LIST(sl_overlap) list;
    sl_indices whole;   /* the sorted owners of those that are not SL_OVERLAP_EDGE */
    sl_indices burying; /* the sorted owners of the solids around the body's centre */
    bool is_inexact;    /* something is concave, so the half planes alone promise nothing */
};

/* Measures the body's overlaps with these owners, which must be sorted, as `burying` must. */
sl_overlaps sl_measure_overlaps(sl_context *context, const sl_obstacles *obstacles,
                                const sl_body *body, sl_vec position, const sl_course *course,
                                sl_indices owners, sl_indices burying);

/* Whether the edge belongs to one of the overlaps. */
bool sl_overlaps_cover(const sl_overlaps *overlaps, const sl_edge *edge);

/* The deepest overlap, or NULL if there is none. */
const sl_overlap *sl_deepest_overlap(const sl_overlaps *overlaps);

/* Whether any of the obstacles' overlaps would be deeper with the body at this position. */
bool sl_goes_deeper(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                    sl_vec position);

/* The length of the shortest move that frees a body, with these edges, from a thing that it
 * overlaps. */
double sl_depth_in(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                   sl_edges edges, uint32_t owner);

#endif
