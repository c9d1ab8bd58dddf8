/* A ray against one edge. Whether it hits is exact, and so is the order of straight hits. */
#ifndef SL_GEOMETRY_RAY_H
#define SL_GEOMETRY_RAY_H

#include "geometry/edge.h"

/* The points after `from`, up to `to`, which must differ from it. */
typedef struct sl_ray {
    sl_vec from, to;
    bool includes_end; /* a cast does; a line of sight does not */
} sl_ray;

typedef enum sl_ray_hit_kind {
    SL_MISS,
    SL_RAY_HIT_START, /* the ray begins in the edge, or runs along it from its start */
    SL_RAY_HIT_FACE,
    SL_RAY_HIT_A,
    SL_RAY_HIT_B,
    SL_RAY_HIT_ROUND,
} sl_ray_hit_kind;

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

double sl_ray_hit_fraction(const sl_ray *ray, const sl_edge *edge, sl_ray_hit_kind kind);

/* Negative if the first comes sooner, 0 if both are at one point. */
int sl_compare_ray_hits(const sl_ray *ray, const sl_ray_hit *first, const sl_ray_hit *second);

sl_vec sl_ray_hit_point(const sl_ray *ray, const sl_ray_hit *hit);
sl_vec sl_ray_hit_normal(const sl_ray *ray, const sl_ray_hit *hit);

/*
 * The cosine between the way back along the ray and the way that the edge runs from the hit. Of
 * the edges that meet at one point, the one that leans back most is exposed; a seam behind it is
 * not.
 */
double sl_ray_hit_lean(const sl_ray *ray, const sl_ray_hit *hit);

#endif
