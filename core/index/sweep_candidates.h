/*
 * The edges that a sweep kernel could not rule out. They are narrowed to those that a disc can
 * reach before its first hit, and put in order.
 */
#ifndef SL_INDEX_SWEEP_CANDIDATES_H
#define SL_INDEX_SWEEP_CANDIDATES_H

#include "base/simd.h"
#include "index/float_error.h"
#include "index/sweep_kernels.h"

#include <string.h>

enum { MAX_CANDIDATES = 160, CANDIDATE_ROOM = MAX_CANDIDATES + 2 * SL_BLOCK_EDGES };

/* Edges by their middles, relative to the middle of the path. */
typedef struct edge_lanes {
    floats x, y;
    floats dx, dy; /* half of the edge */
    floats radius; /* its own and the sweep's together, with room for rounding */
} edge_lanes;

/* An edge appears once for each cell in which it was found. */
typedef struct candidates {
    size_t count;
    int32_t numbers[CANDIDATE_ROOM]; /* -1 for one that has been dropped */
    float x[CANDIDATE_ROOM], y[CANDIDATE_ROOM];
    float dx[CANDIDATE_ROOM], dy[CANDIDATE_ROOM];
    float radius[CANDIDATE_ROOM];
} candidates;

SL_ALWAYS_INLINE void store_shapes(candidates *found, size_t first, const edge_lanes *edges,
                                   unsigned lanes)
{
    compress_store(&found->x[first], (ints)edges->x, lanes);
    compress_store(&found->y[first], (ints)edges->y, lanes);
    compress_store(&found->dx[first], (ints)edges->dx, lanes);
    compress_store(&found->dy[first], (ints)edges->dy, lanes);
    compress_store(&found->radius[first], (ints)edges->radius, lanes);
}

/* Unused lanes are zeroed, because arithmetic on whatever the stack held could be slow. */
SL_ALWAYS_INLINE edge_lanes load_shapes(const candidates *found, size_t first)
{
    ints in_use = lanes_below(first, found->count);
    return (edge_lanes){
        (floats)(in_use & *(const ints *)&found->x[first]),
        (floats)(in_use & *(const ints *)&found->y[first]),
        (floats)(in_use & *(const ints *)&found->dx[first]),
        (floats)(in_use & *(const ints *)&found->dy[first]),
        (floats)(in_use & *(const ints *)&found->radius[first]),
    };
}

/*
 * How far past the path's middle the disc must go before it can meet each edge. For any normal that
 * points forward, it must first come within its radius of the edge along that normal. So the bound
 * holds however the normal is rounded, and the normal of the contact makes it tight.
 */
SL_ALWAYS_INLINE floats earliest_meetings(const edge_lanes *edges, float forward_x, float forward_y)
{
    floats ahead = edges->x * forward_x + edges->y * forward_y;
    floats beside = edges->y * forward_x - edges->x * forward_y;
    floats run = edges->dx * forward_x + edges->dy * forward_y;
    floats rise = edges->dy * forward_x - edges->dx * forward_y;
    /* The normal is as long as the radius. It is the face's, unless an end is met first. */
    floats length = sqrt_floats(edges->dx * edges->dx + edges->dy * edges->dy);
    floats of_face = times_sign(-edges->radius * run, rise) / length;
    floats normal_beside =
        min_floats(max_floats(of_face, beside - abs_floats(rise)), beside + abs_floats(rise));
    floats square = edges->radius * edges->radius;
    floats normal_ahead = sqrt_floats(
        max_floats(square - normal_beside * normal_beside, splat(SL_FLOAT_SMALLEST_TRUSTED)));
    floats nearer_end = ahead * normal_ahead + beside * normal_beside -
                        abs_floats(run * normal_ahead + rise * normal_beside);
    return (nearer_end - square) / normal_ahead;
}

/*
 * Cuts the path a little beyond the first meeting with an edge that the disc does not touch at its
 * start, and drops the edges that lie beyond the cut. `move` is half of the path, and `error`
 * bounds the rounding of a position.
 */
SL_ALWAYS_INLINE void cut_at_first_hit(sl_edge_sweep *sweep, sl_vec move, double error,
                                       candidates *found)
{
    double half_length = sl_length(move) + SL_TINY_LENGTH;
    float forward_x = (float)(move.x / half_length);
    float forward_y = (float)(move.y / half_length);
    float travels[CANDIDATE_ROOM];
    ints least = (ints)splat(INFINITY);
    for (size_t i = 0; i < found->count; i += FLOAT_LANES) {
        const edge_lanes edges = load_shapes(found, i);
        floats travel = earliest_meetings(&edges, forward_x, forward_y) + (float)half_length;
        *(floats *)&travels[i] = travel;
        ints is_ahead = (travel > 0) & lanes_below(i, found->count);
        least = (ints)min_floats(select_floats(is_ahead, travel, (floats)least), (floats)least);
    }
    /* Positive floats are in the same order as their bits. */
    int32_t bits = -greatest_lane(-least);
    float first;
    memcpy(&first, &bits, sizeof first);
    /* The true hit comes later than the bound, and the more so at a shallow angle. */
    float cut = first + (float)(sweep->radius / 8 + 8 * error);
    sweep->share = sl_min(cut / (2 * half_length), sweep->share);
    for (size_t i = 0; i < found->count; i += FLOAT_LANES) {
        *(ints *)&found->numbers[i] |= load_floats(&travels[i]) > cut;
    }
}

/* The lowest number above `last`, or INT32_MAX. */
SL_ALWAYS_INLINE int32_t next_number(const candidates *found, int32_t last)
{
    ints best = {0};
    for (size_t i = 0; i < found->count; i += FLOAT_LANES) {
        ints numbers = *(const ints *)&found->numbers[i];
        ints is_later = (numbers > last) & lanes_below(i, found->count);
        best = max_ints(best, is_later & (numbers ^ INT32_MAX));
    }
    return greatest_lane(best) ^ INT32_MAX;
}

/* The circle around a long round edge rules out little, so its own shape is tested too. */
SL_ALWAYS_INLINE bool is_round_and_clear(const sl_edge_sweep *sweep, const sl_edge *edge)
{
    if (!sweep->index->has_round_edges || edge->radius == 0) {
        return false;
    }
    const sl_swept_box swept = {sl_vec_of(sweep->from), sl_vec_of(sweep->to),
                                sl_vec_of(sweep->half)};
    return !sl_swept_box_may_intersect(&swept, edge->a, edge->b, edge->radius + sweep->radius);
}

/* Lists each edge once. Returns false if they are too many. */
SL_ALWAYS_INLINE bool list_in_order(sl_edge_sweep *sweep, const candidates *found)
{
    for (int32_t number = next_number(found, -1); number < INT32_MAX;
         number = next_number(found, number)) {
        if (is_round_and_clear(sweep, &sweep->index->edges.items[number])) {
            continue;
        }
        if (sweep->count == SL_FEW_EDGES) {
            return false;
        }
        sweep->numbers[sweep->count++] = (uint32_t)number;
    }
    return true;
}

#endif
