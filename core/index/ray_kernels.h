/*
 * The kernels rule out, eight at a time and in floats, edges that certainly miss a segment. The
 * AVX2 and the portable one do the same operations in the same order, so they propose the same
 * edges, and results and counted work never depend on the processor.
 */
#ifndef SL_INDEX_KERNEL_H
#define SL_INDEX_KERNEL_H

#include "index/edge_grid.h"

#define SL_ALWAYS_INLINE static inline __attribute__((always_inline))

/* Beyond this size the kernels' products could overflow a float. */
#define SL_KERNEL_MAGNITUDE 1e18

static inline bool sl_can_walk(const sl_edge_grid *index, sl_vec from, sl_vec move)
{
    return sl_can_search_from(index, from) &&
           fabs(move.x) + fabs(move.y) + index->margin * SL_FURTHEST_MARGINS < SL_KERNEL_MAGNITUDE;
}

/* A segment in a grid's frame. */
typedef struct sl_probe {
    float x, y, dx, dy;
    float limit;      /* the fraction of it that matters */
    float side_error; /* bounds the error in which side of it a point is on */
    float end_error;  /* the same for its ends against an edge, per unit of the edge's length */
} sl_probe;

/* Each test takes fewer than 32 roundings of a float, on terms no larger than these. */
static inline sl_probe sl_make_probe(const sl_grid *grid, sl_vec from, sl_vec move, double limit)
{
    sl_vec start = sl_sub(from, grid->center);
    double size = grid->spread + sl_magnitude(start) + 0x1p-40;
    double length = fabs(move.x) + fabs(move.y) + 0x1p-40;
    return (sl_probe){
        .x = (float)start.x,
        .y = (float)start.y,
        .dx = (float)move.x,
        .dy = (float)move.y,
        .limit = (float)limit,
        .side_error = (float)(size * length * 0x1p-19),
        .end_error = (float)((size + limit * length) * 0x1p-19),
    };
}

/* Covers products that underflow. */
#define SL_KERNEL_FLOOR 0x1p-100F

/* A bit for each lane. */
typedef struct sl_lanes {
    unsigned may_meet;
    unsigned crosses; /* surely, at a point inside both */
} sl_lanes;

typedef sl_lanes sl_kernel(const sl_edge_block *block, const sl_probe *probe);

typedef struct sl_walk {
    const sl_edge_grid *index;
    sl_vec from, move;
    double limit;
    sl_edge_visitor *visit;
    void *state;
    uint64_t work;
} sl_walk;

/* Each is grid_walk.h compiled around one kernel. */
void sl_walk_portable(sl_walk *walk);
void sl_scan_portable(sl_walk *walk, const sl_grid *grid, sl_cell cell);
void sl_sieve_portable(sl_ray_packet *packet);
void sl_walk_avx2(sl_walk *walk);
void sl_sieve_avx2(sl_ray_packet *packet);
void sl_scan_avx2(sl_walk *walk, const sl_grid *grid, sl_cell cell);

#endif
