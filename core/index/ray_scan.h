/* The code of the kernels in ray_kernels.h: one ray at a time, and packets of rays. */
#ifndef SL_INDEX_RAY_SCAN_H
#define SL_INDEX_RAY_SCAN_H

#include "index/grid_dda.h"

SL_ALWAYS_INLINE unsigned lanes_in_use(uint32_t edges_left)
{
    return (1U << (edges_left < SL_BLOCK_EDGES ? edges_left : SL_BLOCK_EDGES)) - 1;
}

SL_ALWAYS_INLINE void scan_cell(sl_ray_walk *walk, float_ray *ray, sl_cell cell)
{
    const sl_edge_grid *index = walk->index;
    size_t block = cell.first;
    walk->work++;
    for (uint32_t done = 0; done < cell.count; done += SL_BLOCK_EDGES, block++) {
        unsigned lanes = test_block(&index->blocks[block], ray).may_meet;
        if (index->has_round_edges) {
            lanes &= ~missed_round_edges(&index->blocks[block], ray);
        }
        walk->work++;
        for (lanes &= lanes_in_use(cell.count - done); lanes; lanes &= lanes - 1) {
            walk->limit = walk->visit(walk->state, sl_edge_in_lane(index, block, lanes));
            walk->work += 2;
            if (walk->limit < 0) {
                return;
            }
            ray->limit = (float)sl_min(walk->limit, ray->limit);
        }
    }
}

static void walk_grids(sl_ray_walk *walk)
{
    dda_level outer[SL_MAX_GRID_DEPTH];
    grid_dda dda;
    dda.from = walk->from;
    dda.move = walk->move;
    dda.outer = outer;
    bool in_leaf = first_leaf(&dda, walk->index, walk->limit);
    while (in_leaf) {
        scan_cell(walk, &dda.here.ray, dda.leaf);
        in_leaf = walk->limit >= 0 && next_leaf(&dda, walk->index, walk->limit);
    }
}

static void walk_one_cell(sl_ray_walk *walk, const sl_grid *grid, sl_cell cell)
{
    float_ray ray = make_float_ray(grid, walk->from, walk->move, 1);
    scan_cell(walk, &ray, cell);
}

typedef struct dda_list {
    grid_dda **items;
    size_t count;
} dda_list;

/* There is no branch, because the condition is unpredictable. */
SL_ALWAYS_INLINE void append_if(dda_list *list, grid_dda *dda, bool condition)
{
    list->items[list->count] = dda;
    list->count += condition;
}

/* Moves on to the next block of the leaf, if that is `wanted` and there is one. */
SL_ALWAYS_INLINE bool next_block(grid_dda *dda, bool wanted)
{
    uint32_t moves = wanted & (dda->leaf.count > SL_BLOCK_EDGES);
    dda->leaf.first += moves;
    dda->leaf.count -= moves * SL_BLOCK_EDGES;
    return moves;
}

/* Records the edges that each stopped ray surely crosses in its leaf, or marks the ray unsure. */
SL_ALWAYS_INLINE void record_crossings(sl_ray_packet *packet, const grid_dda *ddas,
                                       dda_list stopped, bool wants_first)
{
    const sl_edge_grid index = *packet->index;
    uint32_t count = 0;
    while (stopped.count > 0) {
        size_t in_turn = stopped.count;
        packet->work += in_turn;
        stopped.count = 0;
        for (size_t i = 0; i < in_turn; i++) {
            grid_dda *dda = stopped.items[i];
            uint16_t ray = (uint16_t)(dda - ddas);
            uint32_t block = dda->leaf.first;
            if (wants_first) { /* the caller will look the edges up */
                __builtin_prefetch(&index.block_edges[(size_t)block * SL_BLOCK_EDGES]);
            }
            block_hits lanes = test_block(&index.blocks[block], &dda->here.ray);
            if ((wants_first ? lanes.may_meet != lanes.crosses : !lanes.crosses) ||
                count == SL_MAX_CROSSINGS) {
                packet->unsure[ray] = true;
                continue;
            }
            packet->crossings[count] = (sl_crossings){block, ray, (uint16_t)lanes.crosses};
            count += lanes.crosses != 0;
            append_if(&stopped, dda, next_block(dda, wants_first));
        }
    }
    packet->crossing_count = count;
}

/*
 * Advances the rays in turn, by one block each. A lone ray spends most of its time on cache misses
 * and mispredicted branches; in a packet, the other rays fill those waits.
 */
SL_ALWAYS_INLINE void trace_rays(sl_ray_packet *packet, bool wants_first)
{
    const sl_edge_grid index = *packet->index;
    grid_dda ddas[SL_PACKET_RAYS];
    dda_level outer[SL_PACKET_RAYS][SL_MAX_GRID_DEPTH];
    grid_dda *places[3][SL_PACKET_RAYS];
    dda_list active = {places[0], 0};
    dda_list stopped = {places[1], 0};
    for (uint32_t ray = 0; ray < packet->ray_count; ray++) {
        const double *ends = &packet->rays[(size_t)4 * ray];
        grid_dda *dda = &ddas[ray];
        dda->from = (sl_vec){ends[0], ends[1]};
        dda->move = (sl_vec){ends[2] - ends[0], ends[3] - ends[1]};
        dda->outer = outer[ray];
        packet->unsure[ray] = !sl_can_walk(&index, dda->from, dda->move);
        if (!packet->unsure[ray] && first_leaf(dda, &index, 1)) {
            sl_prefetch_block(&index, dda->leaf.first);
            active.items[active.count++] = dda;
        }
    }
    while (active.count > 0) {
        dda_list leaving = {places[2], 0};
        size_t in_turn = active.count;
        packet->work += in_turn;
        active.count = 0;
        for (size_t i = 0; i < in_turn; i++) {
            grid_dda *dda = active.items[i];
            if (wants_first) { /* a crossing beyond this leaf may not be the first */
                dda->here.ray.limit = (float)cell_exit(&dda->here);
            }
            bool stops = test_block(&index.blocks[dda->leaf.first], &dda->here.ray).may_meet;
            bool stays = next_block(dda, !stops);
            append_if(&stopped, dda, stops);
            append_if(&active, dda, stays);
            append_if(&leaving, dda, !stops & !stays);
        }
        for (size_t i = 0; i < leaving.count; i++) {
            grid_dda *dda = leaving.items[i];
            append_if(&active, dda, next_leaf(dda, &index, 1));
            sl_prefetch_block(&index, dda->leaf.first);
        }
    }
    record_crossings(packet, ddas, stopped, wants_first);
}

static void trace_packet(sl_ray_packet *packet)
{
    if (packet->wants_first) {
        trace_rays(packet, true);
    } else {
        trace_rays(packet, false);
    }
}

#define RAY_KERNELS                                                                                \
    {                                                                                              \
        walk_grids, walk_one_cell, trace_packet                                                    \
    }

#endif
