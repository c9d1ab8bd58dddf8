/* Gives a search its arcs and links: from the atlas where that holds, or else by scanning. */
#include "navigation/graph.h"

#include <string.h>

#include "navigation/corner.h"
#include "navigation/revision.h"
#include "navigation/staleness.h"
#include "scene/walls.h"

enum {
    /* Past this many loose edges, and a share of the rest, it is quicker to treat all as fixed. */
    MAX_LOOSE_EDGES = 256,
    EDGES_PER_LOOSE_EDGE = 4,
    /* Scanning the walls is quicker than trying more nodes than this. */
    MAX_NODES_IN_VIEW = 2048,
};

/* The group that is worth keeping a roadmap for, or NULL. */
static const sl_wall_group *main_group(const sl_scene *scene)
{
    const sl_wall_group *largest = NULL;
    size_t most = 0;
    size_t total = 0;
    for (uint32_t i = 0; i < scene->group_count; i++) {
        size_t count = scene->groups[i].set->grid.edges.count;
        total += count;
        if (count > most && scene->groups[i].set->roadmaps) {
            largest = &scene->groups[i];
            most = count;
        }
    }
    return total - most <= MAX_LOOSE_EDGES + most / EDGES_PER_LOOSE_EDGE ? largest : NULL;
}

static bool blocks_anything(const sl_graph *graph, const sl_wall_group *group)
{
    sl_edges edges = group->set->grid.edges;
    size_t i = 0;
    while (i < edges.count && !sl_edge_blocks(graph->scene, &edges.items[i], graph->channel)) {
        i++;
    }
    sl_spend(graph->context, i / 4);
    return i < edges.count;
}

bool sl_open_graph(sl_graph *graph, sl_context *context, const sl_scene *scene, unsigned channel,
                   double radius, double horizon)
{
    *graph = (sl_graph){context, scene, channel, radius, .group = main_group(scene)};
    graph->roadmap = sl_open_roadmap(context, scene, graph->group, channel, radius);
    if (!graph->roadmap) {
        return false;
    }
    graph->work_at_start = context->work_left;
    if (graph->group && scene->has_masked_walls) {
        graph->missing_walls = sl_missing_walls(graph);
    }
    if (graph->missing_walls.count > 0) {
        graph->revision = sl_find_revision(graph->roadmap, graph->missing_walls);
    }
    graph->fixed = sl_roadmap_in_use(graph)->fixed;
    graph->loose = sl_roadmap_in_use(graph)->loose;
    graph->atlas = sl_roadmap_atlas(sl_roadmap_in_use(graph));
    graph->scanner = (sl_scanner){context, &graph->fixed, .horizon = horizon};
    if (graph->group) {
        for (uint32_t i = 0; i < scene->group_count; i++) {
            if (&scene->groups[i] != graph->group && blocks_anything(graph, &scene->groups[i])) {
                graph->loose_groups |= 1U << i;
            }
        }
        sl_apply_mask(graph);
    }
    graph->atlas_arcs = graph->atlas ? graph->atlas->arc_count : 0;
    return !sl_failed(context);
}

void sl_close_graph(sl_graph *graph)
{
    if (!graph->roadmap) {
        return;
    }
    sl_context *context = graph->context;
    uint64_t work = graph->work_at_start - context->work_left;
    if (graph->stale_nodes && !sl_failed(context)) {
        sl_advance_revision(context, graph->roadmap, graph->scene, graph->group,
                            graph->missing_walls, work);
    }
    sl_advance_roadmap(context, graph->roadmap, work);
    sl_shared_release(graph->revision);
    sl_shared_release(graph->roadmap);
}

void sl_forget_searches(sl_graph *graph)
{
    double horizon = graph->scanner.horizon;
    size_t kept = offsetof(sl_graph, own_arcs);
    memset((char *)graph + kept, 0, sizeof *graph - kept);
    graph->scanner = (sl_scanner){graph->context, &graph->fixed, .horizon = horizon};
}

/* Numbers the arcs, which stay where they are. */
static sl_span adopt_arcs(sl_graph *graph, sl_arcs arcs)
{
    sl_span span = {sl_node_count(graph) / 2, 0};
    for (; span.count < arcs.count && SL_RESERVE(graph->context, &graph->own_arcs, 1);
         span.count++) {
        graph->own_arcs.items[graph->own_arcs.count++] = &arcs.items[span.count];
    }
    return span;
}

/* An entry of `piece_arcs` holds 1 more than the first arc, so that 0 means not yet known. */
static sl_span arcs_of_piece(sl_graph *graph, uint32_t piece)
{
    sl_context *context = graph->context;
    if (graph->atlas && !(graph->stale_pieces && graph->stale_pieces[piece])) {
        return graph->atlas->piece_arcs[piece];
    }
    if (!graph->piece_arcs && sl_spend(context, graph->fixed.piece_count / 32)) {
        graph->piece_arcs = sl_allocate_zeroed(context, &context->scratch, graph->fixed.piece_count,
                                               sizeof(sl_span));
    }
    if (!graph->piece_arcs) {
        return (sl_span){0, 0};
    }
    sl_span *known = &graph->piece_arcs[piece];
    if (known->first == 0) {
        sl_arcs arcs = {0};
        sl_append_piece_arcs(context, &graph->fixed, piece, &arcs);
        *known = adopt_arcs(graph, arcs);
        known->first++;
    }
    return (sl_span){known->first - 1, known->count};
}

