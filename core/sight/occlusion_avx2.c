#include "sight/occlusion_coarse.h"
#include "sight/occlusion_fine.h"
#include "sight/occlusion_gather.h"

const sl_shade_kernels sl_shade_avx2 = {gather_discs, gather_edges, cast_arcs,  drop_hidden,
                                        cast_wedges,  light_discs,  find_before};
