/*
 * The fine test of shade.h. An edge from a anticlockwise to b hides a point p when three cross
 * products are all positive: a x p, p x b, and their sum less a x b. The least of them is the
 * point's shade. Each is off by at most the error in a coordinate times |a| + |b| + 2|p|.
 *
 * Each wall is divided by |a| + |b| + `usual`, which leaves one bound for all of them: the error,
 * times 2|p| / `usual` if that is more than 1. So only the deepest shade need be kept.
 */
#ifndef SL_SIGHT_OCCLUSION_FINE_H
#define SL_SIGHT_OCCLUSION_FINE_H

#include "sight/occlusion_gather.h"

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
    /* If its area is within rounding, a wall may have either side to the eye. A point that it hides
     * then has products below 4 errors * |p| * size / its nearer end, and `edge_on` is less than
     * half of that end over the size. So scaled by it, all such points are in doubt. For a wall
     * that may pass the eye it is 0, and every point is. */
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

/* The shade at a disc's lightest point; with a negative radius, at its darkest. A point has NULL
 * for a radius, which once inlined spares it the lengths. */
static inline floats shade_by(const sl_wedges *block, size_t lane, float x, float y,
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

static inline floats deepest_shade(const sl_shadows *shadows, float x, float y, const float *radius)
{
    floats best = all_floats(-INFINITY);
    for (const sl_wedges *block = shadows->wedges; block < shadows->wedges + shadows->blocks;
         block++) {
        for (size_t lane = 0; lane < SL_SHADE_LANES; lane += FLOAT_LANES) {
            best = greater(best, shade_by(block, lane, x, y, radius));
        }
    }
    return best;
}

/* A shade no further than this from zero decides nothing, for a target of the given size. The
 * edges' error counts twice, to cover the rounding in their area and walls that are seen edge on.
 */
static inline floats doubt_in_shade(const sl_shadows *shadows, const sl_near_discs *discs,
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

_Static_assert(SL_HIDDEN == 0 && SL_LIT == SL_IN_DOUBT + 1 && SL_LIT_IN_SECTOR == SL_LIT + 1,
               "light_centers counts up to a light");

/* Lights up to a vector of discs as if they were points. Returns a bit for each that is hidden. */
static inline unsigned light_centers(const sl_shadows *shadows, const sl_near_discs *discs,
                                     size_t first, const sl_sector *sector,
                                     uint8_t *restrict lights)
{
    floats x = floats_at(&discs->x[first]);
    floats y = floats_at(&discs->y[first]);
    floats doubt = doubt_in_shade(shadows, discs, size_of(x, y));
    ints is_inside = is_well_inside(sector, x, y, size_of(x, y) * DISC_ERROR + discs->error);
    size_t count = discs->count - first < FLOAT_LANES ? discs->count - first : FLOAT_LANES;
    unsigned hidden = 0;
    for (size_t i = 0; i < count; i++) {
        floats shade = deepest_shade(shadows, x[i], y[i], NULL);
        unsigned is_hidden = sign_bits(shade > doubt[i]) != 0;
        unsigned is_lit = sign_bits(shade >= -doubt[i]) == 0;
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
    return doubt_in_shade(shadows, discs, all_floats(size));
}

static size_t light_discs(const sl_shadows *shadows, const sl_near_discs *discs,
                          const sl_sector *sector, uint8_t *restrict lights)
{
    const sl_shadows walls = *shadows;
    const sl_near_discs all = *discs;
    size_t second_looks = 0;
    for (size_t first = 0; first < all.count; first += FLOAT_LANES) {
        unsigned hidden = light_centers(&walls, &all, first, sector, lights);
        if (!walls.for_discs) {
            continue;
        }
        for (; hidden; hidden &= hidden - 1, second_looks++) {
            size_t disc = first + (size_t)__builtin_ctz(hidden);
            floats shade =
                deepest_shade(&walls, all.x[disc], all.y[disc], &(float){all.radius[disc]});
            bool is_hidden = sign_bits(shade > doubt_for_disc(&walls, &all, disc)) != 0;
            lights[disc] = is_hidden ? SL_HIDDEN : SL_CENTER_HIDDEN;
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
                sign_bits(shade_by(&own.wedges[block], lane, x, y, &outwards) >= least);
            write_chosen(&found[count], counting_from(block * SL_SHADE_LANES + lane), chosen);
            count += count_lanes(chosen);
        }
    }
    return count;
}

#endif
