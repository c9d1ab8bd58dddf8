/* sl_find_path and sl_prepare_paths. */
#include "geometry/check.h"
#include "navigation/approach.h"
#include "navigation/stand_in.h"
#include "query/traveler.h"

static double length_of(sl_points points)
{
    double length = 0;
    for (size_t i = 1; i < points.count; i++) {
        length += sl_distance(points.items[i - 1], points.items[i]);
    }
    return length;
}

static void cut_at(sl_points *points, double range)
{
    for (size_t i = 1; i < points->count; i++) {
        double length = sl_distance(points->items[i - 1], points->items[i]);
        if (length > range) {
            points->items[i] = sl_lerp(points->items[i - 1], points->items[i], range / length);
            points->count = i + 1;
        }
        range -= length;
    }
}

/* Where the atlas can tell `range` from `blocked`, the search need go no further than the range. */
static sl_path_outcome find_route(sl_graph *graph, const sl_path_query *query, sl_vec start,
                                  sl_vec goal, sl_route *route)
{
    if (query->partial || query->range == INFINITY || !sl_atlas_has_all_walls(graph)) {
        return sl_find_route(graph, start, goal, route) ? SL_PATH_FOUND : SL_PATH_BLOCKED;
    }
    double range = sl_range_with_slack(sl_range_with_slack(query->range, query->from), query->from);
    range += sl_distance(query->from, start) + sl_distance(goal, query->to);
    if (sl_search_route(graph, start, goal, range, route)) {
        return SL_PATH_FOUND;
    }
    return sl_has_way(graph, start, goal) ? SL_PATH_TOO_LONG : SL_PATH_BLOCKED;
}

/* The steps to and from stand-ins count, since in a narrow wedge they are long. */
static sl_path_outcome find_shortest(sl_graph *graph, const sl_path_query *query, sl_vec start,
                                     sl_points starts, sl_vec goal, sl_route *shortest)
{
    sl_path_outcome best = SL_PATH_BLOCKED;
    double least = INFINITY;
    sl_points goals = sl_stand_ins_for_goal(graph, goal);
    for (size_t i = 0; i < starts.count * goals.count && !sl_failed(graph->context); i++) {
        sl_route route;
        sl_path_outcome outcome = find_route(graph, query, starts.items[i / goals.count],
                                             goals.items[i % goals.count], &route);
        double length =
            sl_distance(start, route.start) + route.length + sl_distance(route.goal, goal);
        if (outcome == SL_PATH_FOUND && length < least * (1 - SL_NEAR_TIE)) {
            least = length;
            *shortest = route;
        }
        best = best == SL_PATH_FOUND || outcome == SL_PATH_BLOCKED ? best : outcome;
    }
    return best;
}

/* The place nearest to the goal that any of the starts leads to. */
static sl_vec nearest_approach(sl_graph *graph, sl_points starts, sl_vec goal)
{
    sl_vec nearest = goal;
    for (size_t i = 0; i < starts.count; i++) {
        sl_vec place = sl_nearest_approach(graph, starts.items[i], goal);
        if (i == 0 || sl_distance(place, goal) < sl_distance(nearest, goal) * (1 - SL_NEAR_TIE)) {
            nearest = place;
        }
    }
    return nearest;
}

static sl_path find_path(sl_graph *graph, const sl_path_query *query)
{
    sl_path path = {.outcome = SL_PATH_BLOCKED};
    sl_vec start = query->from;
    sl_vec end = query->to;
    sl_route route;
    bool is_free = sl_free_start(graph, &start);
    sl_points starts = is_free ? sl_stand_ins_for_start(graph, start) : (sl_points){0};
    if (sl_footing_at(graph, end) == SL_IN_WALL) {
        path.outcome = SL_PATH_BAD_GOAL;
    } else {
        path.outcome = find_shortest(graph, query, start, starts, end, &route);
    }
    if (path.outcome != SL_PATH_FOUND) {
        if (!query->partial || sl_failed(graph->context)) {
            return path;
        }
        end = nearest_approach(graph, starts, end);
        if (find_shortest(graph, query, start, starts, end, &route) != SL_PATH_FOUND) {
            end = start;
            route = (sl_route){.start = start, .goal = start};
        }
    }
    sl_points points = sl_reach_real_ends(graph, sl_draw_route(graph, &route), start, end);
    if (length_of(points) > sl_range_with_slack(query->range, query->from)) {
        path.outcome = path.outcome == SL_PATH_FOUND ? SL_PATH_TOO_LONG : path.outcome;
        cut_at(&points, query->range);
    }
    if (path.outcome == SL_PATH_FOUND || query->partial) {
        path.length = length_of(points);
        path.points = SL_KEEP(graph->context, &points);
        path.point_count = points.count;
    }
    return path;
}

sl_status sl_find_path(sl_context *context, const sl_scene *scene, const sl_path_query *query,
                       sl_path *path)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_vector(context, "from", query->from) &&
        sl_check_vector(context, "to", query->to) && sl_check_traveler(context, &query->traveler) &&
        sl_check_limit(context, "range", query->range)) {
        sl_graph graph;
        if (sl_open_traveler_graph(&graph, context, scene, &query->traveler, query->from,
                                   INFINITY)) {
            *path = find_path(&graph, query);
        }
        sl_close_graph(&graph);
    }
    return sl_end(context, mark);
}

sl_status sl_prepare_paths(sl_context *context, const sl_scene *scene, const sl_traveler *traveler)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_traveler(context, traveler)) {
        sl_graph graph;
        if (sl_open_traveler_graph(&graph, context, scene, traveler, (sl_vec){0, 0}, INFINITY)) {
            sl_advance_roadmap(context, graph.roadmap, UINT64_MAX);
        }
        sl_close_graph(&graph);
    }
    return sl_end(context, mark);
}
