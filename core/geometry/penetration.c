/* Convex shapes are separated along a face normal, and concave ones by min_translation.h. */
#include "geometry/penetration.h"

#include "geometry/inset.h"
#include "geometry/intersect.h"
#include "geometry/min_translation.h"
#include "geometry/tolerance.h"

/* With more pairs of edges than this, concave shapes are parted along a compass direction. */
enum { MAX_PAIRS_SEARCHED = 1 << 16, MAX_MOVES_TRIED = 2048, MAX_CURVES = 96 };

typedef struct overlapping_pair {
    sl_context *context;
    sl_edges first, second;
    double tolerance;
} overlapping_pair;

/* How far the shape's core reaches from `origin` along a unit direction. */
static double extent(sl_edges edges, sl_vec origin, sl_vec direction)
{
    double most = -INFINITY;
    for (size_t i = 0; i < edges.count; i++) {
        most = sl_max(most, sl_dot(sl_sub(edges.items[i].a, origin), direction));
        most = sl_max(most, sl_dot(sl_sub(edges.items[i].b, origin), direction));
    }
    return most;
}

static void keep_shorter(sl_translation *best, double depth, sl_vec normal)
{
    if (depth < best->depth) {
        *best = (sl_translation){depth, normal};
    }
}

static size_t furthest_vertex(sl_edges polygon, sl_vec direction)
{
    size_t best = 0;
    for (size_t i = 1; i < polygon.count; i++) {
        best = sl_dot(sl_sub(polygon.items[i].a, polygon.items[best].a), direction) > 0 ? i : best;
    }
    return best;
}

/* Rotating calipers: as the faces turn, the vertex deepest behind them only moves forward. */
static void try_polygon_faces(sl_edges faces, sl_edges other, double sign, sl_translation *best)
{
    size_t deepest = furthest_vertex(other, sl_negate(sl_edge_outward(&faces.items[0])));
    for (size_t i = 0; i < faces.count; i++) {
        const sl_edge *face = &faces.items[i];
        for (size_t steps = 0; steps < other.count; steps++) {
            const sl_edge *onward = &other.items[deepest];
            if (sl_cross_sign(face->a, face->b, onward->a, onward->b) < 0) {
                break;
            }
            deepest = (deepest + 1) % other.count;
        }
        sl_vec normal = sl_edge_outward(face);
        keep_shorter(best, sl_dot(sl_sub(face->a, other.items[deepest].a), normal),
                     sl_scale(normal, sign));
    }
}

/* Separating axes: `sign` is 1 when the faces are the still shape's, -1 when the moving one's. */
static void try_faces(sl_edges faces, sl_edges other, double sign, sl_translation *best)
{
    if (faces.items[0].boundary && other.items[0].boundary) {
        try_polygon_faces(faces, other, sign, best);
        return;
    }
    for (size_t i = 0; i < faces.count; i++) {
        const sl_edge *face = &faces.items[i];
        if (sl_vec_equal(face->a, face->b)) {
            continue;
        }
        sl_vec normal = sl_edge_outward(face);
        keep_shorter(best, extent(other, face->a, sl_negate(normal)), sl_scale(normal, sign));
        if (!face->boundary) {
            keep_shorter(best, extent(other, face->a, normal), sl_scale(normal, -sign));
        }
    }
}

static sl_edges core_of(sl_context *context, sl_edges edges)
{
    double radius = edges.items[0].radius;
    return radius > 0 ? sl_edges_inset(context, edges, (sl_vec){0, 0}, radius) : edges;
}

static bool cores_intersect(const overlapping_pair *pair)
{
    sl_context *context = pair->context;
    return sl_intersect_shapes(context, core_of(context, pair->first),
                               core_of(context, pair->second)) != SL_APART;
}

static sl_translation convex_translation(const overlapping_pair *pair, double radius)
{
    if (radius > 0 && !cores_intersect(pair)) {
        sl_gap gap = sl_least_gap(pair->context, pair->first, pair->second);
        return (sl_translation){radius - gap.distance, gap.normal};
    }
    sl_translation best = {.depth = INFINITY};
    try_faces(pair->second, pair->first, 1, &best);
    try_faces(pair->first, pair->second, -1, &best);
    if (best.depth == INFINITY) { /* concentric circles, for which any way will do */
        best = (sl_translation){0, {1, 0}};
    }
    return (sl_translation){best.depth + radius, best.normal};
}

