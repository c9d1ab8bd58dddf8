/*
 * The code of the kernels in graph_kernels.h.
 *
 * A tree cuts a target off by the proof in proof.h. Call a point of the tree odd if the way to it
 * from the root crosses the corridor's axis an odd number of times. If an odd and an even vertex
 * both lie outside a box that holds every path, then every path crosses the way between them.
 */
#ifndef SL_WORLD_CULL_GRAPH_SCAN_H
#define SL_WORLD_CULL_GRAPH_SCAN_H

#include "base/simd.h"
#include "world/cull/graph_kernels.h"

/* How far the interval between two values is from zero. It is negative if it holds zero. */
SL_ALWAYS_INLINE floats gap_from_zero(floats first, floats second)
{
    return max_floats(min_floats(first, second), -max_floats(first, second));
}

typedef struct boxes {
    floats min_x, min_y, max_x, max_y;
} boxes;

SL_ALWAYS_INLINE boxes boxes_around(floats from_x, floats from_y, floats to_x, floats to_y,
                                    floats reach)
{
    return (boxes){min_floats(from_x, to_x) - reach, min_floats(from_y, to_y) - reach,
                   max_floats(from_x, to_x) + reach, max_floats(from_y, to_y) + reach};
}

SL_ALWAYS_INLINE ints boxes_meet(boxes one, boxes other)
{
    return (one.min_x <= other.max_x) & (other.min_x <= one.max_x) & (one.min_y <= other.max_y) &
           (other.min_y <= one.max_y);
}

SL_ALWAYS_INLINE size_t find_chains(const sl_graph_chains *chains, const sl_graph_segment *segment,
                                    uint32_t *restrict found)
{
    boxes around = boxes_around(splat(segment->from_x), splat(segment->from_y),
                                splat(segment->to_x), splat(segment->to_y), splat(segment->error));
    size_t count = 0;
    for (uint32_t i = 0; i < chains->count; i += FLOAT_LANES) {
        boxes bounds = {load_floats(&chains->min_x[i]), load_floats(&chains->min_y[i]),
                        load_floats(&chains->max_x[i]), load_floats(&chains->max_y[i])};
        ints blocks = (*(const ints *)&chains->blocks[i] & segment->channel) > 0;
        unsigned mask = sign_bits(blocks & boxes_meet(bounds, around));
        compress_store(&found[count], lane_indices(i), mask);
        count += count_lanes(mask);
    }
    return count;
}

/* A segment misses an edge if either lies wholly to one side of the other's line. */
static size_t find_edges(const sl_float_graph *graph, const sl_graph_segment *segment,
                         uint32_t found[restrict SL_EDGE_ROOM])
{
    const sl_graph_edges *edges = &graph->edges;
    const sl_graph_segment ray = *segment;
    uint32_t chains[SL_CHAIN_ROOM];
    size_t chain_count = find_chains(&graph->chains, &ray, chains);
    float dx = ray.to_x - ray.from_x;
    float dy = ray.to_y - ray.from_y;
    float length = sqrtf(dx * dx + dy * dy) + SL_FLOAT_TINY_LENGTH;
    float axis = dx * ray.from_y - dy * ray.from_x;
    size_t count = 0;
    for (const uint32_t *chain = chains; chain < chains + chain_count; chain++) {
        float reach = graph->chains.radius[*chain] + ray.error;
        uint32_t end = graph->chains.starts[*chain + 1];
        for (uint32_t i = graph->chains.starts[*chain]; i < end; i += FLOAT_LANES) {
            floats a = dx * load_floats(&edges->a_y[i]) - dy * load_floats(&edges->a_x[i]);
            floats b = dx * load_floats(&edges->b_y[i]) - dy * load_floats(&edges->b_x[i]);
            floats normal_x = load_floats(&edges->normal_x[i]);
            floats normal_y = load_floats(&edges->normal_y[i]);
            floats offset = load_floats(&edges->offset[i]);
            floats from = normal_x * ray.from_x + normal_y * ray.from_y - offset;
            floats to = normal_x * ray.to_x + normal_y * ray.to_y - offset;
            unsigned mask = sign_bits((gap_from_zero(a - axis, b - axis) <= reach * length) &
                                      (gap_from_zero(from, to) <= reach) & lanes_below(i, end));
            compress_store(&found[count], lane_indices(i), mask);
            count += count_lanes(mask);
        }
    }
    return count;
}

/* The corridors to a vector of targets. */
typedef struct corridors {
    float viewer_x, viewer_y, error;
    floats target_x, target_y, radius;
    floats along_x, along_y;
    floats middle_ahead, middle_aside; /* the corridor's middle, along the axis and across it */
    floats half_length, half_width;    /* of the box that holds every path */
    boxes bounds;                      /* of that box */
} corridors;

