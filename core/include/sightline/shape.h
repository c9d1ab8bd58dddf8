/*
 * Shapes, and the questions that need no scene. Make shapes with the functions here: they reduce
 * one that collapses to the simpler shape it becomes, which the queries rely on.
 */
#ifndef SIGHTLINE_SHAPE_H
#define SIGHTLINE_SHAPE_H

#include <sightline/context.h>
#include <sightline/vector.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sl_shape_kind {
    SL_POINT,
    SL_SEGMENT,
    SL_POLYLINE,
    SL_CIRCLE, /* this and the following are solid */
    SL_CAPSULE,
    SL_POLYGON,
} sl_shape_kind;

/*
 * The vertices of a polyline (one open ring) or a polygon (the outer ring, then the holes).
 * Neighbouring points differ. A polygon's rings do not repeat their first point, have the solid on
 * the side that (-dy, dx) points to, and each have a vertex wherever they touch.
 */
typedef struct sl_outline {
    const sl_vec *points;
    const uint32_t *ring_ends; /* ring i is points[ring_ends[i - 1]] up to points[ring_ends[i]] */
    uint32_t point_count;
    uint32_t ring_count;
    sl_bounds bounds;
    bool convex; /* a polygon with no hole and no inward corner */
} sl_outline;

/* A zeroed shape is a point at the origin. Copies share the outline. */
typedef struct sl_shape {
    sl_shape_kind kind;
    sl_vec a, b;               /* the ends; equal for a point or a circle */
    double radius;             /* 0 but for a circle or a capsule */
    const sl_outline *outline; /* NULL but for a polyline or a polygon */
} sl_shape;

typedef struct sl_ring {
    const sl_vec *points;
    size_t count;
} sl_ring;

sl_shape sl_point(sl_vec at);
sl_shape sl_segment(sl_vec a, sl_vec b);
sl_shape sl_circle(sl_vec center, double radius);
sl_shape sl_capsule(sl_vec a, sl_vec b, double radius);

/* These copy their points into the context. */
sl_status sl_polyline(sl_context *context, const sl_vec *points, size_t count, sl_shape *shape);
sl_status sl_box(sl_context *context, sl_vec min, sl_vec max, sl_shape *shape);
sl_status sl_turned_box(sl_context *context, sl_vec center, sl_vec size, double angle,
                        sl_shape *shape);

/*
 * The first ring is the outside and the rest are holes, each in either winding. Repeated and
 * collinear points are allowed, and rings may touch at points. Edges that cross, or a hole outside
 * the solid, give SL_INVALID and a message that says where.
 */
sl_status sl_polygon(sl_context *context, const sl_ring *rings, size_t ring_count, sl_shape *shape);

/* The shape turned by `angle` about the origin, then moved by `position`. */
sl_status sl_shape_place(sl_context *context, const sl_shape *shape, sl_vec position, double angle,
                         sl_shape *placed);

sl_bounds sl_shape_bounds(const sl_shape *shape);

typedef struct sl_closest {
    sl_vec point; /* the query point itself when that is in or on a solid */
    double distance;
    double t;    /* from 0 at a segment's `a` to 1 at its `b` */
    bool inside; /* in or on a solid */
} sl_closest;

sl_status sl_closest_point(sl_context *context, sl_vec point, const sl_shape *shape,
                           sl_closest *closest);

typedef struct sl_relation {
    bool overlap;  /* a solid's interior meets the other shape, or two segments cross inside both */
    bool touching; /* any other contact */
    double distance;
    double depth;  /* with overlap: moving `a` by depth * normal separates the two, */
    sl_vec normal; /* by the shortest way when both are convex */
} sl_relation;

/* `overlap` and `touching` are decided exactly, on the doubles given. */
sl_status sl_relate(sl_context *context, const sl_shape *a, const sl_shape *b,
                    sl_relation *relation);

#ifdef __cplusplus
}
#endif

#endif
