/* Tests legs, turns and positions against both the fixed walls and the loose ones. */
#include "navigation/obstruction.h"

#include "navigation/corner.h"
#include "scene/walls.h"

static void append_from_tree(sl_graph *graph, const sl_wall_tree *tree, sl_vec from, sl_vec to,
                             double margin)
{
    sl_tree_cursor cursor;
    sl_tree_search(&cursor, graph->context, tree, from, to, margin);
    for (const sl_edge *edge; (edge = sl_tree_next(&cursor));) {
        SL_PUSH(graph->context, &graph->found_edges, edge);
    }
}

static void append_from_group(sl_graph *graph, const sl_wall_group *group,
                              const sl_swept_box *swept)
{
    sl_context *context = graph->context;
    size_t capacity = graph->found_edges.capacity;
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_indices numbers = sl_edge_grid_gather(context, &group->set->grid, swept);
    for (size_t i = 0; i < numbers.count; i++) {
        const sl_edge *edge = &group->set->grid.edges.items[numbers.items[i]];
        if (sl_edge_blocks(graph->scene, edge, graph->channel)) {
            SL_PUSH(context, &graph->found_edges, edge);
        }
    }
    if (graph->found_edges.capacity == capacity) { /* otherwise the list now lies past the mark */
        sl_arena_rewind(&context->scratch, mark);
    }
}

static void keep_in_focus(const sl_graph *graph, sl_edge_pointers *edges)
{
    size_t kept = 0;
    for (size_t i = 0; i < edges->count; i++) {
        edges->items[kept] = edges->items[i];
        kept += sl_is_in_focus(graph, edges->items[i]);
    }
    edges->count = kept;
}

sl_edge_pointers sl_loose_edges_near(sl_graph *graph, sl_vec from, sl_vec to, double margin)
{
    graph->found_edges.count = 0;
    append_from_tree(graph, &graph->loose, from, to, margin);
    for (uint32_t groups = graph->loose_groups; groups; groups &= groups - 1) {
        double reach = margin + graph->radius;
        reach += sl_clearance(from, reach) + sl_clearance(to, reach);
        sl_swept_box swept = sl_swept_box_along(from, to, reach);
        append_from_group(graph, &graph->scene->groups[__builtin_ctz(groups)], &swept);
    }
    if (graph->focus_distance > 0) {
        keep_in_focus(graph, &graph->found_edges);
    }
    return graph->found_edges;
}

sl_edge_pointers sl_all_edges_near(sl_graph *graph, sl_vec point, double margin)
{
    sl_loose_edges_near(graph, point, point, margin);
    append_from_tree(graph, &graph->fixed, point, point, margin);
    return graph->found_edges;
}

sl_edge_pointers sl_loose_edges_at(sl_graph *graph, const sl_arc *arc)
{
    double margin = sl_arc_bulge(arc);
    sl_edge_pointers near = sl_loose_edges_near(graph, arc->center, arc->center, margin);
    margin += graph->radius + sl_clearance(arc->center, arc->radius);
    size_t kept = 0;
    for (size_t i = 0; i < near.count; i++) {
        const sl_edge *edge = near.items[i];
        double reach = margin + edge->radius;
        near.items[kept] = edge;
        kept += sl_square_distance_to_segment(arc->center, edge->a, edge->b) < reach * reach;
    }
    near.count = kept;
    return near;
}

static bool stops_strictly(const sl_edge *edge, sl_path_piece piece)
{
    sl_vec where;
    return piece.leg ? sl_edge_stops_leg(edge, piece.leg)
                     : sl_edge_stops_turn(edge, piece.turn, piece.radius, &where);
}

