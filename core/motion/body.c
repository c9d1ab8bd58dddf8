/* Gathers the obstacles near a body, and tests the body against them. */
#include "motion/body.h"

#include "geometry/inset.h"
#include "geometry/interior.h"
#include "geometry/intersect.h"
#include "geometry/tolerance.h"
#include "motion/neighborhood.h"
#include "motion/overlaps.h"
#include "motion/polygon_fit.h"

sl_indices sl_entities_near(sl_context *context, const sl_obstacles *obstacles,
                            const sl_swept_box *swept)
{
    sl_indices owners = {0};
    sl_discs discs = {0};
    if (sl_has_entities(obstacles)) {
        sl_entity_grid_gather(context, &obstacles->scene->entities->grid, swept, &discs);
    }
    for (size_t i = 0; i < discs.count; i++) {
        if (sl_selects(context, obstacles->entities, discs.items[i])) {
            SL_PUSH(context, &owners, SL_ENTITY_OWNER | discs.items[i]->number);
        }
    }
    sl_sort_indices(owners.items, owners.count);
    if (obstacles->extra) {
        SL_PUSH(context, &owners, SL_EXTRA_OWNER);
    }
    return owners;
}

sl_edges sl_body_edges(sl_context *context, const sl_body *body, sl_vec position)
{
    sl_edges edges = sl_placed_edges(context, &body->shape, position, 0);
    double skin = body->skin;
    if (edges.count > 0 && sl_edge_is_line(edges.items)) {
        skin = sl_max(skin, sl_tolerance(sl_bounds_magnitude(sl_edges_bounds(edges))) / 2);
    }
    for (size_t i = 0; i < edges.count; i++) {
        edges.items[i].radius += skin;
    }
    return edges;
}

double sl_body_slop(const sl_body *body, sl_vec position)
{
    double size = sl_magnitude(position) + sl_shape_reach(&body->shape) + body->skin;
    return SL_SLOP_TOLERANCES * sl_tolerance(size);
}

sl_vec sl_body_center(const sl_body *body, sl_vec position)
{
    return sl_add(position, sl_interior_point(&body->shape));
}

sl_course sl_body_course(const sl_body *body, sl_vec position, sl_vec motion)
{
    return (sl_course){sl_body_center(body, position), motion};
}

static bool stands_in_way(const sl_obstacles *obstacles, const sl_edge *edge,
                          const sl_course *course)
{
    if (obstacles->overlaps && sl_overlaps_cover(obstacles->overlaps, edge)) {
        return false;
    }
    if (!edge->one_way || !course) {
        return true;
    }
    return !obstacles->has_platforms && sl_side(edge->a, edge->b, course->center) > 0 &&
           sl_cross_sign(edge->a, edge->b, (sl_vec){0, 0}, course->motion) <= 0;
}

/* As sl_walls_near, by the quickest way that works. */
static sl_edges walls_near(sl_context *context, const sl_obstacles *obstacles,
                           const sl_swept_box *swept)
{
    const sl_neighborhood *near = sl_neighborhood_of(obstacles, sl_swept_box_bounds(swept));
    sl_few_edges few;
    if (!near &&
        !sl_few_walls_near(context, obstacles->scene, obstacles->channel, swept, 0, &few)) {
        return sl_walls_near(context, obstacles->scene, obstacles->channel, swept);
    }
    const sl_edge *listed = near ? near->edges.items : few.items;
    size_t count = near ? near->wall_edges : few.count;
    sl_edges edges = {0};
    for (size_t i = 0; i < count; i++) {
        if (sl_swept_box_may_intersect(swept, listed[i].a, listed[i].b, listed[i].radius)) {
            SL_PUSH(context, &edges, listed[i]);
        }
    }
    return edges;
}

