/* The kernels of graph_kernels.h, compiled with AVX2. */
#include "world/cull/graph_scan.h"

const sl_graph_kernels sl_graph_kernels_avx2 = {find_edges, classify};