/* NULL fails the call. The notes move when another node gets some. */
static sl_node_notes *notes_of(sl_graph *graph, uint32_t node)
{
    sl_indices *table = &graph->note_of_node;
    size_t missing = sl_node_count(graph) - table->count;
    if (!SL_RESERVE(graph->context, table, missing) ||
        !SL_RESERVE(graph->context, &graph->notes, 1)) {
        return NULL;
    }
    memset(&table->items[table->count], 0, missing * sizeof *table->items);
    table->count += missing;
    if (table->items[node] == 0) {
        graph->notes.items[graph->notes.count++] = (sl_node_notes){0};
        table->items[node] = (uint32_t)graph->notes.count;
    }
    return &graph->notes.items[table->items[node] - 1];
}

/* Leaves the node's links to fixed walls in `found_links`. */
static void scan_for_links(sl_graph *graph, uint32_t node)
{
    const sl_arc *arc = sl_arc_of(graph, node);
    sl_scanner *scanner = &graph->scanner;
    sl_scan_from_arc(scanner, arc, sl_hand_of(node));
    graph->found_links.count = 0;
    for (size_t i = 0; i < scanner->pieces.count; i++) {
        sl_span span = arcs_of_piece(graph, scanner->pieces.items[i]);
        for (uint32_t to = span.first; to < span.first + span.count; to++) {
            sl_append_links(scanner, arc, sl_hand_of(node), sl_arc_of(graph, 2 * to), to,
                            &graph->found_links);
        }
    }
}

sl_link_slice sl_links_of(sl_graph *graph, uint32_t node)
{
    if (node / 2 < graph->atlas_arcs && !(graph->stale_nodes && graph->stale_nodes[node])) {
        return graph->atlas->links[node];
    }
    sl_node_notes *notes = notes_of(graph, node);
    if (notes && !notes->has_links) {
        scan_for_links(graph, node);
        notes->has_links = true;
        notes->links = sl_keep_links(graph->context, &graph->context->scratch, graph->found_links);
    }
    return notes ? notes->links : (sl_link_slice){0};
}

uint32_t sl_last_late_link(const sl_graph *graph, uint32_t node)
{
    uint32_t note = node < graph->note_of_node.count ? graph->note_of_node.items[node] : 0;
    return note > 0 ? graph->notes.items[note - 1].last_late_link : 0;
}

static sl_indices scan_for_nodes(sl_graph *graph, sl_vec point)
{
    sl_scanner *scanner = &graph->scanner;
    sl_scan_from_point(scanner, point);
    sl_indices nodes = {0};
    for (size_t i = 0; i < scanner->pieces.count && sl_spend(graph->context, 4); i++) {
        sl_span span = arcs_of_piece(graph, scanner->pieces.items[i]);
        for (uint32_t node = 2 * span.first; node < 2 * (span.first + span.count); node++) {
            const sl_arc *arc = sl_arc_of(graph, node);
            sl_tangent inward;
            if (!sl_tangent_to_point(arc, sl_hand_of(node), point, &inward)) {
                continue;
            }
            sl_tangent outward = {sl_negate(inward.direction), inward.length};
            sl_vec end = sl_waypoint_on(arc, sl_hand_of(node), inward.direction).position;
            if (inward.length == 0 || sl_fan_allows(&scanner->fan, outward, end)) {
                SL_PUSH(graph->context, &nodes, node);
            }
        }
    }
    return nodes;
}

sl_indices sl_nodes_facing(sl_graph *graph, sl_vec point)
{
    if (graph->atlas && !graph->stale_nodes) {
        const sl_cell_grid *views = &graph->atlas->views;
        sl_vec place = sl_in_cells(views, point);
        sl_span column = sl_cells_between(place.x, place.x, views->columns);
        sl_span row = sl_cells_between(place.y, place.y, views->rows);
        if (column.count > 0 && row.count > 0) {
            sl_indices nodes = sl_items_in_row(views, row.first, column);
            if (nodes.count <= MAX_NODES_IN_VIEW) {
                return nodes;
            }
        }
    }
    return scan_for_nodes(graph, point);
}

static void add_late_link(sl_graph *graph, uint32_t from, sl_link link)
{
    sl_node_notes *notes = notes_of(graph, from);
    if (notes && SL_RESERVE(graph->context, &graph->late_links, 1)) {
        SL_PUSH(graph->context, &graph->late_links,
                (sl_late_link){link, from, notes->last_late_link});
        notes->last_late_link = (uint32_t)graph->late_links.count;
    }
}

