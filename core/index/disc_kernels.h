/*
 * The kernels rule out, eight at a time and in floats, discs that certainly miss another. The AVX2
 * and the portable one do the same operations in the same order, so they propose the same discs,
 * and results and counted work never depend on the processor.
 */
#ifndef SL_INDEX_DISC_KERNEL_H
#define SL_INDEX_DISC_KERNEL_H

#include "index/entity_grid.h"

/* A disc in a tier's frame, with its sl_padded_radius. */
typedef struct sl_disc_probe {
    float x, y, radius;
} sl_disc_probe;

/* Each is disc_scan.h compiled around one kernel. The first appends the discs that may come within
 * `reach` of a point; the second, the tier's own pairs. */
void sl_scan_around_portable(sl_context *context, const sl_tier *tier, sl_vec center, double reach,
                             sl_discs *found);
void sl_scan_pairs_portable(sl_context *context, const sl_tier *tier, sl_disc_pairs *pairs);
void sl_scan_around_avx2(sl_context *context, const sl_tier *tier, sl_vec center, double reach,
                         sl_discs *found);
void sl_scan_pairs_avx2(sl_context *context, const sl_tier *tier, sl_disc_pairs *pairs);

#endif