/* By the graph's present rule. */
static bool stops(const sl_graph *graph, const sl_edge *edge, sl_path_piece piece)
{
    if (!graph->is_relaxed || !edge->one_way) {
        return stops_strictly(edge, piece);
    }
    sl_spend(graph->context, graph->rails.count / 2 + graph->banned.count);
    if (sl_relaxed_rule_stops(graph->rails, graph->banned, edge, piece)) {
        return true;
    }
    const sl_shape *wall = &sl_scene_wall(graph->scene, edge->owner)->shape;
    return wall->outline && stops_strictly(edge, piece) &&
           sl_spend(graph->context, wall->outline->point_count) &&
           sl_starts_outside_ring(wall, piece);
}

static bool lies_before(const sl_edge *one, const sl_edge *other)
{
    int order = sl_compare_points(&one->a, &other->a);
    return (order ? order : sl_compare_points(&one->b, &other->b)) < 0;
}

/*
 * Of one-way edges, this gives the first by position. Those that overlap have gates within rounding
 * of each other, so the order of the list could otherwise show in a path.
 */
static const sl_edge *edge_that_stops(const sl_graph *graph, sl_edge_pointers near,
                                      sl_path_piece piece)
{
    const sl_edge *found = NULL;
    for (size_t i = 0; i < near.count && (!found || found->one_way); i++) {
        const sl_edge *edge = near.items[i];
        if ((!found || (edge->one_way && lies_before(edge, found))) && stops(graph, edge, piece)) {
            found = edge;
        }
    }
    return found;
}

const sl_edge *sl_loose_edge_across(sl_graph *graph, const sl_path_leg *leg)
{
    sl_edge_pointers near = sl_loose_edges_near(graph, leg->from.position, leg->to.position, 0);
    return edge_that_stops(graph, near, (sl_path_piece){.leg = leg, .radius = graph->radius});
}

const sl_edge *sl_loose_edge_in_turn(sl_graph *graph, const sl_turn *turn)
{
    sl_edge_pointers near = sl_loose_edges_at(graph, turn->arc);
    if (!sl_spend(graph->context, 16 * near.count)) {
        return NULL;
    }
    const sl_edge *edge =
        edge_that_stops(graph, near, (sl_path_piece){.turn = turn, .radius = graph->radius});
    if (edge) {
        return edge;
    }
    return turn->arc->is_sharp && near.count > 0
               ? sl_edge_that_flattens(graph->context, &graph->fixed, turn->arc, near)
               : NULL;
}

bool sl_leg_is_clear(sl_graph *graph, const sl_path_leg *leg)
{
    return !sl_tree_stops_leg(graph->context, &graph->fixed, leg) &&
           !(sl_has_loose_walls(graph) && sl_loose_edge_across(graph, leg));
}

bool sl_straight_way_is_clear(sl_graph *graph, sl_vec start, sl_vec goal)
{
    sl_path_leg leg = sl_path_leg_of((sl_waypoint){start, 0}, (sl_waypoint){goal, 0},
                                     (sl_vec){1, 0}, graph->radius);
    return leg.length == 0 || sl_leg_is_clear(graph, &leg);
}

sl_footing sl_footing_at(sl_graph *graph, sl_vec position)
{
    sl_footing footing = SL_CLEAR_OF_WALLS;
    sl_edge_pointers near = sl_all_edges_near(graph, position, 0);
    for (size_t i = 0; i < near.count; i++) {
        const sl_edge *edge = near.items[i];
        if (!sl_edge_overlaps_disc(edge, position, graph->radius)) {
            continue;
        }
        if (!edge->one_way) {
            return SL_IN_WALL;
        }
        footing = sl_side(edge->a, edge->b, position) > 0 ? SL_BEFORE_ONE_WAY : footing;
    }
    if (graph->scene->has_polygons) {
        sl_arena_mark mark = sl_arena_save(&graph->context->scratch);
        sl_point_location location =
            sl_locate_point(graph->context, graph->scene, graph->channel, position);
        footing = location.through.count > 0 ? SL_ON_POLYGON : footing;
        footing = location.around.count > 0 ? SL_IN_WALL : footing;
        sl_arena_rewind(&graph->context->scratch, mark);
    }
    return footing;
}
