/*
 * One axis of the entity index, cut into bins. A crowd that is spread out gets even bins, found
 * by a multiplication. Any other is cut where it is dense, and its bins are found by a search.
 */
#ifndef SL_INDEX_AXIS_H
#define SL_INDEX_AXIS_H

#include "base/context.h"
#include "geometry/vector.h"

typedef struct sl_axis {
    sl_range extent;    /* of the crowd; the outermost bins also hold what lies beyond it */
    double scale;       /* even bins to a unit, rounded down to keep the far end in the last bin */
    const double *cuts; /* where each bin begins, and the last ends; NULL when they are even */
    uint32_t bins;
} sl_axis;

/* Coordinates drawn from the crowd. */
typedef struct sl_sample {
    double *values;
    size_t count;
    sl_range extent; /* of the whole crowd */
} sl_sample;

enum { SL_SAMPLES_PER_BIN = 4 };

/* Whether even bins would share the crowd out fairly. */
bool sl_sample_is_even(sl_context *context, sl_sample sample);

sl_axis sl_axis_even(sl_range extent, uint32_t bins);

/* Gives each bin the same share of the sample, whose values it overwrites. */
bool sl_axis_fit(sl_context *context, sl_arena *arena, sl_sample sample, sl_axis *axis);

/* The bin of an even axis that holds a value within its extent. */
static inline uint32_t sl_even_bin(const sl_axis *axis, double value)
{
    return (uint32_t)((value - axis->extent.low) * axis->scale);
}

/* The bin never decreases as the value increases. Searches rely on nothing else. */
static inline uint32_t sl_axis_bin(const sl_axis *axis, double value)
{
    if (!axis->cuts) {
        return sl_even_bin(axis, sl_clamp(value, axis->extent.low, axis->extent.high));
    }
    uint32_t bin = 0;
    for (uint32_t left = axis->bins; left > 1;) {
        uint32_t half = left / 2; /* no branch, which here would be unpredictable */
        bin += axis->cuts[bin + half] <= value ? half : 0;
        left -= half;
    }
    return bin;
}

/* A range that holds every value of the crowd in the bins from `first` to `last`. */
sl_range sl_axis_span(const sl_axis *axis, uint32_t first, uint32_t last);

#endif