/* A path turns at each gate by one hand only, and a search from its goal by the other. */
static bool is_useful(const sl_graph *graph, uint32_t from, uint32_t to)
{
    unsigned first = sl_arc_of(graph, from)->gate_hands;
    unsigned second = sl_arc_of(graph, to)->gate_hands;
    return !first || !second || (first == second) == (sl_hand_of(from) == sl_hand_of(to));
}

static void link_loose_node(sl_graph *graph, uint32_t node)
{
    const sl_arc *arc = sl_arc_of(graph, node);
    scan_for_links(graph, node);
    for (size_t i = 0; i < graph->loose_arcs.count && !sl_failed(graph->context); i++) {
        uint32_t other = graph->loose_arcs.items[i];
        sl_append_links(&graph->scanner, arc, sl_hand_of(node), sl_arc_of(graph, 2 * other), other,
                        &graph->found_links);
    }
    for (size_t i = 0; i < graph->found_links.count; i++) {
        sl_link link = graph->found_links.items[i];
        sl_link back = sl_reverse_link(link, node, arc, sl_arc_of(graph, link.to));
        if (is_useful(graph, node, link.to)) {
            add_late_link(graph, node, link);
            add_late_link(graph, sl_reverse_node(link.to), back);
        }
    }
    sl_node_notes *notes = notes_of(graph, node);
    if (notes) {
        notes->has_links = true;
    }
}

static void add_loose_arcs(sl_graph *graph, sl_arcs arcs)
{
    sl_span span = adopt_arcs(graph, arcs);
    for (uint32_t arc = span.first; arc < span.first + span.count; arc++) {
        link_loose_node(graph, 2 * arc + SL_TURN_LEFT);
        link_loose_node(graph, 2 * arc + SL_TURN_RIGHT);
        SL_PUSH(graph->context, &graph->loose_arcs, arc);
    }
}

static bool ends_at(const sl_edge *edge, sl_vec point)
{
    return sl_vec_equal(edge->a, point) || sl_vec_equal(edge->b, point);
}

/* Whether the disc would overlap some wall at the first point, but not at the second. */
static bool is_pinched(const sl_graph *graph, sl_vec first, sl_vec second)
{
    sl_swept_box swept = sl_swept_box_along(first, second, graph->radius);
    sl_edges near = sl_walls_near(graph->context, graph->scene, graph->channel, &swept);
    for (size_t i = 0; i < near.count; i++) {
        if (sl_edge_overlaps_disc(&near.items[i], first, graph->radius) &&
            !sl_edge_overlaps_disc(&near.items[i], second, graph->radius)) {
            return true;
        }
    }
    return false;
}

static void append_lowest_gates(sl_graph *graph, const sl_edge *edge, sl_vec end, sl_arcs *arcs)
{
    sl_rail rail = sl_lowest_rail(edge, graph->radius);
    sl_arc gate = sl_gate(&rail, end);
    sl_arc inset = sl_inset_gate(edge, graph->radius, end);
    sl_append_gate_arcs(graph->context, &graph->fixed, gate, arcs);
    if (is_pinched(graph, gate.center, inset.center)) {
        sl_append_gate_arcs(graph->context, &graph->fixed, inset, arcs);
    }
    graph->has_gates = true;
}

void sl_add_loose_edge(sl_graph *graph, const sl_edge *edge)
{
    sl_context *context = graph->context;
    sl_vec ends[] = {edge->a, edge->b};
    bool is_known[] = {false, sl_vec_equal(edge->a, edge->b)};
    sl_spend(context, graph->loose_edges.count);
    for (size_t i = 0; i < graph->loose_edges.count; i++) {
        const sl_edge *known = graph->loose_edges.items[i];
        if (known == edge) {
            return;
        }
        is_known[0] |= known->radius == edge->radius && ends_at(known, edge->a);
        is_known[1] |= known->radius == edge->radius && ends_at(known, edge->b);
    }
    SL_PUSH(context, &graph->loose_edges, edge);
    sl_arcs arcs = {0};
    for (size_t i = 0; i < 2; i++) {
        if (!is_known[i]) {
            sl_append_loose_arcs(context, &graph->fixed, edge, ends[i], &arcs);
        }
        if (edge->one_way && graph->radius > 0) {
            append_lowest_gates(graph, edge, ends[i], &arcs);
        }
    }
    add_loose_arcs(graph, arcs);
}

void sl_add_rail(sl_graph *graph, sl_rail rail)
{
    sl_add_loose_edge(graph, rail.edge);
    sl_spend(graph->context, graph->rails.count);
    for (size_t i = 0; i < graph->rails.count; i++) {
        const sl_rail *known = &graph->rails.items[i];
        if (known->edge == rail.edge && known->height == rail.height) {
            return;
        }
    }
    SL_PUSH(graph->context, &graph->rails, rail);
    sl_arcs arcs = {0};
    sl_append_gate_arcs(graph->context, &graph->fixed, sl_gate(&rail, rail.edge->a), &arcs);
    sl_append_gate_arcs(graph->context, &graph->fixed, sl_gate(&rail, rail.edge->b), &arcs);
    add_loose_arcs(graph, arcs);
}
