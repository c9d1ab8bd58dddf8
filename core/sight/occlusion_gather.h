/*
 * The kernels that copy what is in an observer's sector out of the indexes. See
 * occlusion_kernels.h.
 */
#ifndef SL_SIGHT_OCCLUSION_GATHER_H
#define SL_SIGHT_OCCLUSION_GATHER_H

#include "base/simd.h"
#include "sight/occlusion_kernels.h"

#include <float.h>

/* The normal of one of the sector's sides, in every lane. */
typedef struct side {
    floats x, y;
} side;

static inline side side_of(sl_vec normal)
{
    return (side){splat((float)normal.x), splat((float)normal.y)};
}

static inline floats height_over(side line, floats x, floats y)
{
    return line.x * x + line.y * y;
}

/* How far inside the sector's angle something is, given how far it is over each side. */
static inline floats height_inside(bool is_reflex, floats over_left, floats over_right)
{
    return is_reflex ? max_floats(over_left, over_right) : min_floats(over_left, over_right);
}

static inline floats size_of(floats x, floats y)
{
    return abs_floats(x) + abs_floats(y);
}

/* Appends the lanes whose bits are set. */
static inline void append_discs(sl_local_discs *discs, floats x, floats y, floats radius,
                                ints places, unsigned mask)
{
    compress_store(&discs->x[discs->count], (ints)x, mask);
    compress_store(&discs->y[discs->count], (ints)y, mask);
    compress_store(&discs->radius[discs->count], (ints)radius, mask);
    compress_store(&discs->places[discs->count], places, mask);
    discs->count += count_lanes(mask);
}

/* Zeroes the lanes past the end, so that the other kernels can always read whole vectors. */
static inline void clear_padding(float *end)
{
    for (size_t i = 0; i < SL_KERNEL_PADDING; i += FLOAT_LANES) {
        *(floats *)&end[i] = (floats){0};
    }
}

static inline void clear_edge_padding(const sl_local_edges *edges)
{
    clear_padding(&edges->a_x[edges->count]);
    clear_padding(&edges->a_y[edges->count]);
    clear_padding(&edges->b_x[edges->count]);
    clear_padding(&edges->b_y[edges->count]);
}

static void gather_discs(const sl_tier_rect *rect, const sl_sector *sector, sl_local_discs *discs)
{
    const sl_tier *tier = rect->tier;
    sl_local_discs found = *discs; /* copies, which the stores below cannot change */
    const sl_float_discs approximate = tier->approximate;
    const uint32_t first_place = tier->first_place;
    const side left = side_of(sector->normals[0]);
    const side right = side_of(sector->normals[1]);
    const bool is_reflex = sector->is_reflex;
    float eye_x = (float)(sector->center.x - approximate.origin.x);
    float eye_y = (float)(sector->center.y - approximate.origin.y);
    float error = (fabsf(eye_x) + fabsf(eye_y)) * SL_FLOAT_ERROR + SL_FLOAT_TINY_LENGTH;
    float range =
        sl_padded_radius(eye_x, eye_y, (float)sl_min(sector->radius, SL_FLOAT_MAX_RADIUS));
    for (uint32_t row = rect->bottom; row <= rect->top; row++) {
        uint32_t end = sl_tier_row(tier, row)[rect->right];
        for (uint32_t i = sl_tier_row(tier, row)[rect->left]; i < end; i += FLOAT_LANES) {
            floats x = load_floats(&approximate.x[i]) - eye_x;
            floats y = load_floats(&approximate.y[i]) - eye_y;
            floats radius = load_floats(&approximate.radius[i]);
            floats reach = radius + range;
            floats inside =
                height_inside(is_reflex, height_over(left, x, y), height_over(right, x, y));
            ints is_near = (x * x + y * y <= reach * reach) & (inside >= -error - radius);
            unsigned mask = sign_bits(is_near & lanes_below(i, end));
            append_discs(&found, x, y, radius, lane_indices(first_place + i), mask);
        }
    }
    clear_padding(&found.x[found.count]);
    clear_padding(&found.y[found.count]);
    clear_padding(&found.radius[found.count]);
    discs->count = found.count;
    discs->largest = sl_max(found.largest, tier->radius);
    discs->error = error > found.error ? error : found.error;
}

