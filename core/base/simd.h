/*
 * Vectors as wide as the including file may use, so that a kernel is written once. Operators work
 * on them lane by lane, and a comparison gives -1 or 0. No result may depend on their width.
 */
#ifndef SL_BASE_SIMD_H
#define SL_BASE_SIMD_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__AVX2__)
enum { FLOAT_LANES = 8 };
#else
enum { FLOAT_LANES = 4 };
#endif
enum { SHORT_LANES = 2 * FLOAT_LANES, ALL_LANES = (1 << FLOAT_LANES) - 1 };

/* They may be read from and written to plain arrays, at any element. */
#define SL_VECTOR_OF(type, lanes)                                                                  \
    __attribute__((vector_size((lanes) * sizeof(type)), aligned(sizeof(type)), may_alias)) type

typedef SL_VECTOR_OF(float, FLOAT_LANES) floats;
typedef SL_VECTOR_OF(int32_t, FLOAT_LANES) ints;
typedef SL_VECTOR_OF(uint32_t, FLOAT_LANES) uints;
typedef SL_VECTOR_OF(int16_t, SHORT_LANES) shorts;
typedef SL_VECTOR_OF(uint16_t, SHORT_LANES) ushorts;

/* The header for the processor defines these. Given two NaNs, `lesser` and `greater` give one. */
static inline floats min_floats(floats a, floats b);
static inline floats max_floats(floats a, floats b);
static inline floats sqrt_floats(floats a);
static inline ints max_ints(ints a, ints b);
static inline shorts max_shorts(shorts a, shorts b);

/* Stops at INT16_MIN. A lane means nothing if its `b` is negative. */
static inline shorts subtract_saturated(shorts a, shorts b);

/* A bit for each negative lane, the first lane lowest. */
static inline unsigned sign_bits(ints lanes);

static inline size_t count_lanes(unsigned mask);

/* Writes the lanes whose bits are set, side by side. It may write a whole vector. */
static inline void compress_store(void *place, ints lanes, unsigned mask);

#if defined(__AVX2__)
#include "base/simd_avx2.h"
#else
#include "base/simd_portable.h"
#endif

static inline floats load_floats(const float *place)
{
    return *(const floats *)place;
}

static inline floats splat(float value)
{
    return value - (floats){0};
}

static inline ints lane_indices(uint32_t first)
{
    static const uint32_t STEPS[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return (ints)(*(const uints *)STEPS + first);
}

/* Which of the lanes from `first` lie before `end`. */
static inline ints lanes_below(size_t first, size_t end)
{
    return lane_indices((uint32_t)first) < (int32_t)end;
}

static inline floats abs_floats(floats a)
{
    return (floats)((ints)a & INT32_MAX);
}

/* Negates the lanes in which `sign` is negative. */
static inline floats times_sign(floats a, floats sign)
{
    return (floats)((ints)a ^ ((ints)sign & INT32_MIN));
}

static inline ints truncated(floats a)
{
    return __builtin_convertvector(a, ints);
}

static inline floats select_floats(ints mask, floats if_set, floats if_clear)
{
    return (floats)((mask & (ints)if_set) | (~mask & (ints)if_clear));
}

#endif
