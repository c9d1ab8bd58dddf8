/*
 * For two convex shapes, a move that does not oppose the shortest way out leaves that way no
 * longer. So concave obstacles are taken edge by edge, and what remains inexact is measured again
 * afterwards.
 */
#include "motion/overlaps.h"

#include "geometry/intersect.h"
#include "geometry/penetration.h"

static sl_edges owner_edges(sl_context *context, const sl_obstacles *obstacles, uint32_t owner)
{
    return owner & SL_ENTITY_OWNER
               ? sl_entity_edges(context, sl_entity_of(obstacles, owner))
               : sl_shape_edges(context, &sl_scene_wall(obstacles->scene, owner)->shape);
}

static bool owner_is_convex(const sl_obstacles *obstacles, uint32_t owner)
{
    return sl_shape_is_convex(owner & SL_ENTITY_OWNER
                                  ? &sl_entity_of(obstacles, owner)->shape
                                  : &sl_scene_wall(obstacles->scene, owner)->shape);
}

/* A body at one position. */
typedef struct placed_body {
    sl_edges edges;
    sl_vec center;
    bool is_convex;
} placed_body;

static placed_body place(sl_context *context, const sl_body *body, sl_vec position)
{
    return (placed_body){sl_body_edges(context, body, position), sl_body_center(body, position),
                         sl_shape_is_convex(&body->shape)};
}

static bool is_disc(sl_edges edges)
{
    return edges.count == 1 && sl_vec_equal(edges.items->a, edges.items->b);
}

static void measure_discs(const sl_edge *body, const sl_edge *obstacle, sl_overlap *overlap)
{
    sl_vec offset = sl_sub(body->a, obstacle->a);
    overlap->normal = sl_unit(offset);
    overlap->depth = body->radius + obstacle->radius - sl_length(offset);
    overlap->point = sl_advance(obstacle->a, overlap->normal, obstacle->radius);
    overlap->is_concentric = sl_is_zero(offset);
}

/* The depth is the centre's, and is 0 once the centre is outside. */
static void measure_burial(sl_context *context, const placed_body *body, sl_edges polygon,
                           sl_overlap *overlap)
{
    sl_closest exit = sl_closest_on_outline(context, polygon, body->center);
    overlap->point = exit.point;
    overlap->normal = sl_unit(sl_sub(exit.point, body->center));
    overlap->depth = sl_closest_on_edges(context, polygon, body->center).inside ? exit.distance : 0;
    for (size_t i = 0; exit.distance == 0 && i < polygon.count; i++) {
        if (sl_closest_on_edge(&polygon.items[i], body->center).distance == 0) {
            overlap->normal = sl_edge_outward(&polygon.items[i]);
        }
    }
}

/* Fills in the rest of an overlap that has its kind and edge. With no overlap, the depth is 0. */
static void measure(sl_context *context, const sl_obstacles *obstacles, const placed_body *body,
                    sl_overlap *overlap)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edge line = overlap->edge;
    line.boundary = false;
    sl_edges part = overlap->kind == SL_OVERLAP_EDGE
                        ? (sl_edges){.items = &line, .count = 1}
                        : owner_edges(context, obstacles, overlap->edge.owner);
    overlap->depth = 0;
    if (overlap->kind == SL_OVERLAP_BURIED) {
        measure_burial(context, body, part, overlap);
    } else if (is_disc(body->edges) && is_disc(part)) {
        measure_discs(body->edges.items, part.items, overlap);
    } else if (sl_intersect_shapes(context, body->edges, part) == SL_OVERLAPPING) {
        sl_translation out = sl_penetration(context, body->edges, part, body->is_convex);
        overlap->depth = out.depth;
        overlap->normal = out.normal;
        overlap->point = sl_closest_on_outline(context, part, body->center).point;
    }
    sl_arena_rewind(&context->scratch, mark);
}

double sl_depth_in(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                   sl_edges edges, uint32_t owner)
{
    bool both_convex = sl_shape_is_convex(&body->shape) && owner_is_convex(obstacles, owner);
    sl_overlap overlap = {.kind = SL_OVERLAP_WHOLE, .edge.owner = owner};
    measure(context, obstacles, &(placed_body){edges, edges.items->a, both_convex}, &overlap);
    return overlap.depth;
}

static void add_overlap(sl_context *context, const sl_obstacles *obstacles, const placed_body *body,
                        sl_overlap overlap, sl_overlaps *overlaps)
{
    measure(context, obstacles, body, &overlap);
    if (overlap.depth <= 0 && overlap.kind != SL_OVERLAP_BURIED) {
        return;
    }
    SL_PUSH(context, &overlaps->list, overlap);
    if (overlap.kind != SL_OVERLAP_EDGE) {
        SL_PUSH(context, &overlaps->whole, overlap.edge.owner);
    }
    overlaps->is_inexact |= overlap.kind == SL_OVERLAP_BURIED || !body->is_convex;
}

