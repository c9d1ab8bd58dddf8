/* Marks the arcs and nodes of an atlas that a missing fixed wall makes stale. */
#include "navigation/staleness.h"

static void mark_piece(sl_graph *graph, uint32_t piece)
{
    const sl_atlas *atlas = graph->atlas;
    if (graph->stale_pieces[piece]) {
        return;
    }
    graph->stale_pieces[piece] = true;
    sl_span span = atlas->piece_arcs[piece];
    for (uint32_t node = 2 * span.first; node < 2 * (span.first + span.count); node++) {
        sl_link_slice links = atlas->links[node];
        sl_spend(graph->context, links.count / 2);
        for (size_t i = 0; i < links.count; i++) {
            graph->stale_nodes[sl_reverse_node(links.items[i].to)] = true;
        }
    }
}

static void mark_cells(sl_graph *graph, sl_bounds bounds)
{
    const sl_cell_grid *views = &graph->atlas->views;
    sl_vec low = sl_in_cells(views, bounds.min);
    sl_vec high = sl_in_cells(views, bounds.max);
    sl_span columns = sl_cells_between(low.x, high.x, views->columns);
    sl_span rows = sl_cells_between(low.y, high.y, views->rows);
    for (uint32_t row = rows.first; row < rows.first + rows.count; row++) {
        sl_indices nodes = sl_items_in_row(views, row, columns);
        if (!sl_spend(graph->context, 1 + nodes.count / 4)) {
            return;
        }
        for (size_t i = 0; i < nodes.count; i++) {
            graph->stale_nodes[nodes.items[i]] = true;
        }
    }
}

static double reach_of(const sl_graph *graph, const sl_edge *edge)
{
    return graph->radius + edge->radius +
           4 * sl_clearance(edge->a, sl_bounds_magnitude(graph->fixed.bounds));
}

static void mark_edge(sl_graph *graph, const sl_edge *edge)
{
    double reach = reach_of(graph, edge);
    sl_tree_cursor cursor;
    sl_tree_search(&cursor, graph->context, &sl_roadmap_in_use(graph)->fixed, edge->a, edge->b,
                   reach);
    while (sl_tree_next(&cursor)) {
        mark_piece(graph, cursor.piece);
    }
    mark_cells(graph, sl_bounds_grow(sl_bounds_of(edge->a, edge->b), reach));
}

/* No path between the points that comes where the edge would stop it is shorter than this. */
static double least_way_past(const sl_graph *graph, const sl_edge *edge, sl_vec from, sl_vec to)
{
    double way = sqrt(sl_square_distance_to_segment(from, edge->a, edge->b)) +
                 sqrt(sl_square_distance_to_segment(to, edge->a, edge->b));
    return (way - 2 * reach_of(graph, edge)) * (1 - SL_NEAR_TIE);
}

/* False fails the call. */
static bool allocate_marks(sl_graph *graph)
{
    sl_context *context = graph->context;
    if (!graph->stale_nodes) {
        graph->stale_pieces =
            sl_allocate_zeroed(context, &context->scratch, graph->fixed.piece_count, sizeof(bool));
        graph->stale_nodes = sl_allocate_zeroed(context, &context->scratch,
                                                2 * (size_t)graph->atlas->arc_count, sizeof(bool));
    }
    return !sl_failed(context);
}

bool sl_mark_stale(sl_graph *graph, sl_vec from, sl_vec to, double length)
{
    sl_edge_pointers *missing = &graph->missing_edges;
    size_t count = missing->count;
    missing->count = 0;
    for (size_t i = 0; i < count && sl_spend(graph->context, 2); i++) {
        const sl_edge *edge = missing->items[i];
        if (least_way_past(graph, edge, from, to) > length) {
            missing->items[missing->count++] = edge;
        } else if (allocate_marks(graph)) {
            mark_edge(graph, edge);
        }
    }
    if (missing->count == count || sl_failed(graph->context)) {
        return false;
    }
    sl_forget_searches(graph);
    return true;
}

/* The edges are in the order of their owners. */
static sl_edges edges_of_wall(sl_edges edges, uint32_t slot)
{
    size_t first = 0;
    for (size_t end = edges.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (edges.items[middle].owner < slot) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return sl_edges_of_owner(edges, first);
}

sl_indices sl_missing_walls(const sl_graph *graph)
{
    const sl_wall_group *group = graph->group;
    sl_indices slots = {0};
    for (uint32_t first = 0; group->masked && first < group->set->count; first += 64) {
        for (uint64_t bits = group->masked[first / 64]; bits && sl_spend(graph->context, 2);
             bits &= bits - 1) {
            uint32_t index = first + (uint32_t)__builtin_ctzll(bits);
            if (index < group->set->count &&
                sl_roadmap_fixes(graph->roadmap, group, group->first_slot + index)) {
                SL_PUSH(graph->context, &slots, group->first_slot + index);
            }
        }
    }
    for (size_t i = 0; i < graph->scene->excluded.count; i++) {
        uint32_t slot = graph->scene->excluded.items[i];
        bool is_repeat = i > 0 && slot == graph->scene->excluded.items[i - 1];
        if (slot - group->first_slot < group->set->count && !is_repeat &&
            !sl_group_masks(group, slot) && sl_roadmap_fixes(graph->roadmap, group, slot)) {
            SL_PUSH(graph->context, &slots, slot);
        }
    }
    sl_sort_indices(slots.items, slots.count);
    return slots;
}

void sl_apply_mask(sl_graph *graph)
{
    if (graph->scene->has_masked_walls) {
        graph->loose.mask = graph->scene;
    }
    for (size_t i = 0; i < graph->missing_walls.count; i++) {
        uint32_t slot = graph->missing_walls.items[i];
        if (!sl_roadmap_fixes(sl_roadmap_in_use(graph), graph->group, slot)) {
            continue;
        }
        graph->fixed.mask = graph->scene;
        sl_edges edges = edges_of_wall(graph->group->set->grid.edges, slot);
        for (size_t j = 0; graph->atlas && j < edges.count && sl_spend(graph->context, 1); j++) {
            SL_PUSH(graph->context, &graph->missing_edges, &edges.items[j]);
        }
    }
}
