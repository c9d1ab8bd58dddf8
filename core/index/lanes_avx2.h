/* What lanes.h declares, in AVX2. */
#ifndef SL_INDEX_LANES_AVX2_H
#define SL_INDEX_LANES_AVX2_H

#include <immintrin.h>

static inline floats lesser(floats a, floats b)
{
    return _mm256_min_ps(a, b);
}

static inline floats greater(floats a, floats b)
{
    return _mm256_max_ps(a, b);
}

static inline floats square_root(floats a)
{
    return _mm256_sqrt_ps(a);
}

static inline ints greater_ints(ints a, ints b)
{
    return (ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

static inline shorts greater_shorts(shorts a, shorts b)
{
    return (shorts)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

static inline shorts subtract_clamped(shorts a, shorts b)
{
    return (shorts)_mm256_subs_epi16((__m256i)a, (__m256i)b);
}

static inline unsigned sign_bits(ints lanes)
{
    return (unsigned)_mm256_movemask_ps((__m256)lanes);
}

/* The numbers of the set bits, a byte each. Each bit from the top down pushes its number in. */
#define SL_PUSH_LANE(bits, lane, later)                                                            \
    (((later) << ((bits) >> (lane)&1) * 8) + ((bits) >> (lane)&1) * (lane))
#define SL_HIGH_LANES(bits)                                                                        \
    SL_PUSH_LANE(bits, 4, SL_PUSH_LANE(bits, 5, SL_PUSH_LANE(bits, 6, SL_PUSH_LANE(bits, 7, 0ULL))))
#define SL_ORDER(bits)                                                                             \
    SL_PUSH_LANE(                                                                                  \
        bits, 0,                                                                                   \
        SL_PUSH_LANE(bits, 1, SL_PUSH_LANE(bits, 2, SL_PUSH_LANE(bits, 3, SL_HIGH_LANES(bits)))))
#define SL_4_ORDERS(n) SL_ORDER(n), SL_ORDER((n) + 1), SL_ORDER((n) + 2), SL_ORDER((n) + 3)
#define SL_16_ORDERS(n)                                                                            \
    SL_4_ORDERS(n), SL_4_ORDERS((n) + 4), SL_4_ORDERS((n) + 8), SL_4_ORDERS((n) + 12)
#define SL_64_ORDERS(n)                                                                            \
    SL_16_ORDERS(n), SL_16_ORDERS((n) + 16), SL_16_ORDERS((n) + 32), SL_16_ORDERS((n) + 48)

static const uint64_t LANE_ORDERS[256] = {SL_64_ORDERS(0ULL), SL_64_ORDERS(64ULL),
                                          SL_64_ORDERS(128ULL), SL_64_ORDERS(192ULL)};

static inline void write_chosen(void *place, ints lanes, unsigned chosen)
{
    __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)LANE_ORDERS[chosen]));
    _mm256_storeu_si256(place, _mm256_permutevar8x32_epi32((__m256i)lanes, order));
}

#endif
