/* A ray against one edge. Hit or miss is decided exactly, and so is the order of hits on straight
 * edges. */
#ifndef SL_GEOMETRY_RAY_H
#define SL_GEOMETRY_RAY_H

#include "geometry/edge.h"

/* The points after `from`, up to `to`. The two must differ. */
typedef struct sl_ray {
    sl_vec from, to;
    bool includes_end; /* a cast does; a line of sight does not */
} sl_ray;

/* The feature of the edge that a ray hits. */
typedef enum sl_ray_hit_kind {
    SL_MISS,
    SL_RAY_HIT_START, /* the ray begins in the edge, or runs along it from its start */
    SL_RAY_HIT_FACE,  /* a straight edge, between its ends */
    SL_RAY_HIT_A,     /* the end `a` of a straight edge */
    SL_RAY_HIT_B,
    SL_RAY_HIT_ROUND, /* a circle or a capsule */
} sl_ray_hit_kind;

/* Bounds the relative error of a hit's fraction: a quotient of two results of sl_accurate_cross. */
#define SL_FRACTION_ERROR 0x1p-40

typedef struct sl_ray_hit {
    sl_ray_hit_kind kind;
    double fraction;
    const sl_edge *edge;
} sl_ray_hit;

sl_ray_hit_kind sl_ray_test_edge(const sl_ray *ray, const sl_edge *edge);

/* The fraction of an SL_RAY_HIT_FACE. */
static inline double sl_crossing_fraction(const sl_ray *ray, const sl_edge *edge)
{
    return sl_min(sl_accurate_cross(edge->a, edge->b, ray->from, edge->a) /
                      sl_accurate_cross(edge->a, edge->b, ray->from, ray->to),
                  1);
}

/* How far along the ray a hit lies, from 0 to 1. */
double sl_ray_hit_fraction(const sl_ray *ray, const sl_edge *edge, sl_ray_hit_kind kind);

/* Negative if the first comes sooner, 0 if both are at one point. */
int sl_compare_ray_hits(const sl_ray *ray, const sl_ray_hit *first, const sl_ray_hit *second);

sl_vec sl_ray_hit_point(const sl_ray *ray, const sl_ray_hit *hit);
sl_vec sl_ray_hit_normal(const sl_ray *ray, const sl_ray_hit *hit);

/*
 * How far the edge leans towards the ray's start: the cosine between the reversed ray and the
 * edge's direction from the hit. Where several edges are hit at one point, the one that leans
 * furthest is the exposed surface and has the true normal; the others are seams behind it.
 */
double sl_ray_hit_lean(const sl_ray *ray, const sl_ray_hit *hit);

#endif
