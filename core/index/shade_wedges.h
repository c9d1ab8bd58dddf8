/*
 * The fine test of shade.h. An edge from a anticlockwise to b hides a point p when three cross
 * products are all positive: a x p, p x b, and their sum less a x b. The least of them is the
 * point's cover. Each is off by at most the error in a coordinate times |a| + |b| + 2|p|.
 */
#ifndef SL_INDEX_SHADE_WEDGES_H
#define SL_INDEX_SHADE_WEDGES_H

#include "index/shade_gather.h"

static inline floats length_of(floats x, floats y)
{
    return square_root(x * x + y * y);
}

static inline void cast_some_wedges(const sl_near_edges *edges, size_t first,
                                    const sl_shadows *shadows, sl_wedges *block)
{
    floats a_x = floats_at(&edges->a_x[first]);
    floats a_y = floats_at(&edges->a_y[first]);
    floats b_x = floats_at(&edges->b_x[first]);
    floats b_y = floats_at(&edges->b_y[first]);
    floats size = size_of(a_x, a_y) + size_of(b_x, b_y) + edges->error;
    floats area = a_x * b_y - a_y * b_x;
    /* Seen edge on, a wall may have either side to the eye. It is then scaled down until whatever
     * it could hide is in doubt: everything, if it passes the eye. */
    floats edge_on =
        greater(a_x * b_x + a_y * b_y - 4 * edges->error * size, (floats){0}) / (2 * size * size);
    floats scale = choose(absolute(area) > edges->error * size, all_floats(1), edge_on) /
                   (size + shadows->usual);
    floats turned = times_sign(scale, area);

    size_t lane = first % SL_SHADE_LANES;
    *(floats *)&block->a_x[lane] = a_x * turned;
    *(floats *)&block->a_y[lane] = a_y * turned;
    *(floats *)&block->b_x[lane] = b_x * turned;
    *(floats *)&block->b_y[lane] = b_y * turned;
    *(floats *)&block->area[lane] =
        choose(lanes_below(first, edges->count), area * turned, all_floats(INFINITY));
    if (shadows->for_discs) {
        *(floats *)&block->a_length[lane] = length_of(a_x, a_y) * scale;
        *(floats *)&block->b_length[lane] = length_of(b_x, b_y) * scale;
        *(floats *)&block->length[lane] = length_of(b_x - a_x, b_y - a_y) * scale;
    }
}

/* Follows cast_arcs, which clears the spare lanes. */
static void cast_wedges(const sl_near_edges *edges, const sl_shadows *shadows)
{
    const sl_near_edges all = *edges;
    const sl_shadows own = *shadows;
    for (size_t first = 0; first < own.blocks * SL_SHADE_LANES; first += FLOAT_LANES) {
        cast_some_wedges(&all, first, &own, &own.wedges[first / SL_SHADE_LANES]);
    }
}

/* The cover of the worst covered point of a disc; with a negative radius, of the best. */
static inline floats cover_by(const sl_wedges *block, size_t lane, float x, float y,
                              const float *radius)
{
    floats past_a = floats_at(&block->a_x[lane]) * y - floats_at(&block->a_y[lane]) * x;
    floats short_of_b = floats_at(&block->b_y[lane]) * x - floats_at(&block->b_x[lane]) * y;
    floats behind = past_a + short_of_b - floats_at(&block->area[lane]);
    if (radius) {
        past_a -= floats_at(&block->a_length[lane]) * *radius;
        short_of_b -= floats_at(&block->b_length[lane]) * *radius;
        behind -= floats_at(&block->length[lane]) * *radius;
    }
    return lesser(lesser(past_a, short_of_b), behind);
}

static inline floats best_cover(const sl_shadows *shadows, float x, float y, const float *radius)
{
    floats best = all_floats(-INFINITY);
    for (const sl_wedges *block = shadows->wedges; block < shadows->wedges + shadows->blocks;
         block++) {
        for (size_t lane = 0; lane < SL_SHADE_LANES; lane += FLOAT_LANES) {
            best = greater(best, cover_by(block, lane, x, y, radius));
        }
    }
    return best;
}

