/*
 * A line that passes above both ends of the arc cuts a cap off the disc, around the point of the
 * rim that is furthest above a line of that slope. If that point is on the arc, so is the whole
 * cap's rim. The shade is convex, so it then holds the line's chord.
 */
#include "world/cull/fence.h"

#include "sight/silhouette.h"
#include "world/cull/adjacent_edges.h"

static bool covers_slope(const sl_fence *fence, double slope)
{
    sl_vec outwards = sl_scale((sl_vec){-slope, 1}, fence->side);
    return sl_cross(fence->spokes[0], outwards) > 0 && sl_cross(outwards, fence->spokes[1]) > 0;
}

/* Cuts a segment down to its part within the radius of the origin. Returns false if it has none. */
static bool clip_to_radius(sl_vec ends[2], double radius)
{
    sl_vec start = ends[0];
    sl_vec along = sl_unit(sl_sub(ends[1], start));
    double offset = sl_cross(along, start);
    double half_chord = sl_half_chord(radius, offset);
    double foot = -sl_dot(along, start);
    double length = sl_distance(start, ends[1]);
    double first = sl_max(foot - half_chord, 0);
    double last = sl_min(foot + half_chord, length);
    /* An end that is inside keeps its own coordinates, which have less rounding. */
    ends[0] = first > 0 ? sl_advance(start, along, first) : start;
    ends[1] = last < length ? sl_advance(start, along, last) : ends[1];
    return first < last;
}

/* The arc that some edges shade. Its ends are in the order of the edges' own. */
typedef struct arc {
    sl_vec spokes[2];
    int turn; /* 1 if that order is anticlockwise, -1 if it is not, and 0 if there is no arc */
} arc;

static arc arc_between(const sl_beam_search *search, sl_vec first, sl_vec second)
{
    /* Rounding must not be able to turn the arc inside out. */
    double least = 2 * search->funnel.spot_radius * search->funnel.slack;
    double area = sl_cross(first, second);
    return (arc){{first, second}, (area > least) - (area < -least)};
}

/* There is no arc unless the edge holds back the move. A round one counts as its silhouette. */
static arc arc_of_edge(const sl_beam_search *search, sl_funnel_disc disc, const sl_edge *edge)
{
    const sl_funnel *funnel = &search->funnel;
    sl_vec center = {sl_funnel_center(funnel, disc), 0};
    double radius = sl_funnel_radius(funnel, disc);
    sl_vec a = sl_to_corridor(search->corridor, edge->a);
    sl_vec b = sl_to_corridor(search->corridor, edge->b);
    sl_silhouette chord = {sl_sub(a, center), sl_sub(b, center), 0};
    if (edge->radius > 0 && !sl_find_silhouette(chord.first, chord.second,
                                                sl_max(edge->radius - funnel->slack, 0), &chord)) {
        return (arc){0};
    }
    sl_vec ends[] = {chord.first, chord.second};
    sl_vec closest = sl_closest_on_segment(ends[0], ends[1], (sl_vec){0, 0}, NULL);
    if (sl_is_too_long(funnel, a, b) || !clip_to_radius(ends, radius) ||
        !sl_stops_move(search, disc, edge, sl_dot(closest, closest))) {
        return (arc){0};
    }
    for (size_t i = 0; i < 2; i++) {
        double distance = sl_length(ends[i]);
        if (distance * SL_MAX_STRETCH < radius) {
            return (arc){0};
        }
        ends[i] = sl_scale(ends[i], radius / distance);
    }
    return arc_between(search, ends[0], ends[1]);
}

/* Adds the wall's next edges, for as long as the shade stays convex and under a half turn. */
static void extend_arc(const sl_beam_search *search, sl_funnel_disc disc, const sl_edge *edge,
                       int way, arc *shaded)
{
    const sl_viewer *viewer = search->corridor->viewer;
    sl_edges all = sl_edges_beside(viewer->scene, edge);
    const sl_edge *next = sl_adjacent_edge(all, edge, way);
    for (; next && sl_spend(viewer->context, 4); next = sl_adjacent_edge(all, edge, way)) {
        /* After a bend away from the centre, an edge can meet the disc only if the joint is in it.
         */
        int bend = sl_side(edge->a, edge->b, way > 0 ? next->b : next->a);
        arc added = bend == shaded->turn ? (arc){0} : arc_of_edge(search, disc, next);
        arc both = way > 0 ? arc_between(search, shaded->spokes[0], added.spokes[1])
                           : arc_between(search, added.spokes[0], shaded->spokes[1]);
        if (added.turn != shaded->turn || both.turn != shaded->turn) {
            return;
        }
        *shaded = both;
        edge = next;
    }
}

bool sl_find_fence(const sl_beam_search *search, sl_funnel_disc disc, sl_line sample,
                   const sl_edge *edge, sl_fence *fence)
{
    arc shaded = arc_of_edge(search, disc, edge);
    if (shaded.turn == 0) {
        return false;
    }
    extend_arc(search, disc, edge, 1, &shaded);
    extend_arc(search, disc, edge, -1, &shaded);
    fence->spokes[0] = shaded.spokes[shaded.turn < 0];
    fence->spokes[1] = shaded.spokes[shaded.turn > 0];
    sl_vec center = {sl_funnel_center(&search->funnel, disc), 0};
    fence->side = sl_height_over(sample, center) < 0 ? 1 : -1;
    sl_barrier_end end = {.side = -fence->side, .count = 2};
    bool stops_sample = covers_slope(fence, sample.slope);
    for (size_t i = 0; i < end.count; i++) {
        end.corners[i] = sl_add(center, fence->spokes[i]);
        stops_sample &=
            end.side * sl_height_over(sample, end.corners[i]) > 2 * search->funnel.slack;
    }
    fence->barrier = (sl_barrier){.ends = {end}};
    return stops_sample;
}

bool sl_fence_covers(const sl_fence *fence, const sl_beam *beam)
{
    bool covers = true;
    for (size_t i = 0; i < beam->count; i++) {
        covers &= covers_slope(fence, beam->corners[i].slope);
    }
    return covers;
}
