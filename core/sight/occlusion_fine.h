/*
 * The fine test of occlusion_kernels.h. An edge from a anticlockwise to b hides a point p when
 * three cross products are all positive: a x p, p x b, and their sum less a x b. The least of the
 * three is the point's depth in that edge's shadow. Each is off by at most the error in a
 * coordinate times |a| + |b| + 2|p|.
 *
 * Each edge is divided by |a| + |b| + `typical_distance`. That leaves one error bound for all
 * edges, so only a point's greatest depth need be kept. The bound is the error in a coordinate,
 * times 2|p| / `typical_distance` if that is more than 1.
 */
#ifndef SL_SIGHT_OCCLUSION_FINE_H
#define SL_SIGHT_OCCLUSION_FINE_H

#include "sight/occlusion_gather.h"

static inline floats length_of(floats x, floats y)
{
    return sqrt_floats(x * x + y * y);
}

static inline void cast_some_wedges(const sl_local_edges *edges, size_t first,
                                    const sl_shadows *shadows, sl_wedges *block)
{
    floats a_x = load_floats(&edges->a_x[first]);
    floats a_y = load_floats(&edges->a_y[first]);
    floats b_x = load_floats(&edges->b_x[first]);
    floats b_y = load_floats(&edges->b_y[first]);
    floats size = size_of(a_x, a_y) + size_of(b_x, b_y) + edges->error;
    floats area = a_x * b_y - a_y * b_x;
    /* If its area is within rounding, a wall may have either side to the eye. A point that it hides
     * then has products below 4 errors * |p| * size / its nearer end, and `edge_on` is less than
     * half of that end over the size. So scaled by it, all such points are undecided. For a wall
     * that may pass the eye it is 0, and every point is. */
    floats edge_on = max_floats(a_x * b_x + a_y * b_y - 4 * edges->error * size, (floats){0}) /
                     (2 * size * size);
    floats scale = select_floats(abs_floats(area) > edges->error * size, splat(1), edge_on) /
                   (size + shadows->typical_distance);
    floats turned = times_sign(scale, area);

    size_t lane = first % SL_SHADOW_BLOCK;
    *(floats *)&block->a_x[lane] = a_x * turned;
    *(floats *)&block->a_y[lane] = a_y * turned;
    *(floats *)&block->b_x[lane] = b_x * turned;
    *(floats *)&block->b_y[lane] = b_y * turned;
    *(floats *)&block->area[lane] =
        select_floats(lanes_below(first, edges->count), area * turned, splat(INFINITY));
    if (shadows->for_discs) {
        *(floats *)&block->a_length[lane] = length_of(a_x, a_y) * scale;
        *(floats *)&block->b_length[lane] = length_of(b_x, b_y) * scale;
        *(floats *)&block->length[lane] = length_of(b_x - a_x, b_y - a_y) * scale;
    }
    if (shadows->has_caps) {
        *(floats *)&block->cap[lane] = load_floats(&edges->caps[first]) *
                                       (length_of(b_x - a_x, b_y - a_y) + 2 * edges->error) * scale;
    }
}

/* Follows cast_arcs, which clears the padding. */
static void cast_wedges(const sl_local_edges *edges, const sl_shadows *shadows)
{
    const sl_local_edges all = *edges;
    const sl_shadows own = *shadows;
    for (size_t first = 0; first < own.blocks * SL_SHADOW_BLOCK; first += FLOAT_LANES) {
        cast_some_wedges(&all, first, &own, &own.wedges[first / SL_SHADOW_BLOCK]);
    }
}

/* The least depth of any point of a disc; with a negative radius, the greatest. For a point the
 * radius is NULL, so that the lengths are not read. `with_caps` extends shadows over the caps. */
static inline floats shadow_depth_in(const sl_wedges *block, size_t lane, float x, float y,
                                     const float *radius, bool with_caps)
{
    floats past_a = load_floats(&block->a_x[lane]) * y - load_floats(&block->a_y[lane]) * x;
    floats short_of_b = load_floats(&block->b_y[lane]) * x - load_floats(&block->b_x[lane]) * y;
    floats behind = past_a + short_of_b - load_floats(&block->area[lane]);
    if (radius) {
        past_a -= load_floats(&block->a_length[lane]) * *radius;
        short_of_b -= load_floats(&block->b_length[lane]) * *radius;
        behind -= load_floats(&block->length[lane]) * *radius;
    }
    if (with_caps) {
        behind += load_floats(&block->cap[lane]);
    }
    return min_floats(min_floats(past_a, short_of_b), behind);
}

static inline floats max_shadow_depth(const sl_shadows *shadows, float x, float y,
                                      const float *radius, bool with_caps)
{
    floats best = splat(-INFINITY);
    for (const sl_wedges *block = shadows->wedges; block < shadows->wedges + shadows->blocks;
         block++) {
        for (size_t lane = 0; lane < SL_SHADOW_BLOCK; lane += FLOAT_LANES) {
            best = max_floats(best, shadow_depth_in(block, lane, x, y, radius, with_caps));
        }
    }
    return best;
}

/* A depth no further than this from zero decides nothing, for a target of the given size. The
 * edges' error counts twice, to cover the rounding in their area and walls that are seen edge on.
 */