static inline void append_edges(sl_local_edges *edges, const floats ends[4], ints places,
                                unsigned mask)
{
    compress_store(&edges->a_x[edges->count], (ints)ends[0], mask);
    compress_store(&edges->a_y[edges->count], (ints)ends[1], mask);
    compress_store(&edges->b_x[edges->count], (ints)ends[2], mask);
    compress_store(&edges->b_y[edges->count], (ints)ends[3], mask);
    compress_store(&edges->places[edges->count], places, mask);
    edges->count += count_lanes(mask);
}

static inline void gather_run(const sl_edge_grid *index, const sl_edge_run run, floats eye_x,
                              floats eye_y, sl_local_edges *found)
{
    const sl_edge_block *blocks = index->blocks;
    const sl_block_info *infos = index->block_infos;
    for (uint32_t block = run.first_block; block < run.end_block; block++) {
        unsigned fresh = sl_fresh_lanes(&run, infos[block]);
        for (uint32_t lane = 0; lane < SL_BLOCK_EDGES; lane += FLOAT_LANES) {
            floats a_x = load_floats(&blocks[block].x[lane]) - eye_x;
            floats a_y = load_floats(&blocks[block].y[lane]) - eye_y;
            floats ends[] = {a_x, a_y, a_x + load_floats(&blocks[block].dx[lane]),
                             a_y + load_floats(&blocks[block].dy[lane])};
            append_edges(found, ends, lane_indices(block * SL_BLOCK_EDGES + lane),
                         fresh >> lane & ALL_LANES);
        }
    }
}

static inline floats further_end(side line, const floats ends[4])
{
    return max_floats(height_over(line, ends[0], ends[1]), height_over(line, ends[2], ends[3]));
}

/* Whether both ends are out of reach along the direction of the edge's middle. */
static inline ints is_out_of_reach(const floats ends[4], float reach)
{
    side middle = {ends[0] + ends[2], ends[1] + ends[3]};
    floats nearer =
        min_floats(height_over(middle, ends[0], ends[1]), height_over(middle, ends[2], ends[3]));
    floats limit = height_over(middle, middle.x, middle.y) * (reach * reach) + FLT_MIN;
    return nearer * abs_floats(nearer) > limit;
}

/* Drops the edges from `first` on that miss the sector. A round edge's NaN keeps it in. */
static inline void keep_in_sector(sl_local_edges *edges, size_t first, const sl_sector *sector)
{
    const side left = side_of(sector->normals[0]);
    const side right = side_of(sector->normals[1]);
    const bool is_reflex = sector->is_reflex;
    float slack = 3 * edges->error; /* one for each axis, and one for the tests here */
    float reach = (float)sl_min(sector->radius, SL_FLOAT_MAX_LENGTH) * (1 + SL_FLOAT_ERROR) + slack;
    size_t end = edges->count;
    clear_edge_padding(edges);
    edges->count = first;
    for (size_t i = first; i < end; i += FLOAT_LANES) {
        floats ends[] = {load_floats(&edges->a_x[i]), load_floats(&edges->a_y[i]),
                         load_floats(&edges->b_x[i]), load_floats(&edges->b_y[i])};
        ints misses =
            (height_inside(is_reflex, further_end(left, ends), further_end(right, ends)) < -slack) |
            is_out_of_reach(ends, reach);
        append_edges(edges, ends, *(const ints *)&edges->places[i],
                     sign_bits(~misses & lanes_below(i, end)));
    }
}

static void gather_edges(const sl_edge_grid *index, const sl_edge_runs *runs,
                         const sl_sector *sector, sl_local_edges *edges)
{
    sl_local_edges found = *edges;
    const sl_edge_run *end = runs->list.items + runs->list.count;
    for (const sl_edge_run *run = runs->list.items; run < end;) {
        const sl_grid *grid = run->grid;
        sl_vec eye = sl_sub(sector->center, grid->center);
        float error =
            (float)((grid->spread + sl_magnitude(eye)) * SL_EDGE_ERROR) + SL_FLOAT_TINY_LENGTH;
        found.error = error > found.error ? error : found.error;
        for (; run < end && run->grid == grid; run++) {
            gather_run(index, *run, splat((float)eye.x), splat((float)eye.y), &found);
        }
    }
    keep_in_sector(&found, edges->count, sector);
    edges->count = found.count;
    edges->error = found.error;
}

#endif
