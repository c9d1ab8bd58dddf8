/* An x and a y that take one instruction between them, for loops in which that shows. Operators
 * work on each axis, and give the same bits as they would on two doubles. */
#ifndef SL_GEOMETRY_AXES_H
#define SL_GEOMETRY_AXES_H

#include "geometry/vector.h"

#include <stdint.h>

typedef double sl_axes __attribute__((vector_size(2 * sizeof(double))));
typedef int64_t sl_axis_bits __attribute__((vector_size(2 * sizeof(int64_t))));
typedef int32_t sl_axis_ints __attribute__((vector_size(2 * sizeof(int32_t))));

static inline sl_axes sl_axes_of(sl_vec vector)
{
    return (sl_axes){vector.x, vector.y};
}

static inline sl_vec sl_vec_of(sl_axes axes)
{
    return (sl_vec){axes[0], axes[1]};
}

static inline sl_axes sl_axes_abs(sl_axes axes)
{
    return (sl_axes)((sl_axis_bits)axes & INT64_MAX);
}

static inline sl_axes sl_sizes_of(sl_vec vector)
{
    return sl_axes_abs(sl_axes_of(vector));
}

/* Left as loops, these two become one instruction each. */
static inline sl_axes sl_axes_min(sl_axes a, sl_axes b)
{
    sl_axes least = {0};
#pragma GCC unroll 1
    for (int axis = 0; axis < 2; axis++) {
        least[axis] = sl_min(a[axis], b[axis]);
    }
    return least;
}

static inline sl_axes sl_axes_max(sl_axes a, sl_axes b)
{
    sl_axes most = {0};
#pragma GCC unroll 1
    for (int axis = 0; axis < 2; axis++) {
        most[axis] = sl_max(a[axis], b[axis]);
    }
    return most;
}

#endif
