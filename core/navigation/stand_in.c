/* Finds the walls that touch an end of a path, and clear places between or along them. */
#include "navigation/stand_in.h"

#include <string.h>

#include "navigation/obstruction.h"

/* A place touches an edge that is within this many clearances. */
enum { TOUCHING_CLEARANCES = 2 };

/* A point's turns at one corner lie within this many clearances of each other; see sl_arc_bulge. */
enum { SAME_CORNER_CLEARANCES = 64 };

/* A pseudo-angle. Where a round wall touches another, a point may be pushed into one of 2^-20. */
#define NARROWEST_WEDGE 0x1p-24

/* The walls that touch a point. */
typedef struct junction {
    SL_LIST(double) spokes; /* the pseudo-angles at which they lead away */
    double gap;             /* within which the largest of them touches */
} junction;

static double touching_gap(const sl_edge *edge)
{
    return TOUCHING_CLEARANCES * sl_clearance((sl_vec){0, 0}, sl_edge_magnitude(edge));
}

/* No edge near the point has a wider touching_gap. */
static double widest_gap(const sl_graph *graph, sl_vec point)
{
    return TOUCHING_CLEARANCES * sl_clearance(point, graph->scene->magnitude);
}

/* To the point, from the nearest point of the edge without its radius. */
static sl_vec from_core(const sl_edge *edge, sl_vec point)
{
    return sl_sub(point, sl_closest_on_segment(edge->a, edge->b, point, NULL));
}

static void add_spokes(sl_context *context, junction *at, const sl_edge *edge, sl_vec point)
{
    sl_vec along = sl_sub(edge->b, edge->a);
    if (edge->radius > 0) {
        along = sl_left(from_core(edge, point));
    }
    if (sl_is_zero(along)) {
        along = (sl_vec){1, 0};
    }
    SL_PUSH(context, &at->spokes, sl_pseudo_angle(along));
    SL_PUSH(context, &at->spokes, sl_pseudo_angle(sl_negate(along)));
}

static junction junction_at(sl_graph *graph, sl_vec point)
{
    junction at = {0};
    sl_edge_pointers near = sl_all_edges_near(graph, point, widest_gap(graph, point));
    for (size_t i = 0; i < near.count; i++) {
        const sl_edge *edge = near.items[i];
        double gap = touching_gap(edge);
        double reach = edge->radius + gap;
        if (sl_square_distance_to_segment(point, edge->a, edge->b) <= reach * reach) {
            add_spokes(graph->context, &at, edge, point);
            at.gap = sl_max(at.gap, gap);
        }
    }
    return at;
}

static int compare_angles(const void *a, const void *b)
{
    return SL_COMPARE(*(const double *)a, *(const double *)b);
}

static sl_points stand_ins(sl_graph *graph, junction at, sl_vec point, bool is_goal)
{
    sl_points places = {0};
    double *spokes = at.spokes.items;
    sl_sort(spokes, at.spokes.count, sizeof *spokes, compare_angles);
    for (size_t i = 0; i < at.spokes.count && sl_spend(graph->context, 16); i++) {
        double next = i + 1 < at.spokes.count ? spokes[i + 1] : spokes[0] + SL_FULL_PSEUDO_ANGLE;
        double width = next - spokes[i];
        if (width < NARROWEST_WEDGE) {
            continue;
        }
        double middle = spokes[i] + width / 2;
        middle -= middle >= SL_FULL_PSEUDO_ANGLE ? SL_FULL_PSEUDO_ANGLE : 0;
        double distance = 4 * at.gap / width; /* which leaves it about two gaps from each side */
        sl_vec place = sl_advance(point, sl_pseudo_direction(middle), distance);
        if (sl_footing_at(graph, place) == SL_CLEAR_OF_WALLS &&
            sl_straight_way_is_clear(graph, is_goal ? place : point, is_goal ? point : place)) {
            SL_PUSH(graph->context, &places, place);
        }
    }
    if (places.count == 0) {
        SL_PUSH(graph->context, &places, point);
    }
    return places;
}

/* Whether the disc's centre lies on the line of a one-way edge that it overlaps. */
static bool is_on_one_way(sl_graph *graph, sl_vec center)
{
    sl_edge_pointers near = sl_loose_edges_near(graph, center, center, 0);
    for (size_t i = 0; i < near.count; i++) {
        const sl_edge *edge = near.items[i];
        if (edge->one_way && fabs(sl_height_above_edge(edge, center)) <= touching_gap(edge) &&
            sl_edge_overlaps_disc(edge, center, graph->radius)) {
            return true;
        }
    }
    return false;
}

