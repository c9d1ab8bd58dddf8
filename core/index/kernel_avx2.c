/* kernel_portable.c, eight lanes at once. The build turns AVX2 on for this file alone. */
#include "index/grid_walk.h"

#if defined(__x86_64__)

#include <immintrin.h>

SL_ALWAYS_INLINE __m256 absolute(__m256 value)
{
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), value);
}

SL_ALWAYS_INLINE __m256 both_beyond(__m256 first, __m256 second, __m256 error)
{
    return _mm256_or_ps(_mm256_cmp_ps(_mm256_min_ps(first, second), error, _CMP_GT_OQ),
                        _mm256_cmp_ps(_mm256_max_ps(first, second), -error, _CMP_LT_OQ));
}

SL_ALWAYS_INLINE unsigned kernel(const sl_edge_block *block, const sl_probe *probe)
{
    __m256 x = _mm256_load_ps(block->x) - probe->x;
    __m256 y = _mm256_load_ps(block->y) - probe->y;
    __m256 dx = _mm256_load_ps(block->dx);
    __m256 dy = _mm256_load_ps(block->dy);
    __m256 turn = probe->dx * dy - probe->dy * dx;
    __m256 a_side = probe->dx * y - probe->dy * x;
    __m256 from_side = x * dy - y * dx;
    __m256 length = absolute(dx) + absolute(dy);
    __m256 misses =
        _mm256_or_ps(both_beyond(a_side, a_side + turn, _mm256_set1_ps(probe->side_error)),
                     both_beyond(from_side, from_side - probe->limit * turn,
                                 length * probe->end_error + SL_KERNEL_FLOOR));
    return (unsigned)_mm256_movemask_ps(misses) ^ 0xffU;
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
