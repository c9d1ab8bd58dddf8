/*
 * The vector types and operations that every kernel is written over. A kernel is compiled twice:
 * with AVX2, where a vector has eight floats, and portably, where it has four. Operators work lane
 * by lane, and a comparison gives -1 or 0. No result may depend on the width.
 */
#ifndef SL_BASE_SIMD_H
#define SL_BASE_SIMD_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

/*
 * For the parts of a kernel, which are only fast once their arguments are known. A build for size,
 * such as WebAssembly's, leaves the choice to the compiler.
 */
#ifdef __OPTIMIZE_SIZE__
#define SL_ALWAYS_INLINE static inline
#else
#define SL_ALWAYS_INLINE static inline __attribute__((always_inline))
#endif

#if defined(__AVX2__)
enum { FLOAT_LANES = 8 };
#else
enum { FLOAT_LANES = 4 };
#endif
enum { SHORT_LANES = 2 * FLOAT_LANES, ALL_LANES = (1 << FLOAT_LANES) - 1 };

/* A vector type that may be loaded from and stored to any element of an ordinary array. */
#define SL_VECTOR_OF(type, lanes)                                                                  \
    __attribute__((vector_size((lanes) * sizeof(type)), aligned(sizeof(type)), may_alias)) type

typedef SL_VECTOR_OF(float, FLOAT_LANES) floats;
typedef SL_VECTOR_OF(int32_t, FLOAT_LANES) ints;
typedef SL_VECTOR_OF(uint32_t, FLOAT_LANES) uints;
typedef SL_VECTOR_OF(int16_t, SHORT_LANES) shorts;
typedef SL_VECTOR_OF(uint16_t, SHORT_LANES) ushorts;

/* The headers included below define these. With a NaN, a minimum or maximum gives `b`. */
static inline floats min_floats(floats a, floats b);
static inline floats max_floats(floats a, floats b);
static inline floats sqrt_floats(floats a);
static inline ints max_ints(ints a, ints b);
static inline shorts max_shorts(shorts a, shorts b);

static inline int32_t greatest_lane(ints lanes);

/* a - b, but no less than INT16_MIN. A lane is meaningless if its `b` is negative. */
static inline shorts subtract_saturated(shorts a, shorts b);

/* A bit for each negative lane, the first lane lowest. */
static inline unsigned sign_bits(ints lanes);

static inline size_t count_lanes(unsigned mask);

/* Stores the lanes whose bits are set, side by side. There must be room for a whole vector. */
static inline void compress_store(void *place, ints lanes, unsigned mask);

/* Stores the addresses of those of eight items whose bits are set. There must be room for eight. */
static inline void compress_addresses(void *place, const void *items, uint32_t size, unsigned mask);

#if defined(__AVX2__)
#include "base/simd_avx2.h"
#elif defined(__wasm_simd128__)
#include "base/simd_wasm.h"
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

/*
 * For WebAssembly, clang before 16 turns a value that is loaded and then broadcast into one load
 * that it may move past a store. So a count, which a kernel may change, is hidden from it first.
 */
static inline uint32_t opaque_count(uint32_t count)
{
#if defined(__wasm_simd128__) && __clang_major__ < 16
    __asm__("" : "+r"(count));
#endif
    return count;
}

static inline ints lane_indices(uint32_t first)
{
    static const uint32_t STEPS[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return (ints)(*(const uints *)STEPS + opaque_count(first));
}

/* Which of the lanes from `first` lie before `end`. */
static inline ints lanes_below(size_t first, size_t end)
{
    return lane_indices((uint32_t)first) < (int32_t)opaque_count((uint32_t)end);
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