sl_edges sl_walls_in_way(sl_context *context, const sl_obstacles *obstacles,
                         const sl_swept_box *swept, const sl_course *course)
{
    if (!obstacles->channel) {
        return (sl_edges){0};
    }
    sl_edges edges = walls_near(context, obstacles, swept);
    size_t kept = 0;
    for (size_t i = 0; i < edges.count; i++) {
        if (stands_in_way(obstacles, &edges.items[i], course)) {
            edges.items[kept++] = edges.items[i];
        }
    }
    edges.count = kept;
    return edges;
}

sl_edges sl_edges_in_way(sl_context *context, const sl_obstacles *obstacles,
                         const sl_swept_box *swept, const sl_course *course)
{
    sl_edges edges = sl_walls_in_way(context, obstacles, swept, course);
    sl_indices owners = sl_entities_near(context, obstacles, swept);
    for (size_t i = 0; i < owners.count; i++) {
        sl_edges outline = sl_entity_edges(context, sl_entity_of(obstacles, owners.items[i]));
        for (size_t j = 0; j < outline.count; j++) {
            outline.items[j].owner = owners.items[i];
            if (stands_in_way(obstacles, &outline.items[j], course)) {
                SL_PUSH(context, &edges, outline.items[j]);
            }
        }
    }
    return edges;
}

bool sl_path_crosses_wall(sl_context *context, const sl_obstacles *obstacles, sl_indices ignored,
                          sl_vec from, sl_vec to)
{
    const sl_ray path = {from, to, true};
    if (!obstacles->channel || sl_vec_equal(from, to)) {
        return false;
    }
    if (!sl_neighborhood_of(obstacles, sl_bounds_of(from, to))) {
        bool meets_any = sl_raycast_any(context, obstacles->scene, obstacles->channel, &path);
        if (!meets_any || (ignored.count == 0 && !obstacles->has_platforms)) {
            return meets_any;
        }
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_swept_box swept = sl_swept_box_along(from, to, 0);
    sl_edges near = walls_near(context, obstacles, &swept);
    bool crosses = false;
    for (size_t i = 0; i < near.count && !crosses; i++) {
        const sl_edge *edge = &near.items[i];
        crosses = !(edge->one_way && obstacles->has_platforms) &&
                  !sl_sorted_indices_have(ignored, edge->owner) &&
                  sl_ray_test_edge(&path, edge) != SL_MISS;
    }
    sl_arena_rewind(&context->scratch, mark);
    return crosses;
}

static bool comes_within(sl_context *context, sl_edges shape, const sl_edge *edge, double margin)
{
    for (size_t i = 0; i < shape.count && sl_spend(context, 1); i++) {
        sl_edge side = shape.items[i];
        side.radius += margin;
        if (sl_intersect_edges(&side, edge) != SL_APART) {
            return true;
        }
    }
    return false;
}

double sl_tolerance_between(sl_context *context, sl_edges shape, sl_edges near, double margin)
{
    sl_bounds bounds = sl_edges_bounds(shape);
    double size = sl_bounds_magnitude(bounds);
    for (size_t i = 0; i < near.count; i++) {
        double magnitude = sl_edge_magnitude(&near.items[i]);
        if (magnitude > size && comes_within(context, shape, &near.items[i], margin)) {
            size = magnitude;
        }
    }
    return sl_min(sl_tolerance(size), sl_bounds_extent(bounds) / 8);
}

double sl_tolerance_at(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                       sl_vec position)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges edges = sl_body_edges(context, body, position);
    sl_swept_box swept = sl_swept_box_of(sl_edges_bounds(edges), (sl_vec){0, 0});
    sl_edges near = sl_edges_in_way(context, obstacles, &swept, NULL);
    double tolerance = sl_tolerance_between(context, edges, near, 0);
    sl_arena_rewind(&context->scratch, mark);
    return tolerance;
}

static sl_intersection intersect_obstacle(sl_context *context, sl_edges shape, sl_edges obstacle)
{
    return obstacle.items[0].owner & SL_ENTITY_OWNER
               ? sl_intersect_shapes(context, shape, obstacle)
               : sl_intersect_partial(context, shape, obstacle);
}