static bool is_nearly_free(void *state, sl_vec move)
{
    const overlapping_pair *pair = state;
    sl_context *context = pair->context;
    sl_arena_mark mark = sl_arena_save(&context->scratch);

    if (sl_edge_is_line(pair->first.items) && sl_edge_is_line(pair->second.items)) {
        move = sl_advance(move, sl_unit(move), pair->tolerance); /* lines cannot be made thinner */
    }
    sl_edges moved = sl_edges_inset(context, pair->first, move, pair->tolerance);
    sl_edges still = sl_edges_inset(context, pair->second, (sl_vec){0, 0}, pair->tolerance);
    bool is_free = sl_intersect_shapes(context, moved, still) != SL_OVERLAPPING;
    sl_arena_rewind(&context->scratch, mark);
    return is_free;
}

/* The best of 24 fixed directions, which is an upper bound for any shapes. */
static sl_translation compass_translation(const overlapping_pair *pair, double radius)
{
    sl_translation best = {.depth = INFINITY};
    sl_vec origin = pair->first.items[0].a;
    for (int degrees = 0; degrees < 360; degrees += 15) {
        sl_vec normal = sl_direction(degrees);
        double depth =
            extent(pair->second, origin, normal) + extent(pair->first, origin, sl_negate(normal));
        keep_shorter(&best, depth + radius, normal);
    }
    return best;
}

/* Lengthens the translation, by at most `most`, until the exact test finds no overlap. */
static bool lengthen_until_free(const overlapping_pair *pair, sl_translation *shift, double most)
{
    sl_context *context = pair->context;
    double extra = 0;
    while (extra <= most && !sl_failed(context)) {
        sl_arena_mark mark = sl_arena_save(&context->scratch);
        double depth = sl_max(shift->depth, 0) + extra;
        sl_edges moved = sl_edges_inset(context, pair->first, sl_scale(shift->normal, depth), 0);
        bool is_free = sl_intersect_shapes(context, moved, pair->second) != SL_OVERLAPPING;
        sl_arena_rewind(&context->scratch, mark);
        if (is_free) {
            shift->depth = depth;
            return true;
        }
        extra = sl_max(2 * extra, pair->tolerance / 32);
    }
    return false;
}

static bool search_concave(overlapping_pair *pair, double reach, sl_translation *shift)
{
    sl_translation_search problem = {pair->first, pair->second,    reach,      is_nearly_free,
                                     pair,        MAX_MOVES_TRIED, MAX_CURVES, 0};
    sl_vec move;
    if (pair->first.count * pair->second.count > MAX_PAIRS_SEARCHED ||
        !sl_min_translation(pair->context, &problem, &move)) {
        return false;
    }
    *shift = (sl_translation){sl_length(move), sl_unit(move)};
    if (lengthen_until_free(pair, shift, 64 * pair->tolerance)) {
        return true;
    }
    /* In a corner, going further the same way can run into the other side: try moves just beside
     * this one. */
    for (int degrees = 0; degrees < 360; degrees += 15) {
        sl_vec beside = sl_advance(move, sl_direction(degrees), 8 * pair->tolerance);
        *shift = (sl_translation){sl_length(beside), sl_unit(beside)};
        if (lengthen_until_free(pair, shift, 0)) {
            return true;
        }
    }
    return false;
}

sl_translation sl_penetration(sl_context *context, sl_edges first, sl_edges second,
                              bool both_convex)
{
    sl_bounds bounds = sl_bounds_join(sl_edges_bounds(first), sl_edges_bounds(second));
    overlapping_pair pair = {context, first, second, sl_tolerance(sl_bounds_magnitude(bounds))};
    double radius = first.items[0].radius + second.items[0].radius;
    sl_translation shift =
        both_convex ? convex_translation(&pair, radius) : compass_translation(&pair, radius);
    sl_translation shorter;
    if (!both_convex && search_concave(&pair, shift.depth, &shorter)) {
        return shorter;
    }
    lengthen_until_free(&pair, &shift, INFINITY);
    return shift;
}
