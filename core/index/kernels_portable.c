/* The indexes' kernels, compiled for any processor. */
#include "index/disc_scan.h"
#include "index/ray_scan.h"
#include "index/sweep_scan.h"

const sl_ray_kernels sl_ray_kernels_portable = RAY_KERNELS;
const sl_disc_kernels sl_disc_kernels_portable = DISC_KERNELS;
const sl_sweep_kernels sl_sweep_kernels_portable = SWEEP_KERNELS;