/* The order of the overlaps settles ties, and a changed wall's slot is not its place in that order.
 */
static sl_indices in_rank_order(sl_context *context, const sl_scene *scene, sl_indices owners)
{
    if (owners.count < 2 || !sl_has_reordered_walls(scene)) {
        return owners;
    }
    uint64_t *keys = SL_SCRATCH(context, uint64_t, owners.count);
    uint32_t *ordered = SL_SCRATCH(context, uint32_t, owners.count);
    if (!keys || !ordered) {
        return (sl_indices){0};
    }
    for (size_t i = 0; i < owners.count; i++) {
        keys[i] = (uint64_t)sl_wall_rank(scene, owners.items[i]) << 32 | owners.items[i];
    }
    sl_sort_keys(keys, owners.count);
    for (size_t i = 0; i < owners.count; i++) {
        ordered[i] = (uint32_t)keys[i];
    }
    return (sl_indices){.items = ordered, .count = owners.count};
}

sl_overlaps sl_measure_overlaps(sl_context *context, const sl_obstacles *obstacles,
                                const sl_body *body, sl_vec position, const sl_course *course,
                                sl_indices owners, sl_indices burying)
{
    sl_overlaps overlaps = {.burying = burying};
    const placed_body placed = place(context, body, position);
    sl_indices by_edge = {0};
    owners = in_rank_order(context, obstacles->scene, owners);
    for (size_t i = 0; i < owners.count && sl_spend(context, 8); i++) {
        sl_overlap overlap = {.kind = SL_OVERLAP_WHOLE, .edge.owner = owners.items[i]};
        if (owner_is_convex(obstacles, owners.items[i])) {
            add_overlap(context, obstacles, &placed, overlap, &overlaps);
        } else if (sl_sorted_indices_have(burying, owners.items[i])) {
            overlap.kind = SL_OVERLAP_BURIED;
            add_overlap(context, obstacles, &placed, overlap, &overlaps);
        } else {
            SL_PUSH(context, &by_edge, owners.items[i]);
        }
    }
    sl_sort_indices(overlaps.whole.items, overlaps.whole.count);
    if (by_edge.count == 0) {
        return overlaps;
    }
    sl_sort_indices(by_edge.items, by_edge.count);
    sl_swept_box swept = sl_swept_box_of(sl_edges_bounds(placed.edges), (sl_vec){0, 0});
    sl_edges near = sl_edges_in_way(context, obstacles, &swept, course);
    for (size_t i = 0; i < near.count && sl_spend(context, 8); i++) {
        if (sl_sorted_indices_have(by_edge, near.items[i].owner)) {
            sl_overlap overlap = {.kind = SL_OVERLAP_EDGE, .edge = near.items[i]};
            add_overlap(context, obstacles, &placed, overlap, &overlaps);
        }
    }
    return overlaps;
}

bool sl_overlaps_cover(const sl_overlaps *overlaps, const sl_edge *edge)
{
    if (sl_sorted_indices_have(overlaps->whole, edge->owner)) {
        return true;
    }
    /* The overlaps of single edges come after all the others. */
    for (size_t i = overlaps->whole.count; i < overlaps->list.count; i++) {
        const sl_edge *held = &overlaps->list.items[i].edge;
        if (held->owner == edge->owner && sl_vec_equal(held->a, edge->a) &&
            sl_vec_equal(held->b, edge->b)) {
            return true;
        }
    }
    return false;
}

const sl_overlap *sl_deepest_overlap(const sl_overlaps *overlaps)
{
    const sl_overlap *deepest = NULL;
    for (size_t i = 0; i < overlaps->list.count; i++) {
        const sl_overlap *overlap = &overlaps->list.items[i];
        deepest = !deepest || overlap->depth > deepest->depth ? overlap : deepest;
    }
    return deepest;
}

bool sl_goes_deeper(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                    sl_vec position)
{
    const sl_overlaps *overlaps = obstacles->overlaps;
    const placed_body placed = place(context, body, position);
    double rounding = 4 * sl_tolerance(sl_bounds_magnitude(sl_edges_bounds(placed.edges)));
    for (size_t i = 0; i < overlaps->list.count && sl_spend(context, 8); i++) {
        sl_overlap now = overlaps->list.items[i];
        measure(context, obstacles, &placed, &now);
        if (now.depth > overlaps->list.items[i].depth + rounding) {
            return true;
        }
    }
    return false;
}
