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

static void mark_edge(sl_graph *graph, const sl_edge *edge)
{
    double reach = graph->radius + edge->radius;
    reach += 4 * sl_clearance(edge->a, sl_bounds_magnitude(graph->fixed.bounds));
    sl_tree_cursor cursor;
    sl_tree_search(&cursor, graph->context, &graph->roadmap->fixed, edge->a, edge->b, reach);
    while (sl_tree_next(&cursor)) {
        mark_piece(graph, cursor.piece);
    }
    mark_cells(graph, sl_bounds_grow(sl_bounds_of(edge->a, edge->b), reach));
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

static void take_out(sl_graph *graph, uint32_t slot)
{
    sl_context *context = graph->context;
    const sl_wall_set *set = graph->group->set;
    uint32_t index = slot - graph->group->first_slot;
    if (index >= set->count || !sl_roadmap_fixes(graph->roadmap, &set->walls[index], slot)) {
        return;
    }
    graph->fixed.mask = graph->scene;
    if (graph->atlas && !graph->stale_nodes) {
        graph->stale_pieces =
            sl_allocate_zeroed(context, &context->scratch, graph->fixed.piece_count, sizeof(bool));
        graph->stale_nodes = sl_allocate_zeroed(context, &context->scratch,
                                                2 * (size_t)graph->atlas->arc_count, sizeof(bool));
    }
    if (graph->atlas && !sl_failed(context)) {
        sl_edges edges = edges_of_wall(set->grid.edges, slot);
        for (size_t i = 0; i < edges.count; i++) {
            mark_edge(graph, &edges.items[i]);
        }
    }
}

void sl_apply_mask(sl_graph *graph)
{
    const sl_wall_group *group = graph->group;
    if (!graph->scene->has_masked_walls) {
        return;
    }
    graph->loose.mask = graph->scene;
    for (size_t i = 0; i < graph->scene->excluded.count; i++) {
        take_out(graph, graph->scene->excluded.items[i]);
    }
    for (uint32_t first = 0; group->masked && first < group->set->count; first += 64) {
        for (uint64_t bits = group->masked[first / 64]; bits && sl_spend(graph->context, 2);
             bits &= bits - 1) {
            take_out(graph, group->first_slot + first + (uint32_t)__builtin_ctzll(bits));
        }
    }
}