static bool counts_as_overlap(sl_context *context, sl_edges shape, sl_edges obstacle,
                              sl_strictness strictness)
{
    sl_intersection intersection = intersect_obstacle(context, shape, obstacle);
    if (intersection == SL_OVERLAPPING && strictness == SL_BEYOND_ROUNDING) {
        double inset = sl_tolerance_between(context, shape, obstacle, 0);
        intersection = intersect_obstacle(
            context, sl_edges_inset(context, shape, (sl_vec){0, 0}, inset), obstacle);
    }
    return intersection == SL_OVERLAPPING ||
           (intersection == SL_TOUCHING && sl_edge_is_line(obstacle.items) &&
            strictness == SL_OR_TOUCHING_A_LINE);
}

/* The polygon walls around the shape's first vertex, which may have no edge near the shape. */
static sl_indices walls_around(sl_context *context, const sl_obstacles *obstacles, sl_edges shape,
                               sl_strictness strictness)
{
    if (!obstacles->channel || !obstacles->scene->has_polygons) {
        return (sl_indices){0};
    }
    if (strictness == SL_BEYOND_ROUNDING && shape.items[0].boundary) {
        sl_swept_box swept = sl_swept_box_of(sl_edges_bounds(shape), (sl_vec){0, 0});
        sl_edges near = sl_walls_in_way(context, obstacles, &swept, NULL);
        double inset = sl_tolerance_between(context, shape, near, 0);
        shape = sl_edges_inset(context, shape, (sl_vec){0, 0}, inset);
    }
    if (shape.count == 0) {
        return (sl_indices){0};
    }
    sl_indices slots =
        sl_locate_point(context, obstacles->scene, obstacles->channel, shape.items[0].a).around;
    size_t kept = 0;
    for (size_t i = 0; i < slots.count; i++) {
        slots.items[kept] = slots.items[i];
        kept += !obstacles->overlaps ||
                !sl_sorted_indices_have(obstacles->overlaps->whole, slots.items[i]);
    }
    slots.count = kept;
    sl_sort_indices(slots.items, slots.count);
    return slots;
}

static sl_indices find_overlapped(sl_context *context, const sl_obstacles *obstacles,
                                  sl_edges shape, const sl_course *course, sl_strictness strictness,
                                  size_t enough)
{
    if (shape.count == 0) {
        return (sl_indices){0};
    }
    sl_indices owners = walls_around(context, obstacles, shape, strictness);
    if (owners.count >= enough) {
        return owners;
    }
    sl_swept_box swept = sl_swept_box_of(sl_edges_bounds(shape), (sl_vec){0, 0});
    sl_edges near = sl_edges_in_way(context, obstacles, &swept, course);
    size_t around = owners.count;
    for (size_t first = 0; first < near.count && owners.count < enough && !sl_failed(context);) {
        sl_edges obstacle = sl_edges_of_owner(near, first);
        uint32_t owner = obstacle.items[0].owner;
        if (!sl_sorted_indices_have((sl_indices){.items = owners.items, .count = around}, owner) &&
            counts_as_overlap(context, shape, obstacle, strictness)) {
            SL_PUSH(context, &owners, owner);
        }
        first += obstacle.count;
    }
    return owners;
}

sl_indices sl_overlapped(sl_context *context, const sl_obstacles *obstacles, sl_edges shape,
                         const sl_course *course, sl_strictness strictness)
{
    return sl_polygon_fit(context, obstacles, shape, strictness) == SL_FITS
               ? (sl_indices){0}
               : find_overlapped(context, obstacles, shape, course, strictness, SIZE_MAX);
}

bool sl_overlaps_any(sl_context *context, const sl_obstacles *obstacles, sl_edges shape,
                     const sl_course *course, sl_strictness strictness)
{
    sl_fit fit = sl_polygon_fit(context, obstacles, shape, strictness);
    return fit == SL_FIT_UNSURE
               ? find_overlapped(context, obstacles, shape, course, strictness, 1).count > 0
               : fit == SL_DOES_NOT_FIT;
}
