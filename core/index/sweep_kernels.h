/*
 * The interface of the kernel that finds the few edges near a move. It rules out, in floats
 * and a block at a time, those that certainly lie clear of it. sweep_scan.h has its code.
 */
#ifndef SL_INDEX_SWEEP_KERNELS_H
#define SL_INDEX_SWEEP_KERNELS_H

#include "base/simd_f64x2.h"
#include "index/edge_grid.h"

enum { SL_FEW_EDGES = 32 };

typedef struct sl_edge_sweep {
    const sl_edge_grid *index;
    sl_f64x2 from, to, half; /* as in sl_swept_box */
    double radius;           /* by which the box is grown, with round corners */
    bool stops_early;        /* whether it is for find_first */
    double share;            /* of the path that matters, which find_first may lower */
    uint64_t work;
    size_t count;
    uint32_t numbers[SL_FEW_EDGES]; /* rising */
} sl_edge_sweep;

typedef struct sl_sweep_kernels {
    /* Returns false if there are more than a few edges, or the numbers are too large for floats. */
    bool (*find_few)(sl_edge_sweep *sweep);
    /* The same for a disc, whose path it cuts a little beyond the first edge that it likely hits.
     */
    bool (*find_first)(sl_edge_sweep *sweep);
    /* True only if no polygon is around the point. The index must have polygons. */
    bool (*is_outside)(const sl_edge_grid *index, sl_vec point);
} sl_sweep_kernels;

extern const sl_sweep_kernels sl_sweep_kernels_portable, sl_sweep_kernels_avx2;

#endif
