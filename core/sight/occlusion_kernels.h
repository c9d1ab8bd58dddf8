/*
 * The kernels that compare many walls with many targets for one eye. They work in floats measured
 * from the eye, and like the other kernels they only filter: each allows for all its rounding, and
 * leaves what is in doubt to exact tests. There are three steps, with a file for each:
 *
 *   shade_gather.h  copies what is in the eye's sector out of the indexes.
 *   shade_arcs.h    drops most hidden targets, by a coarse test in 16 bits.
 *   shade_wedges.h  decides nearly all the rest.
 */
#ifndef SL_SIGHT_OCCLUSION_KERNELS_H
#define SL_SIGHT_OCCLUSION_KERNELS_H

#include "index/edge_runs.h"
#include "index/entity_grid.h"

/* Bounds the error in an edge's end, as a share of the largest number that went into it. It allows
 * for eight roundings of a float, and there are five. */
#define SL_EDGE_ERROR 0x1p-21
/* Only the gathering may meet larger numbers, because the other steps multiply two of them. */
#define SL_MAX_OCCLUSION_EXTENT 0x1p55

/* No kernel takes more at once, so each array of discs or edges has as many to spare. */
enum { SL_KERNEL_PADDING = 16, SL_SHADOW_BLOCK = 8 };

static inline size_t sl_shadow_blocks(size_t count)
{
    return (count + SL_SHADOW_BLOCK - 1) / SL_SHADOW_BLOCK;
}

typedef struct sl_local_discs {
    float *x, *y, *radius;
    uint32_t *places; /* in the index's discs */
    size_t count;
    double largest; /* no true radius is more */
    float error;    /* in a centre, besides a share of its distance */
} sl_local_discs;

typedef struct sl_local_edges {
    float *a_x, *a_y, *b_x, *b_y; /* gathering leaves x NaN for a round edge */
    uint32_t *places;             /* in the index's block_edges */
    size_t count;
    float error; /* on either axis */
} sl_local_edges;

/* What eight walls surely hide. A number is in both halves of its word, ready to fill a vector. */
typedef struct sl_arcs {
    uint32_t start[SL_SHADOW_BLOCK], width[SL_SHADOW_BLOCK], nearness[SL_SHADOW_BLOCK];
} sl_arcs;

/* Eight walls from a anticlockwise to b, each scaled so that all have the same rounding. */
typedef struct sl_wedges {
    float a_x[SL_SHADOW_BLOCK], a_y[SL_SHADOW_BLOCK], b_x[SL_SHADOW_BLOCK], b_y[SL_SHADOW_BLOCK];
    float area[SL_SHADOW_BLOCK]; /* the cross product of a and b */
    float a_length[SL_SHADOW_BLOCK], b_length[SL_SHADOW_BLOCK], length[SL_SHADOW_BLOCK];
} sl_wedges;

typedef struct sl_shadows {
    sl_arcs *arcs;
    sl_wedges *wedges;
    size_t blocks;          /* of each */
    float error;            /* of the edges */
    float typical_distance; /* a usual distance to a target: any will do, but a fair one leaves less
                               doubt */
    bool for_discs; /* without it the wedges lack their lengths, and serve only for centres */
} sl_shadows;

/* The first is said of a whole disc, and the others of its centre. */
typedef enum sl_target_class {
    SL_OCCLUDED,
    SL_CENTER_OCCLUDED,
    SL_UNDECIDED,
    SL_CENTER_CLEAR,
    SL_CENTER_VISIBLE, /* with room to spare */
} sl_target_class;

typedef struct sl_occlusion_kernels {
    /* These two append what may meet the sector, and need room for all that they look at. */
    void (*gather_discs)(const sl_tier_rect *rect, const sl_sector *sector, sl_local_discs *discs);
    void (*gather_edges)(const sl_edge_grid *index, const sl_edge_runs *runs,
                         const sl_sector *sector, sl_local_edges *edges);
    /* It clears the spare edges, so it comes before cast_wedges. */
    void (*cast_arcs)(const sl_local_edges *edges, sl_arcs *arcs);
    void (*drop_occluded)(const sl_arcs *arcs, size_t blocks, sl_local_discs *discs);
    void (*cast_wedges)(const sl_local_edges *edges, const sl_shadows *shadows);
    /* Writes an sl_target_class for each disc. Returns how many it had to compare with the walls
     * twice. */
    size_t (*target_class)(const sl_shadows *shadows, const sl_local_discs *discs,
                           const sl_sector *sector, uint8_t *classes);
    /* Lists, in order, the walls that may hide some of a disc. Returns how many. */
    size_t (*find_occluders)(const sl_shadows *shadows, const sl_local_discs *discs, size_t disc,
                             uint32_t *found);
} sl_occlusion_kernels;

/* The same kernels, compiled for different processors. */
extern const sl_occlusion_kernels sl_occlusion_portable, sl_occlusion_avx2;

#endif
