/*
 * The interface of the kernels that compare many walls with many targets for one observer. They
 * work in floats measured from the eye, and only filter: each allows for its rounding, and leaves
 * what is undecided to exact tests. There are three steps, with a file for each:
 *
 *   occlusion_gather.h  copies what is in the observer's sector out of the indexes.
 *   occlusion_coarse.h  drops most occluded targets, by a test in 16 bits.
 *   occlusion_fine.h    classifies nearly all the rest.
 */
#ifndef SL_SIGHT_OCCLUSION_KERNELS_H
#define SL_SIGHT_OCCLUSION_KERNELS_H

#include "index/edge_runs.h"
#include "index/entity_grid.h"

/* Bounds the error in an edge's end, as a share of the largest number that went into it. It allows
 * for eight roundings of a float, and there are five. */
#define SL_EDGE_ERROR (SL_FLOAT_ERROR / 2.0)
/* The largest coordinate after gathering. Sums of a few products of two such numbers are finite. */
#define SL_MAX_OCCLUSION_EXTENT 0x1p55

enum {
    SL_KERNEL_PADDING = 16, /* spare items at the end of each array: the most read at once */
    SL_SHADOW_BLOCK = 8,    /* the walls in one sl_arcs or sl_wedges */
};

static inline size_t sl_shadow_blocks(size_t count)
{
    return (count + SL_SHADOW_BLOCK - 1) / SL_SHADOW_BLOCK;
}

/* Targets, relative to the eye. */
typedef struct sl_local_discs {
    float *x, *y, *radius;
    uint32_t *places; /* the number of each among the discs that it was copied from */
    size_t count;
    double largest; /* the largest true radius */
    float error;    /* in a centre, besides a share of its distance */
} sl_local_discs;

/* Edges, relative to the eye. */
typedef struct sl_local_edges {
    float *a_x, *a_y, *b_x, *b_y; /* gathering leaves x NaN for a round edge */
    float *caps;                  /* of silhouettes; NULL if all the edges are straight */
    uint32_t *places;             /* in the index's block_edges */
    size_t count;
    float error; /* on either axis */
} sl_local_edges;

/* The arcs that eight walls surely hide. Each number fills both halves of its word, for splatting.
 */
typedef struct sl_arcs {
    uint32_t start[SL_SHADOW_BLOCK], width[SL_SHADOW_BLOCK], nearness[SL_SHADOW_BLOCK];
} sl_arcs;

/* Eight walls from a anticlockwise to b, each scaled so that all have the same rounding. */
typedef struct sl_wedges {
    float a_x[SL_SHADOW_BLOCK], a_y[SL_SHADOW_BLOCK], b_x[SL_SHADOW_BLOCK], b_y[SL_SHADOW_BLOCK];
    float area[SL_SHADOW_BLOCK]; /* the cross product of a and b */
    float a_length[SL_SHADOW_BLOCK], b_length[SL_SHADOW_BLOCK], length[SL_SHADOW_BLOCK];
    float cap[SL_SHADOW_BLOCK]; /* times the length */
} sl_wedges;

typedef struct sl_shadows {
    sl_arcs *arcs;
    sl_wedges *wedges;
    size_t blocks;          /* of each */
    float error;            /* of the edges */
    float typical_distance; /* to a target; a poor guess only leaves more undecided */
    bool for_discs; /* otherwise the wedges lack their lengths, and serve only for centres */
    bool has_caps;  /* otherwise they lack their caps */
} sl_shadows;

typedef enum sl_target_class {
    SL_OCCLUDED,        /* the whole disc is behind one wall */
    SL_CENTER_OCCLUDED, /* but perhaps not its rim */
    SL_UNDECIDED,       /* the centre is close to the border of a shadow */
    SL_CENTER_CLEAR,    /* of every shadow */
    SL_CENTER_VISIBLE,  /* and also well inside the sector */
} sl_target_class;

typedef struct sl_occlusion_kernels {
    /* These two append what may meet the sector, and need room for all that they look at. */
    void (*gather_discs)(const sl_tier_rect *rect, const sl_sector *sector, sl_local_discs *discs);
    void (*gather_edges)(const sl_edge_grid *index, const sl_edge_runs *runs,
                         const sl_sector *sector, sl_local_edges *edges);
    /* This also clears the padding of the edges, so it must come before cast_wedges. */
    void (*cast_arcs)(const sl_local_edges *edges, sl_arcs *arcs);
    void (*drop_occluded)(const sl_arcs *arcs, size_t blocks, sl_local_discs *discs);
    void (*cast_wedges)(const sl_local_edges *edges, const sl_shadows *shadows);
    /* Writes an sl_target_class for each disc. Returns how many second passes over the walls it
     * made. */
    size_t (*classify)(const sl_shadows *shadows, const sl_local_discs *discs,
                       const sl_sector *sector, uint8_t *classes);
    /* Lists, in order, the walls that may hide some of a disc. Returns how many. */
    size_t (*find_occluders)(const sl_shadows *shadows, const sl_local_discs *discs, size_t disc,
                             uint32_t *found);
} sl_occlusion_kernels;

/* The same kernels, compiled for different processors. */
extern const sl_occlusion_kernels sl_occlusion_portable, sl_occlusion_avx2;

#endif