static inline floats shadow_depth_error(const sl_shadows *shadows, const sl_local_discs *discs,
                                        floats size)
{
    floats error = size * SL_FLOAT_ERROR + (2 * shadows->error + discs->error);
    return error * max_floats(size * (2 / shadows->typical_distance), splat(1));
}

static inline ints is_well_inside(const sl_sector *sector, floats x, floats y, floats error)
{
    floats range =
        (float)sl_min(sector->radius, SL_FLOAT_MAX_LENGTH) * (1 - SL_FLOAT_ERROR) - 2 * error;
    ints is_inside = x * x + y * y < range * abs_floats(range);
    if (!sl_is_zero(sector->normals[0])) {
        floats over_left = height_over(side_of(sector->normals[0]), x, y);
        floats over_right = height_over(side_of(sector->normals[1]), x, y);
        is_inside &= height_inside(sector->is_reflex, over_left, over_right) > 2 * error;
    }
    return is_inside;
}

_Static_assert(SL_OCCLUDED == 0 && SL_CENTER_CLEAR == SL_UNDECIDED + 1 &&
                   SL_CENTER_VISIBLE == SL_CENTER_CLEAR + 1,
               "classify_centers computes a class by adding");

/* Classifies the centres of up to one vector of discs. Returns a bit for each that is occluded. */
static inline unsigned classify_centers(const sl_shadows *shadows, const sl_local_discs *discs,
                                        size_t first, const sl_sector *sector,
                                        uint8_t *restrict classes)
{
    floats x = load_floats(&discs->x[first]);
    floats y = load_floats(&discs->y[first]);
    floats uncertainty = shadow_depth_error(shadows, discs, size_of(x, y));
    ints is_inside = is_well_inside(sector, x, y, size_of(x, y) * SL_FLOAT_ERROR + discs->error);
    size_t count = discs->count - first < FLOAT_LANES ? discs->count - first : FLOAT_LANES;
    unsigned hidden = 0;
    for (size_t i = 0; i < count; i++) {
        floats depth = max_shadow_depth(shadows, x[i], y[i], NULL, false);
        unsigned is_hidden = sign_bits(depth > uncertainty[i]) != 0;
        if (shadows->has_caps && !is_hidden) {
            depth = max_shadow_depth(shadows, x[i], y[i], NULL, true);
        }
        unsigned is_clear = sign_bits(depth >= -uncertainty[i]) == 0;
        /* Sums, because a choice could become a branch. */
        classes[first + i] = (uint8_t)((is_hidden ^ 1) * SL_UNDECIDED + is_clear +
                                       (is_clear & (unsigned)is_inside[i]));
        hidden |= is_hidden << i;
    }
    return hidden;
}

static inline floats disc_depth_error(const sl_shadows *shadows, const sl_local_discs *discs,
                                      size_t disc)
{
    float size = fabsf(discs->x[disc]) + fabsf(discs->y[disc]) + 2 * discs->radius[disc];
    return shadow_depth_error(shadows, discs, splat(size));
}

static size_t classify_discs(const sl_shadows *shadows, const sl_local_discs *discs,
                             const sl_sector *sector, uint8_t *restrict classes)
{
    const sl_shadows walls = *shadows;
    const sl_local_discs all = *discs;
    size_t disc_tests = 0;
    for (size_t first = 0; first < all.count; first += FLOAT_LANES) {
        unsigned hidden = classify_centers(&walls, &all, first, sector, classes);
        if (!walls.for_discs) {
            continue;
        }
        for (; hidden; hidden &= hidden - 1, disc_tests++) {
            size_t disc = first + (size_t)__builtin_ctz(hidden);
            floats depth = max_shadow_depth(&walls, all.x[disc], all.y[disc],
                                            &(float){all.radius[disc]}, false);
            bool is_hidden = sign_bits(depth > disc_depth_error(&walls, &all, disc)) != 0;
            classes[disc] = is_hidden ? SL_OCCLUDED : SL_CENTER_OCCLUDED;
        }
    }
    return disc_tests;
}

static size_t find_occluders(const sl_shadows *shadows, const sl_local_discs *discs, size_t disc,
                             uint32_t *restrict found)
{
    const sl_shadows own = *shadows;
    floats least = -disc_depth_error(&own, discs, disc);
    float x = discs->x[disc];
    float y = discs->y[disc];
    float outwards = -discs->radius[disc];
    size_t count = 0;
    for (uint32_t block = 0; block < own.blocks; block++) {
        for (uint32_t lane = 0; lane < SL_SHADOW_BLOCK; lane += FLOAT_LANES) {
            unsigned mask = sign_bits(
                shadow_depth_in(&own.wedges[block], lane, x, y, &outwards, own.has_caps) >= least);
            compress_store(&found[count], lane_indices(block * SL_SHADOW_BLOCK + lane), mask);
            count += count_lanes(mask);
        }
    }
    return count;
}

#define OCCLUSION_KERNELS                                                                          \
    {                                                                                              \
        gather_discs, gather_edges, cast_arcs, drop_occluded, cast_wedges, classify_discs,         \
            find_occluders                                                                         \
    }

#endif
