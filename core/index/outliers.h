/* Estimates from a small sample which of many values are much larger than most. */
#ifndef SL_INDEX_OUTLIERS_H
#define SL_INDEX_OUTLIERS_H

#include <stddef.h>
#include <stdint.h>

enum {
    SL_OUTLIER_SAMPLES = 15,
    SL_OUTLIER_RATIO = 4, /* how much larger than most a value may be and not be an outlier */
};

/* Which of `count` items to take as the sample with this number. The picks are scattered by the
 * golden ratio, so that a periodic layout cannot bias them. */
static inline size_t sl_sample_index(size_t number, size_t count)
{
    uint32_t share = (uint32_t)number * UINT32_C(0x9e3779b9);
    return (size_t)((share * (uint64_t)count) >> 32);
}

/* Sorts the samples, which are not negative, and returns the largest value that is no outlier. At
 * least three samples in four are within that value. */
static inline double sl_outlier_limit(double samples[SL_OUTLIER_SAMPLES])
{
    for (size_t i = 1; i < SL_OUTLIER_SAMPLES; i++) {
        double sample = samples[i];
        size_t place = i;
        for (; place > 0 && samples[place - 1] > sample; place--) {
            samples[place] = samples[place - 1];
        }
        samples[place] = sample;
    }
    return SL_OUTLIER_RATIO * samples[SL_OUTLIER_SAMPLES * 3 / 4];
}

#endif
