#include "index/shade_arcs.h"
#include "index/shade_gather.h"
#include "index/shade_wedges.h"

const sl_shade_kernels sl_shade_portable = {gather_discs, gather_edges, cast_arcs,  drop_hidden,
                                            cast_wedges,  light_discs,  find_before};
