/*
 * The coarse test of occlusion_kernels.h. Walls and targets become arcs of bearing with a depth. A
 * wall hides a target if its arc spans the target's, and its far end is nearer than the target.
 *
 * A bearing goes once round in 65,536 steps, which are not all equal. A depth is the top half of
 * the float |x| + |y|. Along one ray, that orders points as distance does.
 */
#ifndef SL_SIGHT_OCCLUSION_COARSE_H
#define SL_SIGHT_OCCLUSION_COARSE_H

#include "sight/occlusion_gather.h"

enum {
    QUARTER_TURN = 1 << 14,
    HALF_TURN = 2 * QUARTER_TURN,
    FULL_TURN = 2 * HALF_TURN,
    BEARING_ERROR = 2,            /* a step for rounding down, and a step for the floats */
    MIN_ERRORS_PER_HALF_TURN = 8, /* bearing_error holds only up to this error */
    MAX_DEPTH = INT16_MAX,
};

/* No point of a disc differs in |x| + |y| from its centre by more than this many radii. */
#define DEPTH_PER_RADIUS 1.415F

/* `scale` is a quarter turn over the point's size. Only the low 16 bits count, and the extra turn
 * keeps the number positive, so that it is rounded down. */
static inline ints bearing_of(floats x, floats y, floats scale)
{
    floats from_y_axis = times_sign((float)QUARTER_TURN - y * scale, x);
    return truncated((float)(FULL_TURN + QUARTER_TURN) - from_y_axis);
}

/* How far a point's bearing may be off, if the point is off by `error` on each axis. It turns by at
 * most error times scale, and twice that allows for the scale's own change up to a sixteenth of a
 * turn. */
static inline ints bearing_error(floats scale, floats error)
{
    return truncated(scale * (2 * error)) + BEARING_ERROR;
}

/* Rounds down. */
static inline ints depth_of(floats size)
{
    return max_ints((ints)size, (ints){0}) >> 16;
}

/* Makes one vector of shorts from the low halves of two, with their lanes taking turns. */
static inline ushorts interleave(ints even, ints odd)
{
    return (ushorts)(((uints)even & UINT16_MAX) | (uints)odd << 16);
}

static inline void cast_some_arcs(const sl_local_edges *edges, size_t first, sl_arcs *arcs)
{
    floats a_x = load_floats(&edges->a_x[first]);
    floats a_y = load_floats(&edges->a_y[first]);
    floats b_x = load_floats(&edges->b_x[first]);
    floats b_y = load_floats(&edges->b_y[first]);
    floats error = splat(edges->error);
    floats a_scale = (float)QUARTER_TURN / max_floats(size_of(a_x, a_y), error);
    floats b_scale = (float)QUARTER_TURN / max_floats(size_of(b_x, b_y), error);
    ints a = bearing_of(a_x, a_y, a_scale);
    ints turn = ((bearing_of(b_x, b_y, b_scale) - a + HALF_TURN) & (FULL_TURN - 1)) - HALF_TURN;
    ints start = a + (turn & (turn < 0));
    ints width = max_ints(turn, -turn);

    ints uncertainty = bearing_error(max_floats(a_scale, b_scale), error);
    /* An arc this close to half a turn might go round the other side of the eye. */
    ints passes_eye = width + MIN_ERRORS_PER_HALF_TURN * uncertainty > HALF_TURN;
    ints sure_width = max_ints(width - 2 * uncertainty, (ints){0}) & ~passes_eye;

    /* No point of an edge is deeper than both ends. Each axis adds an error, and so do the sums. */
    floats far = max_floats(size_of(a_x, a_y), size_of(b_x, b_y));
    ints nearness = MAX_DEPTH - depth_of(far + 3 * error);

    /* Half a turn is taken from both, so that a signed comparison orders them as if unsigned. */
    ints low_start = start + uncertainty - HALF_TURN;
    ints low_width = sure_width - HALF_TURN;
    size_t lane = first % SL_SHADOW_BLOCK;
    *(uints *)&arcs->start[lane] = (uints)interleave(low_start, low_start);
    *(uints *)&arcs->width[lane] = (uints)interleave(low_width, low_width);
    *(uints *)&arcs->nearness[lane] = (uints)interleave(nearness, nearness);
}

/* A lane of padding becomes an edge at the eye, which surely hides nothing. */
static void cast_arcs(const sl_local_edges *edges, sl_arcs *arcs)
{
    const sl_local_edges all = *edges;
    clear_edge_padding(&all);
    for (size_t first = 0; first < all.count; first += SL_SHADOW_BLOCK, arcs++) {
        for (size_t lane = 0; lane < SL_SHADOW_BLOCK; lane += FLOAT_LANES) {
            cast_some_arcs(&all, first + lane, arcs);
        }
    }
}

