/* The bodies of the searches in kernel.h, for each kernel's file to compile around its kernel. */
#ifndef SL_INDEX_GRID_WALK_H
#define SL_INDEX_GRID_WALK_H

#include "index/grid_dda.h"

SL_ALWAYS_INLINE unsigned sl_lanes_in_use(uint32_t edges_left)
{
    return (1U << (edges_left < SL_BLOCK_EDGES ? edges_left : SL_BLOCK_EDGES)) - 1;
}

SL_ALWAYS_INLINE void sl_scan_cell(sl_walk *walk, sl_probe *probe, sl_cell cell, sl_kernel *kernel)
{
    const sl_edge_grid *index = walk->index;
    size_t block = cell.first;
    walk->work++;
    for (uint32_t done = 0; done < cell.count; done += SL_BLOCK_EDGES, block++) {
        unsigned lanes = kernel(&index->blocks[block], probe).may_meet;
        walk->work++;
        for (lanes &= sl_lanes_in_use(cell.count - done); lanes; lanes &= lanes - 1) {
            walk->limit = walk->visit(walk->state, sl_edge_in_lane(index, block, lanes));
            walk->work += 2;
            if (walk->limit < 0) {
                return;
            }
            probe->limit = (float)sl_min(walk->limit, probe->limit);
        }
    }
}

SL_ALWAYS_INLINE void sl_walk_grids(sl_walk *walk, sl_kernel *kernel)
{
    sl_cursor outer[SL_MAX_GRID_DEPTH];
    sl_trail trail;
    trail.from = walk->from;
    trail.move = walk->move;
    trail.outer = outer;
    bool in_leaf = sl_first_leaf(&trail, walk->index, walk->limit);
    while (in_leaf) {
        sl_scan_cell(walk, &trail.here.probe, trail.leaf, kernel);
        in_leaf = walk->limit >= 0 && sl_next_leaf(&trail, walk->index, walk->limit);
    }
}

typedef struct sl_trail_list {
    sl_trail **items;
    size_t count;
} sl_trail_list;

/* Takes no branch, because which rays go where cannot be guessed. */
SL_ALWAYS_INLINE void sl_add_trail_if(sl_trail_list *list, sl_trail *trail, bool condition)
{
    list->items[list->count] = trail;
    list->count += condition;
}

/* Moves the trail on to the next block of its leaf, if it is `wanted` and there is one. */
SL_ALWAYS_INLINE bool sl_next_block(sl_trail *trail, bool wanted)
{
    uint32_t moves = wanted & (trail->leaf.count > SL_BLOCK_EDGES);
    trail->leaf.first += moves;
    trail->leaf.count -= moves * SL_BLOCK_EDGES;
    return moves;
}

/* Notes what each ray surely crosses in the rest of its leaf, or that some of it is in doubt. */
SL_ALWAYS_INLINE void sl_note_crossings(sl_ray_packet *packet, const sl_trail *trails,
                                        sl_trail_list stopped, bool wants_first, sl_kernel *kernel)
{
    const sl_edge_grid index = *packet->index;
    uint32_t count = 0;
    while (stopped.count > 0) {
        size_t in_turn = stopped.count;
        packet->work += in_turn;
        stopped.count = 0;
        for (size_t i = 0; i < in_turn; i++) {
            sl_trail *trail = stopped.items[i];
            uint16_t ray = (uint16_t)(trail - trails);
            uint32_t block = trail->leaf.first;
            if (wants_first) { /* the caller will look the edges up */
                __builtin_prefetch(&index.block_edges[(size_t)block * SL_BLOCK_EDGES]);
            }
            sl_lanes lanes = kernel(&index.blocks[block], &trail->here.probe);
            if ((wants_first ? lanes.may_meet != lanes.crosses : !lanes.crosses) ||
                count == SL_MAX_CROSSINGS) {
                packet->unsure[ray] = true;
                continue;
            }
            packet->crossings[count] = (sl_crossings){block, ray, (uint16_t)lanes.crosses};
            count += lanes.crosses != 0;
            sl_add_trail_if(&stopped, trail, sl_next_block(trail, wants_first));
        }
    }
    packet->crossing_count = count;
}

/*
 * Takes all the rays a block at a time, in turn. A lone ray spends most of its time waiting on
 * memory and on wrongly guessed branches; this way there is always another ray to work on.
 */
SL_ALWAYS_INLINE void sl_sieve_rays(sl_ray_packet *packet, bool wants_first, sl_kernel *kernel)
{
    const sl_edge_grid index = *packet->index;
    sl_trail trails[SL_PACKET_RAYS];
    sl_cursor outer[SL_PACKET_RAYS][SL_MAX_GRID_DEPTH];
    sl_trail *places[3][SL_PACKET_RAYS];
    sl_trail_list going = {places[0], 0};
    sl_trail_list stopped = {places[1], 0};
    for (uint32_t ray = 0; ray < packet->ray_count; ray++) {
        const double *ends = &packet->rays[(size_t)4 * ray];
        sl_trail *trail = &trails[ray];
        trail->from = (sl_vec){ends[0], ends[1]};
        trail->move = (sl_vec){ends[2] - ends[0], ends[3] - ends[1]};
        trail->outer = outer[ray];
        packet->unsure[ray] = !sl_can_walk(&index, trail->from, trail->move);
        if (!packet->unsure[ray] && sl_first_leaf(trail, &index, 1)) {
            sl_prefetch_block(&index, trail->leaf.first);
            going.items[going.count++] = trail;
        }
    }
    while (going.count > 0) {
        sl_trail_list leaving = {places[2], 0};
        size_t in_turn = going.count;
        packet->work += in_turn;
        going.count = 0;
        for (size_t i = 0; i < in_turn; i++) {
            sl_trail *trail = going.items[i];
            if (wants_first) { /* what lies beyond this leaf may not be the first */
                trail->here.probe.limit = (float)sl_cell_exit(&trail->here);
            }
            bool stops = kernel(&index.blocks[trail->leaf.first], &trail->here.probe).may_meet;
            bool stays = sl_next_block(trail, !stops);
            sl_add_trail_if(&stopped, trail, stops);
            sl_add_trail_if(&going, trail, stays);
            sl_add_trail_if(&leaving, trail, !stops & !stays);
        }
        for (size_t i = 0; i < leaving.count; i++) {
            sl_trail *trail = leaving.items[i];
            sl_add_trail_if(&going, trail, sl_next_leaf(trail, &index, 1));
            sl_prefetch_block(&index, trail->leaf.first);
        }
    }
    sl_note_crossings(packet, trails, stopped, wants_first, kernel);
}

SL_ALWAYS_INLINE void sl_sieve_grids(sl_ray_packet *packet, sl_kernel *kernel)
{
    if (packet->wants_first) {
        sl_sieve_rays(packet, true, kernel);
    } else {
        sl_sieve_rays(packet, false, kernel);
    }
}

#endif
