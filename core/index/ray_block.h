/* The innermost kernel of the wall index: one ray against a block of edges, in floats. */
#ifndef SL_INDEX_RAY_BLOCK_H
#define SL_INDEX_RAY_BLOCK_H

#include "base/simd.h"
#include "index/ray_kernels.h"

/* A ray, relative to a grid's centre. */
typedef struct float_ray {
    float x, y, dx, dy;
    float limit;      /* the fraction of the ray that matters */
    float side_error; /* bounds the error in the side of the ray that a point is on */
    float end_error;  /* the same for the ray's ends against an edge, per unit of edge length */
} float_ray;

/* Each test takes fewer than 32 roundings, on terms no larger than `size` and `length`. */
static inline float_ray make_float_ray(const sl_grid *grid, sl_vec from, sl_vec move, double limit)
{
    sl_vec start = sl_sub(from, grid->center);
    double size = grid->spread + sl_magnitude(start) + SL_FLOAT_TINY_LENGTH;
    double length = fabs(move.x) + fabs(move.y) + SL_FLOAT_TINY_LENGTH;
    return (float_ray){
        .x = (float)start.x,
        .y = (float)start.y,
        .dx = (float)move.x,
        .dy = (float)move.y,
        .limit = (float)limit,
        .side_error = (float)(size * length * (2 * SL_FLOAT_ERROR)),
        .end_error = (float)((size + limit * length) * (2 * SL_FLOAT_ERROR)),
    };
}

/* Each field has a bit for each edge of a block. */
typedef struct block_hits {
    unsigned may_meet;
    unsigned crosses; /* surely, at a point inside both the ray and the edge */
} block_hits;

/* The distance from zero of the value nearer to zero: positive if the two have opposite signs. */
SL_ALWAYS_INLINE floats straddle(floats first, floats second)
{
    return min_floats(-min_floats(first, second), max_floats(first, second));
}

/* Two segments cross if each has its ends on opposite sides of the other. */
SL_ALWAYS_INLINE block_hits test_block(const sl_edge_block *block, const float_ray *ray)
{
    block_hits hits = {0, 0};
    for (unsigned lane = 0; lane < SL_BLOCK_EDGES; lane += FLOAT_LANES) {
        floats x = load_floats(&block->x[lane]) - ray->x;
        floats y = load_floats(&block->y[lane]) - ray->y;
        floats dx = load_floats(&block->dx[lane]);
        floats dy = load_floats(&block->dy[lane]);
        floats turn = ray->dx * dy - ray->dy * dx;
        floats a_side = ray->dx * y - ray->dy * x;
        floats from_side = x * dy - y * dx;
        floats sides = straddle(a_side, a_side + turn);
        floats ends = straddle(from_side, from_side - ray->limit * turn);
        floats side_error = splat(ray->side_error);
        floats end_error =
            (abs_floats(dx) + abs_floats(dy)) * ray->end_error + SL_FLOAT_SMALLEST_TRUSTED;
        ints misses = (sides < -side_error) | (ends < -end_error);
        hits.may_meet |= (sign_bits(misses) ^ ALL_LANES) << lane;
        hits.crosses |= sign_bits((sides > side_error) & (ends > end_error)) << lane;
    }
    return hits;
}

/* A bit for each round edge whose circle the ray surely misses. */
SL_ALWAYS_INLINE unsigned missed_round_edges(const sl_edge_block *block, const float_ray *ray)
{
    float square = ray->dx * ray->dx + ray->dy * ray->dy;
    unsigned missed = 0;
    for (unsigned lane = 0; lane < SL_BLOCK_EDGES; lane += FLOAT_LANES) {
        ints is_round = ~(load_floats(&block->x[lane]) <= INFINITY);
        floats x = load_floats(&block->dx[lane]) - ray->x;
        floats y = load_floats(&block->y[lane]) - ray->y;
        /* The side of the centre has one error, and the radius and the ray's length another. */
        floats reach = load_floats(&block->dy[lane]) * sqrtf(square) + 2 * ray->side_error;
        floats aside = abs_floats(ray->dx * y - ray->dy * x);
        floats ahead = ray->dx * x + ray->dy * y;
        floats outside = max_floats(aside, max_floats(-ahead, ahead - ray->limit * square));
        missed |= sign_bits(is_round & (outside > reach)) << lane;
    }
    return missed;
}

#endif
