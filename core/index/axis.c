/* Chooses between even and fitted bins for an axis of the entity index, and makes them. */
#include "index/axis.h"

#include <string.h>

#include "geometry/tolerance.h"

bool sl_sample_is_even(sl_context *context, sl_sample sample)
{
    /* In an even crowd, one bin in a million holds more than this by chance. */
    enum { FULLEST = 4 * SL_SAMPLES_PER_BIN };
    sl_axis axis = sl_axis_even(sample.extent, (uint32_t)(sample.count / SL_SAMPLES_PER_BIN));
    if (axis.bins == 1) {
        return true;
    }
    uint8_t *counts = sl_allocate_zeroed(context, &context->scratch, axis.bins, sizeof *counts);
    for (size_t i = 0; counts && i < sample.count; i++) {
        if (++counts[sl_even_bin(&axis, sample.values[i])] > FULLEST) {
            return false;
        }
    }
    return true;
}

sl_axis sl_axis_even(sl_range extent, uint32_t bins)
{
    double length = extent.high - extent.low;
    if (bins <= 1 || length < SL_SMALLEST_TRUSTED) {
        return (sl_axis){.extent = extent, .bins = 1};
    }
    return (sl_axis){
        .extent = extent, .scale = bins / length * (1 - SL_FORMULA_ERROR), .bins = bins};
}

static void merge(const double *from, size_t middle, size_t count, double *to)
{
    size_t left = 0;
    size_t right = middle;
    while (left < middle && right < count) {
        bool takes_right = from[right] < from[left];
        *to++ = sl_min(from[right], from[left]);
        right += takes_right;
        left += !takes_right;
    }
    size_t rest = left < middle ? left : right;
    memcpy(to, &from[rest], (middle - left + count - right) * sizeof *to);
}

/* A merge sort, several times as fast as qsort. Returns whichever array holds the result. */
static const double *sorted_values(double *values, double *spare, size_t count)
{
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t first = 0; first < count; first += 2 * width) {
            size_t left = count - first;
            merge(&values[first], left < width ? left : width, left < 2 * width ? left : 2 * width,
                  &spare[first]);
        }
        double *merged = spare;
        spare = values;
        values = merged;
    }
    return values;
}

bool sl_axis_fit(sl_context *context, sl_arena *arena, sl_sample sample, sl_axis *axis)
{
    size_t max_bins = sample.count / SL_SAMPLES_PER_BIN;
    double *spare = SL_SCRATCH(context, double, sample.count);
    double *cuts = sl_allocate(context, arena, max_bins + 1, sizeof *cuts);
    if (!spare || !cuts) {
        return false;
    }
    const double *sorted = sorted_values(sample.values, spare, sample.count);
    uint32_t bins = 1;
    cuts[0] = sample.extent.low;
    for (size_t i = 1; i < max_bins; i++) {
        cuts[bins] = sorted[i * SL_SAMPLES_PER_BIN];
        bins += cuts[bins] > cuts[bins - 1];
    }
    cuts[bins] = sample.extent.high;
    *axis = (sl_axis){.extent = sample.extent, .cuts = cuts, .bins = bins};
    return true;
}

sl_range sl_axis_span(const sl_axis *axis, uint32_t first, uint32_t last)
{
    assert(first <= last && last < axis->bins);
    if (axis->cuts) {
        return (sl_range){axis->cuts[first], axis->cuts[last + 1]};
    }
    sl_range extent = axis->extent;
    double width = (extent.high - extent.low) / axis->bins;
    double rounding = (fabs(extent.low) + fabs(extent.high)) * SL_FORMULA_ERROR;
    return (sl_range){extent.low + first * width - rounding,
                      extent.low + (last + 1) * width + rounding};
}
