/*
 * The interface of the kernels that trace rays through the wall index. They rule out, in floats and
 * a block at a time, the edges that certainly miss a ray. ray_scan.h has their code.
 */
#ifndef SL_INDEX_RAY_KERNELS_H
#define SL_INDEX_RAY_KERNELS_H

#include "index/edge_grid.h"
#include "index/float_error.h"

/* Whether the kernels can trace this ray without overflowing or straying from their cells. */
static inline bool sl_can_walk(const sl_edge_grid *index, sl_vec from, sl_vec move)
{
    return sl_can_search_from(index, from) &&
           fabs(move.x) + fabs(move.y) + index->margin * SL_FURTHEST_MARGINS < SL_FLOAT_MAX_LENGTH;
}

/* Takes an edge, perhaps not for the first time, and returns the fraction of the ray that still
 * matters. A negative fraction ends the walk. */
typedef double sl_edge_visitor(void *state, const sl_edge *edge);

/* One ray on its way through the index. */
typedef struct sl_ray_walk {
    const sl_edge_grid *index;
    sl_vec from, move;
    double limit;
    sl_edge_visitor *visit;
    void *state;
    uint64_t work;
} sl_ray_walk;

enum { SL_PACKET_RAYS = 64, SL_MAX_CROSSINGS = 1024 };

typedef struct sl_crossings {
    uint32_t block;
    uint16_t ray;
    uint16_t lanes; /* a bit for each edge of the block that the ray surely crosses */
} sl_crossings;

/* Rays that are traced together in floats. The few that need exact tests are marked unsure. */
typedef struct sl_ray_packet {
    const sl_edge_grid *index;
    const double *rays; /* x0, y0, x1, y1 for each; a ray that is not finite is unsure */
    uint32_t ray_count;
    bool wants_first; /* a ray's crossings must include its first; otherwise any will do */
    bool unsure[SL_PACKET_RAYS];
    sl_crossings crossings[SL_MAX_CROSSINGS]; /* a sure ray with none meets no edge */
    uint32_t crossing_count;
    uint64_t work;
} sl_ray_packet;

typedef struct sl_ray_kernels {
    void (*walk)(sl_ray_walk *walk);
    void (*walk_one_cell)(sl_ray_walk *walk, const sl_grid *grid, sl_cell cell);
    void (*trace_packet)(sl_ray_packet *packet);
} sl_ray_kernels;

extern const sl_ray_kernels sl_ray_kernels_portable, sl_ray_kernels_avx2;

#endif
