/*
 * The layout of a wall graph, and the interface of the kernels that read it. They work in floats,
 * and only filter: what they settle, the searches would settle the same way. See wall_graph.h.
 */
#ifndef SL_WORLD_CULL_GRAPH_KERNELS_H
#define SL_WORLD_CULL_GRAPH_KERNELS_H

#include "index/float_error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SL_GRAPH_EDGES = 384,
    SL_GRAPH_CHAINS = 128,
    SL_GRAPH_PADDING = 8, /* spare items at the end of each array: the most read at once */
    SL_EDGE_ROOM = SL_GRAPH_EDGES + SL_GRAPH_PADDING,
    SL_CHAIN_ROOM = SL_GRAPH_CHAINS + SL_GRAPH_PADDING,
    SL_GRAPH_TARGETS = 64,
};

typedef struct sl_graph_edges {
    float a_x[SL_EDGE_ROOM], a_y[SL_EDGE_ROOM], b_x[SL_EDGE_ROOM], b_y[SL_EDGE_ROOM];
    float normal_x[SL_EDGE_ROOM], normal_y[SL_EDGE_ROOM];
    float offset[SL_EDGE_ROOM]; /* of the edge's line, along the normal */
} sl_graph_edges;

/* A chain is a run of one wall's edges, each of which starts where the last one ends. */
typedef struct sl_graph_chains {
    float min_x[SL_CHAIN_ROOM], min_y[SL_CHAIN_ROOM], max_x[SL_CHAIN_ROOM], max_y[SL_CHAIN_ROOM];
    float radius[SL_CHAIN_ROOM];
    int32_t blocks[SL_CHAIN_ROOM];  /* sl_channel bits */
    uint32_t starts[SL_CHAIN_ROOM]; /* its first edge; one more ends the last chain */
    uint32_t count;
} sl_graph_chains;

/*
 * A chain that blocks sight. A solid one is straight, and stops both sight and moves from either
 * side. Solid chains that touch form a tree, whose nodes are listed together, parents first.
 */
typedef struct sl_graph_node {
    uint32_t chain;
    bool is_solid, is_ring;
    bool is_root; /* otherwise it touches its parent at the joint */
    uint32_t parent;
    uint32_t edge, parent_edge; /* the two through the joint */
    float joint_x, joint_y;
} sl_graph_node;

typedef struct sl_float_graph {
    sl_graph_edges edges;
    sl_graph_chains chains;
    sl_graph_node nodes[SL_GRAPH_CHAINS];
    uint32_t node_count;
} sl_float_graph;

/* In the next two, `error` is more than that of any distance that a kernel works out. */
typedef struct sl_graph_segment {
    float from_x, from_y, to_x, to_y;
    float error;
    int32_t channel;
} sl_graph_segment;

/* Discs, relative to the viewer. Nothing is known of one that is within the error of it. */
typedef struct sl_graph_targets {
    float x[SL_GRAPH_TARGETS], y[SL_GRAPH_TARGETS], radius[SL_GRAPH_TARGETS];
    size_t count;
    float viewer_x, viewer_y, margin;
    float error;
} sl_graph_targets;

/* Each field has a bit for each target. */
typedef struct sl_target_bits {
    uint64_t in_view; /* no edge hides its centre */
    uint64_t cut_off; /* one tree stops every path to it */
} sl_target_bits;

typedef struct sl_graph_kernels {
    /* Lists the edges that block the channel and may meet the segment. Returns how many. */
    size_t (*find_edges)(const sl_float_graph *graph, const sl_graph_segment *segment,
                         uint32_t found[SL_EDGE_ROOM]);
    sl_target_bits (*classify)(const sl_float_graph *graph, const sl_graph_targets *targets);
} sl_graph_kernels;

/* graph_scan.h has their code. */
extern const sl_graph_kernels sl_graph_kernels_portable, sl_graph_kernels_avx2;

#endif