/* A corner of a corridor's box is less than this many half widths from an end of its axis. */
#define CORNER_REACH 1.5F

SL_ALWAYS_INLINE corridors lay_corridors(const sl_graph_targets *targets, size_t first)
{
    floats x = load_floats(&targets->x[first]);
    floats y = load_floats(&targets->y[first]);
    floats length = sqrt_floats(x * x + y * y) + SL_FLOAT_SMALLEST_TRUSTED;
    corridors lanes;
    lanes.viewer_x = targets->viewer_x;
    lanes.viewer_y = targets->viewer_y;
    lanes.error = targets->error;
    lanes.target_x = lanes.viewer_x + x;
    lanes.target_y = lanes.viewer_y + y;
    lanes.radius = load_floats(&targets->radius[first]) + lanes.error;
    lanes.along_x = x / length;
    lanes.along_y = y / length;
    lanes.middle_ahead =
        lanes.along_x * lanes.viewer_x + lanes.along_y * lanes.viewer_y + length / 2;
    lanes.middle_aside = lanes.along_x * lanes.viewer_y - lanes.along_y * lanes.viewer_x;
    lanes.half_width = lanes.radius + targets->margin;
    lanes.half_length = lanes.half_width + length / 2;
    lanes.bounds = boxes_around(splat(lanes.viewer_x), splat(lanes.viewer_y), lanes.target_x,
                                lanes.target_y, lanes.half_width * CORNER_REACH);
    return lanes;
}

SL_ALWAYS_INLINE floats height_over_axis(const corridors *lanes, float x, float y)
{
    return lanes->along_x * y - lanes->along_y * x - lanes->middle_aside;
}

SL_ALWAYS_INLINE ints is_outside_box(const corridors *lanes, float x, float y, floats height)
{
    floats ahead = lanes->along_x * x + lanes->along_y * y - lanes->middle_ahead;
    return (abs_floats(height) > lanes->half_width) | (abs_floats(ahead) > lanes->half_length);
}

/* What one chain does in each corridor. */
typedef struct chain_reading {
    ints crosses;                   /* the axis */
    ints is_doubtful;               /* it may graze the axis, or touch the viewer or the target */
    ints is_odd;                    /* at its end, counting from its start */
    ints even_outside, odd_outside; /* it has such a vertex outside the box */
} chain_reading;

/* The parity of an edge's ends, counting from the start of its chain. */
typedef struct edge_parity {
    ints at_a, at_b;
} edge_parity;

SL_ALWAYS_INLINE chain_reading read_chain(const sl_float_graph *graph, uint32_t chain,
                                          const corridors *lanes, edge_parity *restrict parities)
{
    const sl_graph_edges *edges = &graph->edges;
    const uint32_t first = graph->chains.starts[chain];
    const uint32_t end = graph->chains.starts[chain + 1];
    const floats reach = splat(graph->chains.radius[chain] + lanes->error);
    floats a = height_over_axis(lanes, edges->a_x[first], edges->a_y[first]);
    chain_reading read = {.even_outside =
                              is_outside_box(lanes, edges->a_x[first], edges->a_y[first], a)};
    for (size_t i = first; i < end; i++) {
        floats b = height_over_axis(lanes, edges->b_x[i], edges->b_y[i]);
        floats normal_x = splat(edges->normal_x[i]);
        floats normal_y = splat(edges->normal_y[i]);
        floats viewer = normal_x * lanes->viewer_x + normal_y * lanes->viewer_y - edges->offset[i];
        floats target = normal_x * lanes->target_x + normal_y * lanes->target_y - edges->offset[i];
        floats aside = gap_from_zero(a, b);
        floats gap = max_floats(aside, gap_from_zero(viewer, target));
        ints crosses = gap < 0;
        read.crosses |= crosses;
        read.is_doubtful |=
            (abs_floats(gap) <= reach) | (max_floats(aside, abs_floats(target)) <= lanes->radius);
        parities[i] = (edge_parity){read.is_odd, read.is_odd ^ crosses};
        read.is_odd ^= crosses;
        ints is_outside = is_outside_box(lanes, edges->b_x[i], edges->b_y[i], b);
        read.even_outside |= is_outside & ~read.is_odd;
        read.odd_outside |= is_outside & read.is_odd;
        a = b;
    }
    return read;
}

