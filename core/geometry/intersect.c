/* Tests two shapes edge by edge. Large shapes are cut into runs of edges, each with its bounds. */
#include "geometry/intersect.h"

#include "geometry/contain.h"

/* Neighbouring edges lie together, so the bounds of a run of them rule out many pairs at once. */
typedef struct run {
    sl_edges edges;
    sl_bounds bounds;
} run;

typedef SL_LIST(run) runs;

static runs split_into_runs(sl_context *context, sl_edges edges)
{
    size_t length = 16 + (size_t)sqrt((double)edges.count) / 4;
    runs list = {0};
    for (size_t first = 0; first < edges.count; first += length) {
        size_t left = edges.count - first;
        sl_edges slice = sl_edges_slice(edges, first, left < length ? left : length);
        SL_PUSH(context, &list, (run){slice, sl_edges_bounds(slice)});
    }
    return list;
}

/* Whether `edge`, leaving a point on the polygon's boundary, brings the two interiors together. */
static bool enters_at(sl_context *context, sl_vec point, const sl_edge *edge, sl_edges polygon)
{
    if (!polygon.items[0].boundary || !sl_spend(context, polygon.count)) {
        return false;
    }
    if (!sl_vec_equal(point, edge->b)) {
        sl_heading heading = sl_heading_from(polygon, point, edge->b);
        if (heading == SL_HEADS_IN || (heading == SL_HEADS_WITH_EDGE && edge->boundary)) {
            return true;
        }
    }
    return !sl_vec_equal(point, edge->a) && sl_heading_from(polygon, point, edge->a) == SL_HEADS_IN;
}

typedef struct shape_pair {
    sl_edges first, second;
} shape_pair;

/* Two straight edges touch at an end of one of them. The shapes overlap there if either edge leads
 * from that point into the other shape. */
static bool contact_is_overlap(sl_context *context, const shape_pair *shapes, const sl_edge *first,
                               const sl_edge *second)
{
    if (first->radius > 0 || second->radius > 0) {
        return false;
    }
    const sl_vec ends[] = {first->a, first->b, second->a, second->b};
    for (size_t i = 0; i < 4; i++) {
        const sl_edge *other = i < 2 ? second : first;
        if (sl_on_segment(other->a, other->b, ends[i]) &&
            (enters_at(context, ends[i], first, shapes->second) ||
             enters_at(context, ends[i], second, shapes->first))) {
            return true;
        }
    }
    return false;
}

static sl_intersection intersect_runs(sl_context *context, const shape_pair *shapes, sl_edges first,
                                      sl_edges second)
{
    sl_intersection intersection = SL_APART;
    for (size_t i = 0; i < first.count && sl_spend(context, second.count); i++) {
        for (size_t j = 0; j < second.count; j++) {
            sl_intersection pair = sl_intersect_edges(&first.items[i], &second.items[j]);
            if (pair == SL_APART) {
                continue;
            }
            if (pair == SL_OVERLAPPING ||
                contact_is_overlap(context, shapes, &first.items[i], &second.items[j])) {
                return SL_OVERLAPPING;
            }
            intersection = SL_TOUCHING;
        }
    }
    return intersection;
}

/* Up to this many pairs of edges, testing them all is cheaper than making runs. */
enum { FEW_PAIRS = 256 };

static sl_intersection intersect_boundaries(sl_context *context, sl_edges first, sl_edges second)
{
    const shape_pair shapes = {first, second};
    if (first.count * second.count <= FEW_PAIRS) {
        return intersect_runs(context, &shapes, first, second);
    }
    runs ours = split_into_runs(context, first);
    runs theirs = split_into_runs(context, second);
    sl_intersection intersection = SL_APART;
    for (size_t i = 0; i < ours.count && sl_spend(context, theirs.count); i++) {
        for (size_t j = 0; j < theirs.count && intersection != SL_OVERLAPPING; j++) {
            if (sl_bounds_intersect(ours.items[i].bounds, theirs.items[j].bounds)) {
                sl_intersection pair =
                    intersect_runs(context, &shapes, ours.items[i].edges, theirs.items[j].edges);
                intersection = pair > intersection ? pair : intersection;
            }
        }
    }
    return intersection;
}

