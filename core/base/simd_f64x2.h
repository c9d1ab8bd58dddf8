/*
 * A vector of two doubles, usually an x and a y. Operators work on both at once, and give the same
 * bits as they would on each double alone.
 */
#ifndef SL_BASE_SIMD_F64X2_H
#define SL_BASE_SIMD_F64X2_H

#include <sightline/vector.h>

#include <stdint.h>

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

typedef double sl_f64x2 __attribute__((vector_size(2 * sizeof(double))));
typedef int64_t sl_i64x2 __attribute__((vector_size(2 * sizeof(int64_t))));
typedef int32_t sl_i32x2 __attribute__((vector_size(2 * sizeof(int32_t))));

static inline sl_f64x2 sl_f64x2_of(sl_vec vector)
{
    return (sl_f64x2){vector.x, vector.y};
}

static inline sl_vec sl_vec_of(sl_f64x2 pair)
{
    return (sl_vec){pair[0], pair[1]};
}

static inline sl_f64x2 sl_f64x2_abs(sl_f64x2 pair)
{
    return (sl_f64x2)((sl_i64x2)pair & INT64_MAX);
}

static inline sl_f64x2 sl_f64x2_abs_of(sl_vec vector)
{
    return sl_f64x2_abs(sl_f64x2_of(vector));
}

#if defined(__wasm_simd128__)

/* With a NaN, pmin and pmax give their first argument. */
static inline sl_f64x2 sl_f64x2_min(sl_f64x2 a, sl_f64x2 b)
{
    return (sl_f64x2)wasm_f64x2_pmin((v128_t)b, (v128_t)a);
}

static inline sl_f64x2 sl_f64x2_max(sl_f64x2 a, sl_f64x2 b)
{
    return (sl_f64x2)wasm_f64x2_pmax((v128_t)b, (v128_t)a);
}

#else

/* Compilers turn each of these two loops into one instruction, unless they unroll it first. */
static inline sl_f64x2 sl_f64x2_min(sl_f64x2 a, sl_f64x2 b)
{
    sl_f64x2 least = {0};
#pragma GCC unroll 1
    for (int i = 0; i < 2; i++) {
        least[i] = a[i] < b[i] ? a[i] : b[i];
    }
    return least;
}

static inline sl_f64x2 sl_f64x2_max(sl_f64x2 a, sl_f64x2 b)
{
    sl_f64x2 most = {0};
#pragma GCC unroll 1
    for (int i = 0; i < 2; i++) {
        most[i] = a[i] > b[i] ? a[i] : b[i];
    }
    return most;
}

#endif

#endif
