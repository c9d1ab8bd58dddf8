/* The kernels of graph_kernels.h, compiled for any processor. */
#include "world/cull/graph_scan.h"

const sl_graph_kernels sl_graph_kernels_portable = {find_edges, classify};
