#include "sight/occlusion_coarse.h"
#include "sight/occlusion_fine.h"
#include "sight/occlusion_gather.h"

const sl_occlusion_kernels sl_occlusion_portable = {gather_discs,  gather_edges, cast_arcs,
                                                    drop_occluded, cast_wedges,  classify_discs,
                                                    find_occluders};
