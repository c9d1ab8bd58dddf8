/* The bodies of the searches in kernel.h, for each kernel's file to compile around its kernel. */
#ifndef SL_INDEX_GRID_WALK_H
#define SL_INDEX_GRID_WALK_H

#include "index/trail.h"

SL_ALWAYS_INLINE unsigned sl_lanes_in_use(uint32_t edges_left)
{
    return (1U << (edges_left < SL_LANES ? edges_left : SL_LANES)) - 1;
}

SL_ALWAYS_INLINE void sl_scan_cell(sl_walk *walk, sl_probe *probe, sl_cell cell, sl_kernel *kernel)
{
    const sl_edge_grid *index = walk->index;
    size_t block = cell.first;
    walk->work++;
    for (uint32_t done = 0; done < cell.count; done += SL_LANES, block++) {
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
    sl_cursor outer[SL_DEEPEST_GRID];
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

/* Moves the trail on to the first block of its leaf that the ray may meet, if there is one. */
SL_ALWAYS_INLINE bool sl_meets_leaf(const sl_edge_block *blocks, sl_trail *trail, uint64_t *work,
                                    sl_kernel *kernel)
{
    bool may_meet = kernel(&blocks[trail->leaf.first], &trail->here.probe).may_meet;
    while ((trail->leaf.count > SL_LANES) & !may_meet) {
        trail->leaf.count -= SL_LANES;
        may_meet = kernel(&blocks[++trail->leaf.first], &trail->here.probe).may_meet;
        ++*work;
    }
    return may_meet;
}

/* Notes what the ray surely crosses in the rest of its leaf. Returns false if any is in doubt. */
SL_ALWAYS_INLINE bool sl_note_crossings(sl_sieve *sieve, uint32_t ray, const sl_trail *trail,
                                        bool wants_first, sl_kernel *kernel)
{
    uint32_t block = trail->leaf.first;
    uint32_t done = 0;
    do {
        if (wants_first) { /* the caller will look the edges up */
            __builtin_prefetch(&sieve->index->lane_edges[(size_t)block * SL_LANES]);
        }
        sl_lanes lanes = kernel(&sieve->index->blocks[block], &trail->here.probe);
        if ((wants_first ? lanes.may_meet != lanes.crosses : !lanes.crosses) ||
            sieve->crossing_count == SL_MOST_CROSSINGS) {
            return false;
        }
        sieve->crossings[sieve->crossing_count] =
            (sl_crossings){block++, (uint16_t)ray, (uint16_t)lanes.crosses};
        sieve->crossing_count += lanes.crosses != 0;
        sieve->work++;
        done += SL_LANES;
    } while (wants_first && done < trail->leaf.count);
    return true;
}

/*
 * Takes all the rays a leaf at a time, in turn. A lone ray spends most of its time waiting on
 * memory and on wrongly guessed branches; this way there is always another ray to work on.
 */
SL_ALWAYS_INLINE void sl_sieve_rays(sl_sieve *sieve, bool wants_first, sl_kernel *kernel)
{
    const sl_edge_grid index = *sieve->index;
    sl_trail trails[SL_SIEVE_RAYS];
    sl_cursor outer[SL_SIEVE_RAYS][SL_DEEPEST_GRID];
    sl_trail *going[SL_SIEVE_RAYS];
    sl_trail *stopped[SL_SIEVE_RAYS];
    size_t going_count = 0;
    size_t stopped_count = 0;
    uint64_t work = 0;
    for (uint32_t ray = 0; ray < sieve->ray_count; ray++) {
        const double *ends = &sieve->rays[(size_t)4 * ray];
        sl_trail *trail = &trails[ray];
        trail->from = (sl_vec){ends[0], ends[1]};
        trail->move = (sl_vec){ends[2] - ends[0], ends[3] - ends[1]};
        trail->outer = outer[ray];
        sieve->unsure[ray] = !sl_can_walk(&index, trail->from, trail->move);
        if (!sieve->unsure[ray] && sl_first_leaf(trail, &index, 1)) {
            sl_prefetch_block(&index, trail->leaf);
            going[going_count++] = trail;
        }
    }
    while (going_count > 0) {
        size_t kept = 0;
        work += going_count;
        for (size_t i = 0; i < going_count; i++) {
            sl_trail *trail = going[i];
            if (wants_first) { /* what lies beyond this leaf may not be the first */
                trail->here.probe.limit = (float)sl_cell_exit(&trail->here);
            }
            bool stops = sl_meets_leaf(index.blocks, trail, &work, kernel);
            going[kept] = stopped[stopped_count] = trail;
            kept += !stops;
            stopped_count += stops;
        }
        going_count = 0;
        for (size_t i = 0; i < kept; i++) {
            sl_trail *trail = going[going_count] = going[i];
            going_count += sl_next_leaf(trail, &index, 1);
            sl_prefetch_block(&index, trail->leaf);
        }
    }
    sieve->work += work;
    for (size_t i = 0; i < stopped_count; i++) {
        uint32_t ray = (uint32_t)(stopped[i] - trails);
        sieve->unsure[ray] = !sl_note_crossings(sieve, ray, stopped[i], wants_first, kernel);
    }
}

SL_ALWAYS_INLINE void sl_sieve_grids(sl_sieve *sieve, sl_kernel *kernel)
{
    if (sieve->wants_first) {
        sl_sieve_rays(sieve, true, kernel);
    } else {
        sl_sieve_rays(sieve, false, kernel);
    }
}

#endif
