/* The occlusion kernels, compiled for any processor. */
#include "sight/occlusion_coarse.h"
#include "sight/occlusion_fine.h"

const sl_occlusion_kernels sl_occlusion_portable = OCCLUSION_KERNELS;
