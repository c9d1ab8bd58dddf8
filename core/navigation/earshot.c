/* One flood settles most listeners. One who may need more rails gets a search of his own. */
#include "navigation/earshot.h"

#include "navigation/refinement.h"
#include "navigation/staleness.h"

void sl_open_earshot(sl_earshot *earshot, sl_graph *graph, sl_vec start, double range)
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
static bool may_be_shorter(sl_earshot *earshot, sl_vec point, double length)
{
    sl_graph *graph = earshot->relaxed.search.graph;
    sl_reach least;
    graph->is_relaxed = true;
    bool may_exist = sl_flood_reaches(&earshot->relaxed, point, &least);
    graph->is_relaxed = false;
    return may_exist && !sl_is_near_enough(length, least.length);
}

/* The graph is a fresh one, so that no listener's rails change another's answer. */
static bool search_alone(const sl_search *flood, sl_vec point, sl_reach *reach)
{
    sl_arena *scratch = &flood->graph->context->scratch;
    sl_arena_mark mark = sl_arena_save(scratch);
    sl_graph graph = *flood->graph;
    sl_forget_searches(&graph);
    graph.missing_edges.count = 0; /* they are out of range, and the marks are the flood's */
    sl_route route;
    bool is_found = sl_find_route(&graph, flood->plan.start, point, &route);
    if (is_found) {
        *reach = sl_reach_by(&route);
    }
    sl_arena_rewind(scratch, mark);
    return is_found && reach->length <= flood->plan.range;
}

bool sl_earshot_reaches(sl_earshot *earshot, sl_vec point, sl_reach *reach)
{
    sl_graph *graph = earshot->strict.search.graph;
    bool is_reached = sl_flood_reaches(&earshot->strict, point, reach);
    if (graph->has_gates && may_be_shorter(earshot, point, is_reached ? reach->length : INFINITY)) {
        return search_alone(&earshot->strict.search, point, reach);
    }
    return is_reached;
}
