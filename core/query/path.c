/* sl_find_path, sl_hear and sl_prepare_paths: the public side of core/navigation. */
#include <sightline/navigation.h>

#include "geometry/check.h"
#include "navigation/approach.h"
#include "navigation/earshot.h"
#include "navigation/stand_in.h"
#include "scene/wall_filter.h"

static bool check_traveler(sl_context *context, const sl_traveler *traveler)
{
    return sl_check_amount(context, "radius", traveler->radius) &&
           sl_check_channel(context, traveler->channel);
}

/* Close the graph even if this fails. A disc smaller than rounding travels as a point. */
static bool open_graph(sl_graph *graph, sl_context *context, const sl_scene *scene,
                       const sl_traveler *traveler, sl_vec from, double horizon)
{
    double radius = traveler->radius > sl_clearance(from, 0) ? traveler->radius : 0;
    scene = sl_without_walls(context, scene, traveler->exclude_walls);
    *graph = (sl_graph){0};
    return !sl_failed(context) &&
           sl_open_graph(graph, context, scene,
                         sl_query_channel(scene, traveler->channel, SL_MOTION), radius, horizon);
}

/* The clearance at corners must not put a path of exactly the range beyond it. */
static double with_slack(double range, sl_vec from)
{
    return range + range * SL_NEAR_TIE + 256 * sl_clearance(from, range);
}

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
    double range = with_slack(with_slack(query->range, query->from), query->from);
    range += sl_distance(query->from, start) + sl_distance(goal, query->to);
    if (sl_search_route(graph, start, goal, range, route)) {
        return SL_PATH_FOUND;
    }
    return sl_has_way(graph, start, goal) ? SL_PATH_TOO_LONG : SL_PATH_BLOCKED;
}

static sl_path_outcome find_shortest(sl_graph *graph, const sl_path_query *query, sl_points starts,
                                     sl_vec goal, sl_route *shortest)
{
    sl_path_outcome best = SL_PATH_BLOCKED;
    sl_points goals = sl_stand_ins_for_goal(graph, goal);
    for (size_t i = 0; i < starts.count * goals.count && !sl_failed(graph->context); i++) {
        sl_route route;
        sl_path_outcome outcome = find_route(graph, query, starts.items[i / goals.count],
                                             goals.items[i % goals.count], &route);
        if (outcome == SL_PATH_FOUND &&
            (best != SL_PATH_FOUND || route.length < shortest->length * (1 - SL_NEAR_TIE))) {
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
        path.outcome = find_shortest(graph, query, starts, end, &route);
    }
    if (path.outcome != SL_PATH_FOUND) {
        if (!query->partial || sl_failed(graph->context)) {
            return path;
        }
        end = nearest_approach(graph, starts, end);
        if (find_shortest(graph, query, starts, end, &route) != SL_PATH_FOUND) {
            end = start;
            route = (sl_route){.start = start, .goal = start};
        }
    }
    sl_points points = sl_reach_real_ends(graph, sl_draw_route(graph, &route), start, end);
    if (length_of(points) > with_slack(query->range, query->from)) {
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
        sl_check_vector(context, "to", query->to) && check_traveler(context, &query->traveler) &&
        sl_check_limit(context, "range", query->range)) {
        sl_graph graph;
        if (open_graph(&graph, context, scene, &query->traveler, query->from, INFINITY)) {
            *path = find_path(&graph, query);
        }
        sl_close_graph(&graph);
    }
    return sl_end(context, mark);
}

/* The entities are in one array, so their addresses are in their order. */
static int compare_listeners(const void *a, const void *b)
{
    const sl_listener *first = a;
    const sl_listener *second = b;
    int order = SL_COMPARE(first->length, second->length);
    return order ? order : SL_COMPARE(first->entity, second->entity);
}

/* Sorts small keys made of the lengths, and compares listeners in full only where those are equal.
 */
static sl_listener_list in_order(sl_context *context, const sl_listener *listeners, size_t count)
{
    enum { INDEX_BITS = 16, INDICES = 1 << INDEX_BITS };
    sl_listener *sorted =
        sl_duplicate(context, &context->results, listeners, count, sizeof *sorted);
    uint32_t *keys = SL_SCRATCH(context, uint32_t, count);
    if (sl_failed(context)) {
        return (sl_listener_list){0};
    }
    if (count > INDICES) {
        sl_sort(sorted, count, sizeof *sorted, compare_listeners);
        return (sl_listener_list){sorted, count};
    }
    double longest = SL_TINY_LENGTH;
    for (size_t i = 0; i < count; i++) {
        longest = sl_max(longest, listeners[i].length);
    }
    double scale = (INDICES - 1) / longest;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = (uint32_t)(listeners[i].length * scale) << INDEX_BITS | i;
    }
    sl_sort_indices(keys, count);
    for (size_t first = 0, i = 0; i < count; i++) {
        sorted[i] = listeners[keys[i] % INDICES];
        if (i + 1 == count || keys[i + 1] / INDICES != keys[i] / INDICES) {
            if (i > first) {
                sl_sort(&sorted[first], i + 1 - first, sizeof *sorted, compare_listeners);
            }
            first = i + 1;
        }
    }
    return (sl_listener_list){sorted, count};
}

static sl_listener_list hear(sl_graph *graph, const sl_hearing_query *query, double range)
{
    sl_context *context = graph->context;
    const sl_entity_set *set = graph->scene->entities;
    sl_vec start = query->from;
    if (!sl_free_start(graph, &start)) {
        return (sl_listener_list){0};
    }
    sl_selector selector = sl_select(context, set, &query->filter);
    sl_discs near = {0};
    sl_entity_grid_around(context, &set->grid, start, range, &near);
    sl_listener *listeners = SL_SCRATCH(context, sl_listener, near.count);
    if (!sl_spend(context, 4 * near.count)) {
        return (sl_listener_list){0};
    }
    size_t count = 0;
    for (size_t i = 0; i < near.count; i++) {
        const sl_entity *entity = &set->entities[near.items[i]->number];
        double distance = sl_distance(start, entity->position);
        listeners[count] = (sl_listener){entity, distance, start};
        count += sl_selects(context, &selector, near.items[i]) && distance <= range;
    }
    return in_order(context, listeners, sl_keep_in_earshot(graph, start, range, listeners, count));
}

sl_status sl_hear(sl_context *context, const sl_scene *scene, const sl_hearing_query *query,
                  sl_listener_list *reached)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_vector(context, "from", query->from) &&
        check_traveler(context, &query->traveler) &&
        sl_check_limit(context, "range", query->range)) {
        sl_graph graph;
        double range = with_slack(query->range, query->from);
        if (open_graph(&graph, context, scene, &query->traveler, query->from, range)) {
            *reached = hear(&graph, query, range);
        }
        sl_close_graph(&graph);
    }
    return sl_end(context, mark);
}

sl_status sl_prepare_paths(sl_context *context, const sl_scene *scene, const sl_traveler *traveler)
{
    sl_arena_mark mark = sl_begin(context);
    if (check_traveler(context, traveler)) {
        sl_graph graph;
        if (open_graph(&graph, context, scene, traveler, (sl_vec){0, 0}, INFINITY)) {
            sl_advance_roadmap(context, graph.roadmap, UINT64_MAX);
        }
        sl_close_graph(&graph);
    }
    return sl_end(context, mark);
}
