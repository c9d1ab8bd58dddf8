#include "index/grid_walk.h"

SL_ALWAYS_INLINE bool both_beyond(float first, float second, float error)
{
    return (first > error && second > error) || (first < -error && second < -error);
}

SL_ALWAYS_INLINE bool straddle(float first, float second, float error)
{
    return (first > error && second < -error) || (first < -error && second > error);
}

SL_ALWAYS_INLINE sl_lanes kernel(const sl_edge_block *block, const sl_probe *probe)
{
    sl_lanes lanes = {0, 0};
    for (unsigned i = 0; i < SL_BLOCK_EDGES; i++) {
        float x = block->x[i] - probe->x;
        float y = block->y[i] - probe->y;
        float turn = probe->dx * block->dy[i] - probe->dy * block->dx[i];
        float a_side = probe->dx * y - probe->dy * x;
        float b_side = a_side + turn;
        float from_side = x * block->dy[i] - y * block->dx[i];
        float to_side = from_side - probe->limit * turn;
        float length = fabsf(block->dx[i]) + fabsf(block->dy[i]);
        float end_error = length * probe->end_error + SL_KERNEL_FLOOR;
        bool misses = both_beyond(a_side, b_side, probe->side_error) ||
                      both_beyond(from_side, to_side, end_error);
        bool crosses =
            straddle(a_side, b_side, probe->side_error) && straddle(from_side, to_side, end_error);
        lanes.may_meet |= (unsigned)!misses << i;
        lanes.crosses |= (unsigned)crosses << i;
    }
    return lanes;
}

void sl_sieve_portable(sl_ray_packet *packet)
{
    sl_sieve_grids(packet, kernel);
}

void sl_walk_portable(sl_walk *walk)
{
    sl_walk_grids(walk, kernel);
}

void sl_scan_portable(sl_walk *walk, const sl_grid *grid, sl_cell cell)
{
    sl_probe probe = sl_make_probe(grid, walk->from, walk->move, 1);
    sl_scan_cell(walk, &probe, cell, kernel);
}
