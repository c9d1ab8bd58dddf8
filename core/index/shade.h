/*
 * Finds, in floats, how deep in shadow many discs lie as seen from one eye. Coordinates are
 * relative to the eye. Like the other kernels it only filters: results within SL_SHADE_ERROR times
 * the size of the coordinates decide nothing.
 */
#ifndef SL_INDEX_SHADE_H
#define SL_INDEX_SHADE_H

#include "geometry/edge.h"

#define SL_SHADE_ERROR 0x1p-18
enum { SL_SHADE_LANES = 8, SL_BLOCKS_IN_MASK = 8 };

/*
 * The shadows of eight edges. Each is bounded by three lines, with unit normals pointing into it:
 * the rays through the edge's two ends, and the edge's own line, which is `height` from the eye.
 */
typedef struct sl_shadows {
    float a_x[SL_SHADE_LANES], a_y[SL_SHADE_LANES];
    float b_x[SL_SHADE_LANES], b_y[SL_SHADE_LANES];
    float face_x[SL_SHADE_LANES], face_y[SL_SHADE_LANES];
    float height[SL_SHADE_LANES];
} sl_shadows;

/* Discs, in arrays that are a whole number of blocks long. */
typedef struct sl_shaded {
    float *x, *y;
    float *radius;
    float *depth; /* how far the centre is inside its deepest shadow; negative outside them all */
} sl_shaded;

typedef struct sl_shade_cone {
    float facing_x, facing_y;
    float cosine, sine; /* of half the fov; both 0 for no cone */
} sl_shade_cone;

typedef struct sl_shade_kernels {
    /* Starts the discs: with no depth, or if surely outside the cone, too deep to keep. */
    void (*clip)(const sl_shaded *discs, size_t blocks, const sl_shade_cone *cone, float error);
    /* Of up to 64 discs from block `first`, returns a bit for each that no shadow surely covers. */
    uint64_t (*survivors)(const sl_shaded *discs, size_t first, size_t blocks, float error);
    /* Works out the shadows of the edges' cores. */
    void (*cast)(const sl_edge *const *edges, size_t blocks, sl_vec eye, float error,
                 sl_shadows *shadows);
    /* Deepens the discs by the shadows. */
    void (*shade)(const sl_shadows *shadows, size_t blocks, const sl_shaded *discs,
                  size_t disc_blocks);
    /* Of up to 64 shadows, returns a bit for each that the point is deeper in than `least`. */
    uint64_t (*find)(const sl_shadows *shadows, size_t blocks, float x, float y, float least);
} sl_shade_kernels;

/* Both are shade_kernels.h, compiled for different processors. */
extern const sl_shade_kernels sl_shade_portable, sl_shade_avx2;

#endif
