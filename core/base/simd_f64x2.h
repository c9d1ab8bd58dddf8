/* Two doubles, usually an x and a y, that take one instruction between them. Operators work on
 * each, and give the same bits as they would on plain doubles. */
#ifndef SL_BASE_SIMD_F64X2_H
#define SL_BASE_SIMD_F64X2_H

#include "geometry/vector.h"

#include <stdint.h>

typedef double sl_duo __attribute__((vector_size(2 * sizeof(double))));
typedef int64_t sl_duo_bits __attribute__((vector_size(2 * sizeof(int64_t))));
typedef int32_t sl_duo_ints __attribute__((vector_size(2 * sizeof(int32_t))));

static inline sl_duo sl_duo_of(sl_vec vector)
{
    return (sl_duo){vector.x, vector.y};
}

static inline sl_vec sl_vec_of(sl_duo duo)
{
    return (sl_vec){duo[0], duo[1]};
}

static inline sl_duo sl_duo_abs(sl_duo duo)
{
    return (sl_duo)((sl_duo_bits)duo & INT64_MAX);
}

static inline sl_duo sl_sizes_of(sl_vec vector)
{
    return sl_duo_abs(sl_duo_of(vector));
}

/* Left as loops, these two become one instruction each. */
static inline sl_duo sl_duo_min(sl_duo a, sl_duo b)
{
    sl_duo least = {0};
#pragma GCC unroll 1
    for (int i = 0; i < 2; i++) {
        least[i] = sl_min(a[i], b[i]);
    }
    return least;
}

static inline sl_duo sl_duo_max(sl_duo a, sl_duo b)
{
    sl_duo most = {0};
#pragma GCC unroll 1
    for (int i = 0; i < 2; i++) {
        most[i] = sl_max(a[i], b[i]);
    }
    return most;
}

#endif
