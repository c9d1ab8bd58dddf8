#include "index/disc_kernel.h"

#if defined(__x86_64__)

#include <immintrin.h>

#include "index/disc_scan.h"

static inline unsigned lanes_in_reach(const sl_float_discs *approximate, size_t first,
                                      sl_disc_probe probe)
{
    __m256 x = _mm256_loadu_ps(&approximate->x[first]) - probe.x;
    __m256 y = _mm256_loadu_ps(&approximate->y[first]) - probe.y;
    __m256 reach = _mm256_loadu_ps(&approximate->radius[first]) + probe.radius;
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(x * x + y * y, reach * reach, _CMP_LE_OQ));
}

/* Does the work of list_lanes for four lanes, whose first disc has the address in `base`. */
static inline size_t list_four(__m256i base, unsigned lanes, const sl_disc **list)
{
    enum { A = 0, B = sizeof(sl_disc), C = 2 * B, D = 3 * B };
    static const int64_t OFFSETS[16][4] = {
        {0}, {A},    {B},    {A, B},    {C},    {A, C},    {B, C},    {A, B, C},
        {D}, {A, D}, {B, D}, {A, B, D}, {C, D}, {A, C, D}, {B, C, D}, {A, B, C, D},
    };
    __m256i offsets = _mm256_loadu_si256((const void *)OFFSETS[lanes]);
    _mm256_storeu_si256((void *)list, base + offsets);
    return (size_t)__builtin_popcount(lanes);
}

static inline size_t list_lanes(const sl_disc *window, unsigned lanes, const sl_disc **list)
{
    __m256i base = _mm256_set1_epi64x((intptr_t)window);
    size_t count = list_four(base, lanes & 15, list);
    return count + list_four(base + 4 * (int64_t)sizeof *window, lanes >> 4, list + count);
}

void sl_scan_around_avx2(sl_context *context, const sl_tier *tier, sl_vec center, double reach,
                         sl_discs *found)
{
    scan_around(context, tier, center, reach, found);
}

void sl_scan_pairs_avx2(sl_context *context, const sl_tier *tier, sl_disc_pairs *pairs)
{
    scan_pairs(context, tier, pairs);
}

#endif