/* No edge of the chains crosses the boundary, so a chain is inside the polygon if its start is. */
static bool contains_a_chain(sl_context *context, sl_edges polygon, sl_edges chains)
{
    sl_bounds bounds = sl_edges_bounds(polygon);
    for (size_t i = 0; i < chains.count && !sl_failed(context); i++) {
        sl_vec start = chains.items[i].a;
        bool continues = i > 0 && sl_vec_equal(chains.items[i - 1].b, start);
        if (!continues && sl_bounds_contain(bounds, start) &&
            sl_point_in_polygon(context, polygon, start) == SL_OVERLAPPING) {
            return true;
        }
    }
    return false;
}

sl_intersection sl_intersect_partial(sl_context *context, sl_edges whole, sl_edges part)
{
    if (whole.count == 0 || part.count == 0) {
        return SL_APART;
    }
    sl_intersection intersection = intersect_boundaries(context, whole, part);
    if (intersection != SL_OVERLAPPING && whole.items[0].boundary &&
        contains_a_chain(context, whole, part)) {
        return SL_OVERLAPPING;
    }
    return intersection;
}

sl_intersection sl_intersect_shapes(sl_context *context, sl_edges first, sl_edges second)
{
    if (first.count == 0 || second.count == 0) {
        return SL_APART;
    }
    if (second.items[0].boundary &&
        sl_point_in_polygon(context, second, first.items[0].a) == SL_OVERLAPPING) {
        return SL_OVERLAPPING;
    }
    return sl_intersect_partial(context, first, second);
}

static double distance_between_bounds(sl_bounds a, sl_bounds b)
{
    return sl_length((sl_vec){sl_max(0, sl_max(a.min.x - b.max.x, b.min.x - a.max.x)),
                              sl_max(0, sl_max(a.min.y - b.max.y, b.min.y - a.max.y))});
}

static void narrow_gap(sl_context *context, sl_edges first, sl_edges second, sl_gap *least)
{
    for (size_t i = 0; i < first.count && sl_spend(context, 4 * second.count); i++) {
        for (size_t j = 0; j < second.count; j++) {
            sl_gap gap = sl_gap_between(&first.items[i], &second.items[j]);
            if (gap.distance < least->distance) {
                *least = gap;
            }
        }
    }
}

sl_gap sl_least_gap(sl_context *context, sl_edges first, sl_edges second)
{
    sl_gap least = {.distance = INFINITY, .normal = {1, 0}};
    if (first.count * second.count <= FEW_PAIRS) {
        narrow_gap(context, first, second, &least);
        return least;
    }
    runs ours = split_into_runs(context, first);
    runs theirs = split_into_runs(context, second);
    /* One edge of each run gives a bound that rules out most pairs of runs. */
    for (size_t i = 0; i < ours.count; i++) {
        for (size_t j = 0; j < theirs.count && !sl_failed(context); j++) {
            narrow_gap(context, sl_edges_slice(ours.items[i].edges, 0, 1),
                       sl_edges_slice(theirs.items[j].edges, 0, 1), &least);
        }
    }
    for (size_t i = 0; i < ours.count; i++) {
        for (size_t j = 0; j < theirs.count && !sl_failed(context); j++) {
            const run *a = &ours.items[i];
            const run *b = &theirs.items[j];
            if (distance_between_bounds(a->bounds, b->bounds) < least.distance) {
                narrow_gap(context, a->edges, b->edges, &least);
            }
        }
    }
    return least;
}

sl_closest sl_closest_on_outline(sl_context *context, sl_edges edges, sl_vec point)
{
    sl_closest closest = {.point = point, .distance = INFINITY};
    sl_spend(context, 2 * edges.count);
    for (size_t i = 0; i < edges.count; i++) {
        sl_closest candidate = sl_closest_on_edge(&edges.items[i], point);
        if (candidate.distance < closest.distance) {
            closest = candidate;
        }
    }
    return closest;
}

sl_closest sl_closest_on_edges(sl_context *context, sl_edges edges, sl_vec point)
{
    if (edges.count == 0 ||
        (edges.items[0].boundary && sl_point_in_polygon(context, edges, point) != SL_APART)) {
        return (sl_closest){.point = point, .inside = true};
    }
    return sl_closest_on_outline(context, edges, point);
}
