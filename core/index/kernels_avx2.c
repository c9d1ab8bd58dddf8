/* The indexes' kernels, compiled with AVX2, which the build turns on for files with this suffix. */
#include "index/disc_scan.h"
#include "index/ray_scan.h"
#include "index/sweep_scan.h"

const sl_ray_kernels sl_ray_kernels_avx2 = RAY_KERNELS;
const sl_disc_kernels sl_disc_kernels_avx2 = DISC_KERNELS;
const sl_sweep_kernels sl_sweep_kernels_avx2 = SWEEP_KERNELS;