/* A cover no further than this from zero decides nothing, for a target of the given size. */
static inline floats doubt_in_cover(const sl_shadows *shadows, const sl_near_discs *discs,
                                    floats size)
{
    floats error = size * DISC_ERROR + (2 * shadows->error + discs->error);
    return error * greater(size * (2 / shadows->usual), all_floats(1));
}

static inline ints is_well_inside(const sl_sector *sector, floats x, floats y, floats error)
{
    floats range = (float)sl_min(sector->radius, LONGEST_RANGE) * (1 - DISC_ERROR) - 2 * error;
    ints is_inside = x * x + y * y < range * absolute(range);
    if (!sl_is_zero(sector->normals[0])) {
        floats over_left = height_over(side_of(sector->normals[0]), x, y);
        floats over_right = height_over(side_of(sector->normals[1]), x, y);
        is_inside &= height_inside(sector->is_reflex, over_left, over_right) > 2 * error;
    }
    return is_inside;
}

/* Lights up to a vector of discs as if they were points. Returns a bit for each that is hidden. */
static inline unsigned light_centers(const sl_shadows *shadows, const sl_near_discs *discs,
                                     size_t first, const sl_sector *sector,
                                     uint8_t *restrict lights)
{
    floats x = floats_at(&discs->x[first]);
    floats y = floats_at(&discs->y[first]);
    floats doubt = doubt_in_cover(shadows, discs, size_of(x, y));
    ints is_inside = is_well_inside(sector, x, y, size_of(x, y) * DISC_ERROR + discs->error);
    size_t count = discs->count - first < FLOAT_LANES ? discs->count - first : FLOAT_LANES;
    unsigned hidden = 0;
    for (size_t i = 0; i < count; i++) {
        floats cover = best_cover(shadows, x[i], y[i], NULL);
        unsigned is_hidden = sign_bits(cover > doubt[i]) != 0;
        unsigned is_lit = sign_bits(cover >= -doubt[i]) == 0;
        /* Sums, because a choice could become a branch. */
        lights[first + i] =
            (uint8_t)((is_hidden ^ 1) * SL_IN_DOUBT + is_lit + (is_lit & (unsigned)is_inside[i]));
        hidden |= is_hidden << i;
    }
    return hidden;
}

static inline floats doubt_for_disc(const sl_shadows *shadows, const sl_near_discs *discs,
                                    size_t disc)
{
    float size = fabsf(discs->x[disc]) + fabsf(discs->y[disc]) + 2 * discs->radius[disc];
    return doubt_in_cover(shadows, discs, all_floats(size));
}

static size_t light_discs(const sl_shadows *shadows, const sl_near_discs *discs,
                          const sl_sector *sector, uint8_t *restrict lights)
{
    const sl_shadows walls = *shadows;
    const sl_near_discs all = *discs;
    size_t second_looks = 0;
    for (size_t first = 0; first < all.count; first += FLOAT_LANES) {
        unsigned hidden = light_centers(&walls, &all, first, sector, lights);
        for (; walls.for_discs && hidden; hidden &= hidden - 1, second_looks++) {
            size_t disc = first + (size_t)__builtin_ctz(hidden);
            floats cover = best_cover(&walls, all.x[disc], all.y[disc], &(float){all.radius[disc]});
            bool is_covered = sign_bits(cover > doubt_for_disc(&walls, &all, disc)) != 0;
            lights[disc] = is_covered ? SL_HIDDEN : SL_CENTER_HIDDEN;
        }
    }
    return second_looks;
}

static size_t find_before(const sl_shadows *shadows, const sl_near_discs *discs, size_t disc,
                          uint32_t *restrict found)
{
    const sl_shadows own = *shadows;
    floats least = -doubt_for_disc(&own, discs, disc);
    float x = discs->x[disc];
    float y = discs->y[disc];
    float outwards = -discs->radius[disc];
    size_t count = 0;
    for (uint32_t block = 0; block < own.blocks; block++) {
        for (uint32_t lane = 0; lane < SL_SHADE_LANES; lane += FLOAT_LANES) {
            unsigned chosen =
                sign_bits(cover_by(&own.wedges[block], lane, x, y, &outwards) >= least);
            write_chosen(&found[count], counting_from(block * SL_SHADE_LANES + lane), chosen);
            count += count_lanes(chosen);
        }
    }
    return count;
}

#endif
