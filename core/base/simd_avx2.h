/* The operations that simd.h declares, in AVX2. */
#ifndef SL_BASE_SIMD_AVX2_H
#define SL_BASE_SIMD_AVX2_H

#include <immintrin.h>

static inline floats min_floats(floats a, floats b)
{
    return _mm256_min_ps(a, b);
}

static inline floats max_floats(floats a, floats b)
{
    return _mm256_max_ps(a, b);
}

static inline floats sqrt_floats(floats a)
{
    return _mm256_sqrt_ps(a);
}

static inline ints max_ints(ints a, ints b)
{
    return (ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

static inline shorts max_shorts(shorts a, shorts b)
{
    return (shorts)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

static inline int32_t greatest_lane(ints lanes)
{
    __m128i four = _mm_max_epi32(_mm256_castsi256_si128((__m256i)lanes),
                                 _mm256_extracti128_si256((__m256i)lanes, 1));
    __m128i two = _mm_max_epi32(four, _mm_unpackhi_epi64(four, four));
    return _mm_cvtsi128_si32(_mm_max_epi32(two, _mm_srli_epi64(two, 32)));
}

static inline shorts subtract_saturated(shorts a, shorts b)
{
    return (shorts)_mm256_subs_epi16((__m256i)a, (__m256i)b);
}

static inline unsigned sign_bits(ints lanes)
{
    return (unsigned)_mm256_movemask_ps((__m256)lanes);
}

static inline size_t count_lanes(unsigned mask)
{
    return (size_t)__builtin_popcount(mask);
}

/*
 * For each mask, the numbers of its set bits, a byte each, lowest first. SL_ORDERS_n expands to the
 * entries for every value of the n low bits, given the bytes `later` for the higher bits.
 */
#define SL_ORDERS_1(later) (later), (later) << 8
#define SL_ORDERS_2(later) SL_ORDERS_1(later), SL_ORDERS_1((later) << 8 | 1)
#define SL_ORDERS_3(later) SL_ORDERS_2(later), SL_ORDERS_2((later) << 8 | 2)
#define SL_ORDERS_4(later) SL_ORDERS_3(later), SL_ORDERS_3((later) << 8 | 3)
#define SL_ORDERS_5(later) SL_ORDERS_4(later), SL_ORDERS_4((later) << 8 | 4)
#define SL_ORDERS_6(later) SL_ORDERS_5(later), SL_ORDERS_5((later) << 8 | 5)
#define SL_ORDERS_7(later) SL_ORDERS_6(later), SL_ORDERS_6((later) << 8 | 6)
static const uint64_t LANE_ORDERS[256] = {SL_ORDERS_7(0ULL), SL_ORDERS_7(7ULL)};

static inline void compress_store(void *place, ints lanes, unsigned mask)
{
    __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)LANE_ORDERS[mask]));
    _mm256_storeu_si256(place, _mm256_permutevar8x32_epi32((__m256i)lanes, order));
}

static inline void compress_addresses(void *place, const void *items, uint32_t size, unsigned mask)
{
    __m256i base = _mm256_set1_epi64x((intptr_t)items);
    for (size_t half = 0; half < 2; half++) {
        __m256i order =
            _mm256_cvtepu8_epi64(_mm_loadu_si32((const char *)&LANE_ORDERS[mask] + 4 * half));
        _mm256_storeu_si256((__m256i *)place + half,
                            base + _mm256_mul_epu32(order, _mm256_set1_epi64x(size)));
    }
}

#endif