typedef struct disc_arcs {
    ints start, width;
    ints holds_eye; /* or nearly, in which case the others mean nothing */
} disc_arcs;

static inline ints tangent_bearing(floats x, floats y, floats along, floats aside)
{
    floats turned_x = x * along - y * aside;
    floats turned_y = y * along + x * aside;
    floats size = max_floats(size_of(turned_x, turned_y), splat(SL_FLOAT_SMALLEST_TRUSTED));
    return bearing_of(turned_x, turned_y, (float)QUARTER_TURN / size);
}

/* For points, whose radius is only their error. */
static inline disc_arcs arcs_of_points(floats x, floats y, floats radius)
{
    floats scale = (float)QUARTER_TURN / max_floats(size_of(x, y), radius);
    ints uncertainty = bearing_error(scale, radius);
    return (disc_arcs){bearing_of(x, y, scale) - uncertainty, 2 * uncertainty,
                       MIN_ERRORS_PER_HALF_TURN * uncertainty > HALF_TURN};
}

static inline disc_arcs arcs_of_discs(floats x, floats y, floats radius)
{
    floats square = x * x + y * y;
    floats tangent_square = square - radius * radius;
    floats tangent = sqrt_floats(abs_floats(tangent_square));
    ints start = tangent_bearing(x, y, tangent, -radius) - BEARING_ERROR;
    ints end = tangent_bearing(x, y, tangent, radius) + BEARING_ERROR;
    /* Close to the rim, the tangent's length is mostly rounding. At this limit, that turns a
     * bearing by a fiftieth of a step. */
    return (disc_arcs){start, end - start, tangent_square < square * (1.0F / 128)};
}

/* Also gives the depth at which each target begins: 0, which nothing hides, if it holds the eye. */
static inline disc_arcs arcs_of_targets(const sl_local_discs *discs, size_t first, ints *depth)
{
    floats x = load_floats(&discs->x[first]);
    floats y = load_floats(&discs->y[first]);
    floats radius =
        load_floats(&discs->radius[first]) + (size_of(x, y) * SL_FLOAT_ERROR + discs->error);
    disc_arcs arcs =
        discs->largest > 0 ? arcs_of_discs(x, y, radius) : arcs_of_points(x, y, radius);
    *depth = depth_of(size_of(x, y) - radius * DEPTH_PER_RADIUS) & ~arcs.holds_eye;
    return arcs;
}

static inline ushorts splat_shorts(uint32_t doubled)
{
    return (ushorts)((uints){0} + doubled);
}

/* For each arc, the nearness of the nearest wall that surely spans it; 0 for none. */
static inline shorts nearest_spanning(const sl_arcs *arcs, size_t blocks, ushorts start,
                                      shorts width)
{
    shorts nearest = {0};
    for (const sl_arcs *block = arcs; block < arcs + blocks; block++) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < SL_SHADOW_BLOCK; lane++) {
            shorts inset = (shorts)(start - splat_shorts(block->start[lane]));
            shorts room = subtract_saturated((shorts)splat_shorts(block->width[lane]), width);
            nearest =
                max_shorts(nearest, (room > inset) & (shorts)splat_shorts(block->nearness[lane]));
        }
    }
    return nearest;
}

static void drop_occluded(const sl_arcs *arcs, size_t blocks, sl_local_discs *discs)
{
    const sl_local_discs all = *discs;
    sl_local_discs kept = all;
    kept.count = 0;
    for (size_t first = 0; first < all.count; first += SHORT_LANES) {
        ints depths[2];
        disc_arcs even = arcs_of_targets(&all, first, &depths[0]);
        disc_arcs odd = arcs_of_targets(&all, first + FLOAT_LANES, &depths[1]);
        shorts nearest = nearest_spanning(arcs, blocks, interleave(even.start, odd.start),
                                          (shorts)interleave(even.width, odd.width));
        uints is_hidden = (uints)((shorts)interleave(depths[0], depths[1]) > MAX_DEPTH - nearest);
        for (size_t half = 0; half < 2; half++) {
            size_t i = first + half * FLOAT_LANES;
            /* The even lanes' answers are in the low halves, and must move up to the sign bit. */
            ints may_show = (ints) ~(is_hidden << (half ? 0 : 16)) & lanes_below(i, all.count);
            append_discs(&kept, load_floats(&all.x[i]), load_floats(&all.y[i]),
                         load_floats(&all.radius[i]), *(const ints *)&all.places[i],
                         sign_bits(may_show));
        }
    }
    discs->count = kept.count;
}

#endif
