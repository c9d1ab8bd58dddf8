/*
 * The angular envelope: the nearest surface to an eye in every direction. It serves sight of
 * shapes, exposure and views, and finds a slit of any width without sampling. Walls that share a
 * vertex get the very same bearing for it, so no sight leaks through a joint.
 */
#ifndef SL_SIGHT_ANGULAR_ENVELOPE_H
#define SL_SIGHT_ANGULAR_ENVELOPE_H

#include "geometry/curve.h"
#include "geometry/edge.h"

/* A bearing stands in for an angle and needs no trigonometry: it rises from 0 to 4 in a turn. */
#define SL_FULL_TURN 4.0

double sl_bearing(sl_vec direction);

/* Not of unit length. */
sl_vec sl_bearing_direction(double bearing);

typedef enum sl_surface_kind {
    SL_BLIND,     /* at the eye itself, so nothing is seen */
    SL_FACE,      /* a straight line */
    SL_NEAR_ARC,  /* the near side of a circle */
    SL_RANGE_ARC, /* a circle around the eye */
} sl_surface_kind;

typedef struct sl_surface {
    sl_surface_kind kind;
    bool is_target;
    const sl_edge *edge; /* the edge that the surface belongs to, or NULL */
    sl_curve curve;      /* relative to the eye; a face runs anticlockwise */
    double height; /* for a face, origin x along; for a near arc, the tangent's length squared */
} sl_surface;

/* How many times `direction` fits between the eye and the surface. */
double sl_surface_depth(const sl_surface *surface, sl_vec direction);

typedef struct sl_span {
    double start, end; /* bearings */
    const sl_surface *surface;
} sl_span;

/* Spans in scratch memory. In an envelope they are in order and do not overlap. */
typedef SL_LIST(sl_span) sl_spans;

/* Adds the surface between two bearings, going anticlockwise. */
void sl_add_span(sl_context *context, sl_spans *spans, double start, double end,
                 const sl_surface *surface);

/* Adds the sides of the edges that face an eye outside every polygon. The spans borrow the edges.
 */
void sl_add_edge_spans(sl_context *context, sl_spans *spans, sl_vec eye, sl_edges edges,
                       bool is_target);

/* The nearest of the spans in every direction. It overwrites the spans given. */
sl_spans sl_lower_envelope(sl_context *context, sl_vec eye, sl_spans spans);

/* The nearer of two envelopes in every direction. A target wins where it is flush with a wall. */
sl_spans sl_merge_envelopes(sl_context *context, sl_vec eye, sl_spans first, sl_spans second);

double sl_span_degrees(const sl_span *span);

#endif
