/* The kernels that copy what is in an eye's sector out of the indexes. See shade.h. */
#ifndef SL_INDEX_SHADE_GATHER_H
#define SL_INDEX_SHADE_GATHER_H

#include "index/lanes.h"
#include "index/shade.h"

#include <float.h>

/* Each is well over the rounding in a coordinate, as a share of the largest that went into it. */
#define DISC_ERROR 0x1p-20F
#define EDGE_ERROR 0x1p-21
/* Keeps squares and their products from underflowing. */
#define LEAST_ERROR 0x1p-38F

/* The normal of one of the sector's sides, in every lane. */
typedef struct side {
    floats x, y;
} side;

static inline side side_of(sl_vec normal)
{
    return (side){all_floats((float)normal.x), all_floats((float)normal.y)};
}

static inline floats height_over(side line, floats x, floats y)
{
    return line.x * x + line.y * y;
}

static inline floats size_of(floats x, floats y)
{
    return absolute(x) + absolute(y);
}

/* Appends the lanes whose bits are set. */
static inline void append_discs(sl_near_discs *discs, floats x, floats y, floats radius,
                                ints places, unsigned chosen)
{
    write_chosen(&discs->x[discs->count], (ints)x, chosen);
    write_chosen(&discs->y[discs->count], (ints)y, chosen);
    write_chosen(&discs->radius[discs->count], (ints)radius, chosen);
    write_chosen(&discs->places[discs->count], places, chosen);
    discs->count += (size_t)__builtin_popcount(chosen);
}

/* Gives the lanes past the end plain numbers, so that the other kernels need no last half step. */
static inline void clear_spare(float *end)
{
    for (size_t i = 0; i < SL_SHADE_SPARE; i += FLOAT_LANES) {
        *(floats *)&end[i] = (floats){0};
    }
}

static void gather_discs(const sl_tier *tier, const sl_patch *patch, const sl_sector *sector,
                         sl_near_discs *discs)
{
    sl_near_discs found = *discs; /* copies, which the stores below cannot change */
    const sl_rough_discs rough = tier->rough;
    const uint32_t first_place = tier->first_place;
    const side left = side_of(sector->normals[0]);
    const side right = side_of(sector->normals[1]);
    float eye_x = (float)(sector->center.x - rough.origin.x);
    float eye_y = (float)(sector->center.y - rough.origin.y);
    float error = (fabsf(eye_x) + fabsf(eye_y)) * DISC_ERROR + LEAST_ERROR;
    float range = sl_rough_radius(eye_x, eye_y, (float)sl_min(sector->radius, 1e37));
    for (uint32_t row = patch->bottom; row <= patch->top; row++) {
        uint32_t end = sl_tier_row(tier, row)[patch->right];
        for (uint32_t i = sl_tier_row(tier, row)[patch->left]; i < end; i += FLOAT_LANES) {
            floats x = floats_at(&rough.x[i]) - eye_x;
            floats y = floats_at(&rough.y[i]) - eye_y;
            floats radius = floats_at(&rough.radius[i]);
            floats reach = radius + range;
            floats inside = lesser(height_over(left, x, y), height_over(right, x, y));
            ints is_near = (x * x + y * y <= reach * reach) & (inside >= -error - radius);
            unsigned chosen = sign_bits(is_near & (counting_from(i) < (int32_t)end));
            append_discs(&found, x, y, radius, counting_from(first_place + i), chosen);
        }
    }
    clear_spare(&found.x[found.count]);
    clear_spare(&found.y[found.count]);
    clear_spare(&found.radius[found.count]);
    discs->count = found.count;
    discs->error = error > found.error ? error : found.error;
}

/* Whether both ends are out of reach along the direction of the edge's middle. */
static inline ints is_out_of_reach(floats a_x, floats a_y, floats b_x, floats b_y, float reach)
{
    side middle = {a_x + b_x, a_y + b_y};
    floats nearer = lesser(height_over(middle, a_x, a_y), height_over(middle, b_x, b_y));
    return nearer * absolute(nearer) >
           height_over(middle, middle.x, middle.y) * (reach * reach) + FLT_MIN;
}

static inline void gather_run(const sl_edge_grid *index, const sl_edge_run run,
                              const sl_sector *sector, sl_near_edges *found)
{
    const sl_edge_block *blocks = index->blocks;
    const sl_block_note *notes = index->block_notes;
    const side left = side_of(sector->normals[0]);
    const side right = side_of(sector->normals[1]);
    sl_vec eye = sl_sub(sector->center, run.grid->center);
    float error = (float)((run.grid->spread + sl_magnitude(eye)) * EDGE_ERROR) + LEAST_ERROR;
    float reach = (float)sl_min(sector->radius, 1e18) * (1 + DISC_ERROR) + 3 * error;
    found->error = error > found->error ? error : found->error;
    for (uint32_t block = run.first_block; block < run.end_block; block++) {
        unsigned fresh = sl_fresh_lanes(&run, notes[block]);
        for (uint32_t lane = 0; lane < SL_LANES; lane += FLOAT_LANES) {
            floats a_x = floats_at(&blocks[block].x[lane]) - (float)eye.x;
            floats a_y = floats_at(&blocks[block].y[lane]) - (float)eye.y;
            floats b_x = floats_at(&blocks[block].dx[lane]) + a_x;
            floats b_y = floats_at(&blocks[block].dy[lane]) + a_y;
            /* For a round edge all of these are NaN, so it is never outside. */
            floats inside =
                lesser(greater(height_over(left, a_x, a_y), height_over(left, b_x, b_y)),
                       greater(height_over(right, a_x, a_y), height_over(right, b_x, b_y)));
            ints is_outside = (inside < -3 * error) | is_out_of_reach(a_x, a_y, b_x, b_y, reach);
            unsigned chosen = (fresh >> lane) & ~sign_bits(is_outside) & ((1U << FLOAT_LANES) - 1);
            write_chosen(&found->a_x[found->count], (ints)a_x, chosen);
            write_chosen(&found->a_y[found->count], (ints)a_y, chosen);
            write_chosen(&found->b_x[found->count], (ints)b_x, chosen);
            write_chosen(&found->b_y[found->count], (ints)b_y, chosen);
            write_chosen(&found->lanes[found->count], counting_from(block * SL_LANES + lane),
                         chosen);
            found->count += (size_t)__builtin_popcount(chosen);
        }
    }
}

static void gather_edges(const sl_edge_grid *index, const sl_edge_runs *runs,
                         const sl_sector *sector, sl_near_edges *edges)
{
    sl_near_edges found = *edges;
    const sl_sector own_sector = *sector;
    for (size_t i = 0; i < runs->list.count; i++) {
        gather_run(index, runs->list.items[i], &own_sector, &found);
    }
    edges->count = found.count;
    edges->error = found.error;
}

#endif
