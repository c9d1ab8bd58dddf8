/*
 * The interface of the kernels that search one tier of the entity index. They rule out, in floats
 * and eight at a time, the discs that certainly miss another. disc_scan.h has their code.
 */
#ifndef SL_INDEX_DISC_KERNELS_H
#define SL_INDEX_DISC_KERNELS_H

#include "index/entity_grid.h"

typedef SL_LIST(const sl_disc *) sl_discs;

/* A disc, and a bit for each of the discs from `window` on that may meet it. */
typedef struct sl_pair_mask {
    uint32_t disc, window, lanes;
} sl_pair_mask;

typedef struct sl_pair_batch {
    const sl_disc *discs, *others; /* the arrays that `disc` and `window` index */
    const sl_pair_mask *items;
    size_t count;
} sl_pair_batch;

/* Pairs are kept as masks, because in a dense crowd fresh memory costs more than the tests do. */
typedef struct sl_disc_pairs {
    SL_LIST(sl_pair_batch) batches;
    size_t count; /* of pairs */
} sl_disc_pairs;

typedef struct sl_disc_kernels {
    /* Appends the discs that may come within `reach` of the centre. */
    void (*around)(sl_context *context, const sl_tier *tier, sl_vec center, double reach,
                   sl_discs *found);
    /* Appends the pairs of the tier's own discs that may meet. */
    void (*pairs)(sl_context *context, const sl_tier *tier, sl_disc_pairs *pairs);
} sl_disc_kernels;

extern const sl_disc_kernels sl_disc_kernels_portable, sl_disc_kernels_avx2;

#endif
