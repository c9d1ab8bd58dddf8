/* The occlusion kernels, compiled with AVX2, which the build turns on for files with this suffix.
 */
#include "sight/occlusion_coarse.h"
#include "sight/occlusion_fine.h"

const sl_occlusion_kernels sl_occlusion_avx2 = OCCLUSION_KERNELS;
