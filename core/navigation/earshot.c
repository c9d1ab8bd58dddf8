/*
 * Listeners in plain view need no search. One flood settles most others, and one who may need more
 * rails gets a search of his own.
 */
#include "navigation/earshot.h"

#include "navigation/flood.h"
#include "navigation/refinement.h"
#include "navigation/staleness.h"
#include "navigation/stand_in.h"

typedef struct earshot_floods {
    sl_flood strict;
    sl_flood relaxed; /* only if the graph has gates */
} earshot_floods;

static void flood_earshot(earshot_floods *earshot, sl_graph *graph, sl_vec start, double range)
{
    sl_mark_stale(graph, start, start, 2 * range);
    sl_flood_from(&earshot->strict, graph, start, range);
    if (graph->has_gates) {
        graph->is_relaxed = true;
        sl_flood_from(&earshot->relaxed, graph, start, range);
        graph->is_relaxed = false;
    }
}

/* Whether the relaxed rule leaves room for a way that is much shorter than this. */
static bool may_be_shorter(earshot_floods *earshot, sl_vec point, double length)
{
    sl_graph *graph = earshot->relaxed.search.graph;
    sl_reach least;
    graph->is_relaxed = true;
    bool may_exist = sl_flood_reaches(&earshot->relaxed, point, &least);
    graph->is_relaxed = false;
    return may_exist && !sl_is_near_enough(length, least.length);
}

static bool reaches_hidden(earshot_floods *earshot, sl_vec point, sl_reach *reach)
{
    sl_graph *graph = earshot->strict.search.graph;
    bool is_reached = sl_flood_reaches_hidden(&earshot->strict, point, reach);
    if (graph->has_gates && may_be_shorter(earshot, point, is_reached ? reach->length : INFINITY)) {
        const sl_search_plan *plan = &earshot->strict.search.plan;
        return sl_reaches_afresh(graph, plan->start, point, reach) && reach->length <= plan->range;
    }
    return is_reached;
}

/* Gives the listener the way from this flood, if that is shorter than the one it has. */
static void offer_way(earshot_floods *earshot, sl_vec start, sl_listener *listener)
{
    sl_graph *graph = earshot->strict.search.graph;
    const sl_search_plan *plan = &earshot->strict.search.plan;
    sl_vec source = plan->start;
    sl_vec position = listener->entity->position;
    sl_points goals = {.items = &position, .count = 1};
    if (sl_goal_needs_stand_ins(graph, position)) {
        goals = sl_stand_ins_for_goal(graph, position);
    }
    for (size_t i = 0; i < goals.count; i++) {
        sl_vec goal = goals.items[i];
        double steps = sl_distance(start, source) + sl_distance(goal, position);
        sl_reach reach = {sl_distance(source, goal), start};
        bool is_straight = steps > 0 && sl_straight_way_is_clear(graph, source, goal);
        if (!is_straight && !reaches_hidden(earshot, goal, &reach)) {
            continue;
        }
        double length = steps + reach.length;
        if (length <= plan->range && length < listener->length * (1 - SL_NEAR_TIE)) {
            *listener = (sl_listener){listener->entity, length, reach.via};
        }
    }
}

size_t sl_keep_in_earshot(sl_graph *graph, sl_vec start, double range, sl_listener *listeners,
                          size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count && !sl_failed(graph->context); i++) {
        sl_listener listener = listeners[i];
        if (sl_straight_way_is_clear(graph, start, listener.entity->position)) {
            listeners[i] = listeners[kept];
            listeners[kept++] = listener;
        }
    }
    if (kept == count || sl_failed(graph->context)) {
        return kept;
    }
    for (size_t i = kept; i < count; i++) {
        listeners[i].length = INFINITY;
    }
    sl_points sources = sl_stand_ins_for_start(graph, start);
    for (size_t place = 0; place < sources.count; place++) {
        earshot_floods earshot;
        flood_earshot(&earshot, graph, sources.items[place], range);
        for (size_t i = kept; i < count && !sl_failed(graph->context); i++) {
            offer_way(&earshot, start, &listeners[i]);
        }
    }
    for (size_t i = kept; i < count; i++) {
        listeners[kept] = listeners[i];
        kept += listeners[i].length < INFINITY;
    }
    return kept;
}