SL_ALWAYS_INLINE bool is_near(const sl_graph_chains *chains, uint32_t chain, const corridors *lanes)
{
    boxes bounds = {splat(chains->min_x[chain]), splat(chains->min_y[chain]),
                    splat(chains->max_x[chain]), splat(chains->max_y[chain])};
    return sign_bits(boxes_meet(bounds, lanes->bounds)) != 0;
}

/*
 * The nodes that have been read so far. One that is near no corridor is skipped, which cuts its
 * tree into parts. That loses nothing, because the cuts are all outside the boxes.
 */
typedef struct tree_walk {
    edge_parity parities[SL_GRAPH_EDGES];
    bool is_near[SL_GRAPH_CHAINS];
    uint32_t tops[SL_GRAPH_CHAINS];   /* the first node of each node's part */
    ints starts_odd[SL_GRAPH_CHAINS]; /* counting from there */
    ints even_outside[SL_GRAPH_CHAINS], odd_outside[SL_GRAPH_CHAINS]; /* for each part's top */
    ints is_doubtful;
} tree_walk;

/* The parity of an edge's point at this height, counting from the start of its chain. */
SL_ALWAYS_INLINE ints parity_at(const sl_graph_edges *edges, uint32_t edge, floats height,
                                const corridors *lanes, const tree_walk *walk)
{
    edge_parity ends = walk->parities[edge];
    floats a = height_over_axis(lanes, edges->a_x[edge], edges->a_y[edge]);
    ints is_beyond_axis = (a < 0) ^ (height < 0);
    return ends.at_a ^ ((ends.at_a ^ ends.at_b) & is_beyond_axis);
}

/* Adds a solid chain to its part of the tree. Returns where that part cuts the target off. */
SL_ALWAYS_INLINE ints join_tree(const sl_float_graph *graph, uint32_t index,
                                const chain_reading *chain, const corridors *lanes, tree_walk *walk)
{
    const sl_graph_node *node = &graph->nodes[index];
    uint32_t top = index;
    ints is_odd = {0};
    if (node->is_root || !walk->is_near[node->parent]) {
        walk->even_outside[top] = walk->odd_outside[top] = (ints){0};
    } else {
        floats height = height_over_axis(lanes, node->joint_x, node->joint_y);
        walk->is_doubtful |= abs_floats(height) <= lanes->error;
        top = walk->tops[node->parent];
        is_odd = walk->starts_odd[node->parent] ^
                 parity_at(&graph->edges, node->parent_edge, height, lanes, walk) ^
                 parity_at(&graph->edges, node->edge, height, lanes, walk);
    }
    walk->tops[index] = top;
    walk->starts_odd[index] = is_odd;
    walk->even_outside[top] |= (chain->even_outside & ~is_odd) | (chain->odd_outside & is_odd);
    walk->odd_outside[top] |= (chain->odd_outside & ~is_odd) | (chain->even_outside & is_odd);
    /* A polygon does not hold back a target that is inside it. */
    walk->is_doubtful |= chain->is_doubtful | (chain->is_odd & -(int32_t)node->is_ring);
    return walk->even_outside[top] & walk->odd_outside[top];
}

SL_ALWAYS_INLINE sl_target_bits classify_vector(const sl_float_graph *graph, const corridors *lanes)
{
    tree_walk walk;
    uint32_t near[SL_GRAPH_CHAINS];
    size_t near_count = 0;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        walk.is_near[i] = is_near(&graph->chains, graph->nodes[i].chain, lanes);
        near[near_count] = i;
        near_count += walk.is_near[i];
    }
    walk.is_doubtful = lanes->half_length - lanes->half_width <= lanes->error;
    ints may_be_hidden = walk.is_doubtful;
    ints is_cut_off = {0};
    for (size_t i = 0; i < near_count; i++) {
        const sl_graph_node *node = &graph->nodes[near[i]];
        chain_reading chain = read_chain(graph, node->chain, lanes, walk.parities);
        may_be_hidden |= chain.crosses | chain.is_doubtful;
        if (node->is_solid) {
            is_cut_off |= join_tree(graph, near[i], &chain, lanes, &walk);
        }
    }
    return (sl_target_bits){sign_bits(~may_be_hidden), sign_bits(is_cut_off & ~walk.is_doubtful)};
}

static sl_target_bits classify(const sl_float_graph *graph, const sl_graph_targets *targets)
{
    sl_target_bits all = {0, 0};
    for (size_t first = 0; first < targets->count; first += FLOAT_LANES) {
        const corridors lanes = lay_corridors(targets, first);
        sl_target_bits some = classify_vector(graph, &lanes);
        all.in_view |= some.in_view << first;
        all.cut_off |= some.cut_off << first;
    }
    return all;
}

#endif
