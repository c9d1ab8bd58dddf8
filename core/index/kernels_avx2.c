/* kernel_portable.c, eight lanes at once. The build turns AVX2 on for this file alone. */
#include "index/grid_walk.h"

#if defined(__x86_64__)

#include <immintrin.h>

SL_ALWAYS_INLINE __m256 absolute(__m256 value)
{
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), value);
}

/* How far both values are from zero: positive if they are on opposite sides, else negative. */
SL_ALWAYS_INLINE __m256 straddle(__m256 first, __m256 second)
{
    return _mm256_min_ps(-_mm256_min_ps(first, second), _mm256_max_ps(first, second));
}

SL_ALWAYS_INLINE __m256 above(__m256 first, __m256 second)
{
    return _mm256_cmp_ps(first, second, _CMP_GT_OQ);
}

SL_ALWAYS_INLINE sl_lanes kernel(const sl_edge_block *block, const sl_probe *probe)
{
    __m256 x = _mm256_load_ps(block->x) - probe->x;
    __m256 y = _mm256_load_ps(block->y) - probe->y;
    __m256 dx = _mm256_load_ps(block->dx);
    __m256 dy = _mm256_load_ps(block->dy);
    __m256 turn = probe->dx * dy - probe->dy * dx;
    __m256 a_side = probe->dx * y - probe->dy * x;
    __m256 from_side = x * dy - y * dx;
    __m256 sides = straddle(a_side, a_side + turn);
    __m256 ends = straddle(from_side, from_side - probe->limit * turn);
    __m256 side_error = _mm256_set1_ps(probe->side_error);
    __m256 end_error = (absolute(dx) + absolute(dy)) * probe->end_error + SL_KERNEL_FLOOR;
    __m256 misses = _mm256_or_ps(above(-side_error, sides), above(-end_error, ends));
    __m256 crosses = _mm256_and_ps(above(sides, side_error), above(ends, end_error));
    return (sl_lanes){(unsigned)_mm256_movemask_ps(misses) ^ 0xffU,
                      (unsigned)_mm256_movemask_ps(crosses)};
}

void sl_sieve_avx2(sl_ray_packet *packet)
{
    sl_sieve_grids(packet, kernel);
}

void sl_walk_avx2(sl_walk *walk)
{
    sl_walk_grids(walk, kernel);
}

void sl_scan_avx2(sl_walk *walk, const sl_grid *grid, sl_cell cell)
{
    sl_probe probe = sl_make_probe(grid, walk->from, walk->move, 1);
    sl_scan_cell(walk, &probe, cell, kernel);
}

#endif