/*
 * The places a short step either way along each wall that the disc touches, sorted so that the
 * walls' order does not matter. The step is long enough for a turn to leave its tangent by more
 * than rounding.
 */
static sl_points steps_along_walls(sl_graph *graph, sl_vec center)
{
    sl_points places = {0};
    sl_edge_pointers near = sl_all_edges_near(graph, center, widest_gap(graph, center));
    for (size_t i = 0; i < near.count; i++) {
        const sl_edge *edge = near.items[i];
        sl_vec outward = from_core(edge, center);
        double radius = graph->radius + edge->radius;
        double gap = touching_gap(edge);
        if (radius > gap && fabs(sl_length(outward) - radius) <= gap) {
            sl_vec along = sl_left(sl_unit(outward));
            SL_PUSH(graph->context, &places, sl_advance(center, along, sqrt(gap * radius)));
            SL_PUSH(graph->context, &places, sl_advance(center, along, -sqrt(gap * radius)));
        }
    }
    sl_sort(places.items, places.count, sizeof *places.items, sl_compare_points);
    return places;
}

/*
 * A turn that begins within rounding of a one-way edge's line counts as beginning in front of it.
 * So a disc that starts on that line, and could turn at once, may have to take a step first.
 */
static sl_points stand_ins_for_disc(sl_graph *graph, sl_vec start)
{
    sl_points starts = {0};
    SL_PUSH(graph->context, &starts, start);
    if (!sl_has_loose_walls(graph) || !is_on_one_way(graph, start)) {
        return starts;
    }
    sl_points places = steps_along_walls(graph, start);
    for (size_t i = 0; i < places.count; i++) {
        sl_vec place = places.items[i];
        bool is_new = i == 0 || !sl_vec_equal(place, places.items[i - 1]);
        if (is_new && sl_straight_way_is_clear(graph, start, place)) {
            SL_PUSH(graph->context, &starts, place);
        }
    }
    return starts;
}

sl_points sl_stand_ins_for_start(sl_graph *graph, sl_vec start)
{
    if (graph->radius > 0) {
        return stand_ins_for_disc(graph, start);
    }
    return stand_ins(graph, junction_at(graph, start), start, false);
}

bool sl_goal_needs_stand_ins(sl_graph *graph, sl_vec goal)
{
    return graph->radius == 0 && junction_at(graph, goal).spokes.count > 0;
}

sl_points sl_stand_ins_for_goal(sl_graph *graph, sl_vec goal)
{
    junction at = graph->radius == 0 ? junction_at(graph, goal) : (junction){0};
    return stand_ins(graph, at, goal, true);
}

/*
 * A point that has followed a path to a corner stands within a few clearances of it. If its next
 * path began with a turn at that corner which it does not need, it might never get any further.
 */
static void drop_needless_first_turns(sl_graph *graph, sl_points *path)
{
    sl_vec *points = path->items;
    double near = SAME_CORNER_CLEARANCES * sl_clearance(points[0], 0);
    size_t last = 1;
    while (last + 1 < path->count && sl_distance(points[0], points[last]) <= near) {
        last++;
    }
    while (last > 1 && !sl_straight_way_is_clear(graph, points[0], points[last])) {
        last--;
    }
    memmove(points + 1, points + last, (path->count - last) * sizeof *points);
    path->count -= last - 1;
}

sl_points sl_reach_real_ends(sl_graph *graph, sl_points path, sl_vec start, sl_vec goal)
{
    if (path.count < 2 || !SL_RESERVE(graph->context, &path, 2)) {
        return path;
    }
    sl_vec *points = path.items;
    if (!sl_vec_equal(points[0], start) && !sl_straight_way_is_clear(graph, start, points[1])) {
        memmove(points + 1, points, path.count++ * sizeof *points);
    }
    points[0] = start;
    if (!sl_vec_equal(points[path.count - 1], goal) &&
        !sl_straight_way_is_clear(graph, points[path.count - 2], goal)) {
        path.count++;
    }
    points[path.count - 1] = goal;
    if (graph->radius == 0) {
        drop_needless_first_turns(graph, &path);
    }
    return path;
}
