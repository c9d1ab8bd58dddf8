/* Finds the nearest free position for a body that overlaps, and the contacts that hold it there. */
#include "motion/depenetrate.h"

#include "geometry/intersect.h"
#include "geometry/min_translation.h"
#include "geometry/tolerance.h"
#include "motion/safe_position.h"

/* A body that does not fit where it is goes at most this many times its own width to get free. */
#define FURTHEST_SQUEEZE 4.0

/* The least cosine between a gap and a side's normal at which the side faces the body. */
#define MIN_FACING 0x1p-20

/* A point's clearance grows with the map's size only up to this, which keeps it below 1e-8. */
#define MAX_CLEARANCE_SCALE 65536.0

typedef struct trapped_body {
    sl_context *context;
    const sl_obstacles *obstacles;
    sl_body body;
    sl_vec position;
    sl_course course;
    sl_indices burying; /* the solids that its centre is in or on, sorted */
    bool is_in_wall;    /* one of them is a wall */
    double entity_size; /* of the largest entity among them */
    bool may_cross_walls;
} trapped_body;

static void bury(trapped_body *trapped, uint32_t owner)
{
    const sl_entity *entity = sl_contact_with(trapped->obstacles, owner).entity;
    if (entity) {
        trapped->entity_size = sl_max(trapped->entity_size, 2 * sl_shape_reach(&entity->shape));
    } else {
        trapped->is_in_wall = true;
    }
    SL_PUSH(trapped->context, &trapped->burying, owner);
}

static void find_burying_solids(trapped_body *trapped)
{
    sl_context *context = trapped->context;
    const sl_obstacles *obstacles = trapped->obstacles;
    sl_vec center = trapped->course.center;
    sl_swept_box swept = sl_swept_box_along(center, center, 0);
    sl_edges near = sl_edges_in_way(context, obstacles, &swept, NULL);
    for (size_t first = 0; first < near.count;) {
        sl_edges edges = sl_edges_of_owner(near, first);
        bool is_whole = edges.items[0].radius > 0 || edges.items[0].owner & SL_ENTITY_OWNER;
        if (is_whole && sl_closest_on_edges(context, edges, center).inside) {
            bury(trapped, edges.items[0].owner);
        }
        first += edges.count;
    }
    sl_point_location site = sl_locate_point(context, obstacles->scene, obstacles->channel, center);
    for (size_t i = 0; i < site.around.count; i++) {
        bury(trapped, site.around.items[i]);
    }
    for (size_t i = 0; i < site.through.count; i++) {
        bury(trapped, site.through.items[i].owner);
    }
    sl_sort_indices(trapped->burying.items, trapped->burying.count);
}

/* Whether the move takes the centre through a wall that it is outside of. */
static bool crosses_a_wall(const trapped_body *trapped, sl_vec move)
{
    sl_context *context = trapped->context;
    const sl_obstacles *obstacles = trapped->obstacles;
    sl_ray path = {trapped->course.center, sl_add(trapped->course.center, move), true};
    if (sl_vec_equal(path.from, path.to)) {
        return false;
    }
    if (!trapped->is_in_wall) {
        return sl_raycast_any(context, obstacles->scene, obstacles->channel, &path);
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_swept_box swept = sl_swept_box_along(path.from, path.to, 0);
    sl_edges near = sl_walls_in_way(context, obstacles, &swept, NULL);
    bool crosses = false;
    for (size_t i = 0; i < near.count && !crosses; i++) {
        crosses = !sl_sorted_indices_have(trapped->burying, near.items[i].owner) &&
                  sl_ray_test_edge(&path, &near.items[i]) != SL_MISS;
    }
    sl_arena_rewind(&context->scratch, mark);
    return crosses;
}

static bool is_free_after(void *state, sl_vec move)
{
    const trapped_body *trapped = state;
    sl_context *context = trapped->context;
    const sl_obstacles *obstacles = trapped->obstacles;
    if (!trapped->may_cross_walls && crosses_a_wall(trapped, move)) {
        return false;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges edges = sl_body_edges(context, &trapped->body, sl_add(trapped->position, move));
    bool is_free =
        !sl_overlaps_any(context, obstacles, edges, &trapped->course, SL_BEYOND_ROUNDING);
    sl_arena_rewind(&context->scratch, mark);
    return is_free;
}

/*
 * Widens the search until it finds a free place, so that the usual shallow overlap stays cheap.
 * `depth` is how far the centre may have to go before the body's own width matters.
 */
static bool search(trapped_body *trapped, double depth, sl_vec *move)
{
    sl_context *context = trapped->context;
    sl_edges edges = sl_body_edges(context, &trapped->body, trapped->position);
    sl_bounds bounds = sl_edges_bounds(edges);
    double width = sl_bounds_extent(bounds);
    double furthest = FURTHEST_SQUEEZE * (width + depth);
    sl_translation_search problem = {edges,   .reach = width / 4, .is_free = is_free_after,
                                     trapped, SIZE_MAX,           0};
    while (problem.reach <= furthest && sl_spend(context, 16)) {
        sl_arena_mark mark = sl_arena_save(&context->scratch);
        sl_swept_box swept = sl_swept_box_of(sl_bounds_grow(bounds, problem.reach), (sl_vec){0, 0});
        problem.obstacles = sl_edges_in_way(context, trapped->obstacles, &swept, &trapped->course);
        bool found = problem.obstacles.count > 0 && sl_min_translation(context, &problem, move);
        sl_arena_rewind(&context->scratch, mark);
        if (found) {
            return true;
        }
        problem.searched = problem.reach;
        problem.reach *= problem.obstacles.count > 0 ? 2 : 4;
    }
    return false;
}

/* A body in a wall always gets out, but through other walls only if there is no way nearly as
 * short. */
static bool find_way_out(trapped_body *trapped, sl_vec *move)
{
    if (!trapped->is_in_wall) {
        return search(trapped, trapped->entity_size, move);
    }
    trapped->may_cross_walls = true;
    bool found = search(trapped, SL_MAX_MAGNITUDE, move);
    trapped->may_cross_walls = false;
    sl_vec around;
    if (found && crosses_a_wall(trapped, *move) && search(trapped, sl_length(*move), &around)) {
        *move = around;
    }
    return found;
}

static bool has_normal(const sl_contacts *contacts, sl_vec normal)
{
    for (size_t i = 0; i < contacts->count; i++) {
        if (sl_dot(contacts->items[i].normal, normal) > 1 - SL_NEAR_TIE) {
            return true;
        }
    }
    return false;
}

/* One contact for each way that the freed body is held, so a seam gives one. */
static void list_supports(const trapped_body *trapped, sl_vec position, sl_vec move,
                          sl_contacts *contacts)
{
    sl_context *context = trapped->context;
    sl_edges body = sl_body_edges(context, &trapped->body, position);
    sl_bounds bounds = sl_edges_bounds(body);
    double width = sl_bounds_extent(bounds);
    sl_swept_box swept = sl_swept_box_of(sl_bounds_grow(bounds, width), (sl_vec){0, 0});
    sl_edges near = sl_edges_in_way(context, trapped->obstacles, &swept, &trapped->course);
    double tolerance = sl_tolerance_between(body, near);
    /* Stepping back a little makes the direction of each gap well defined. */
    body = sl_edges_inset(context, body, (sl_vec){0, 0}, 2 * tolerance);
    for (size_t i = 0; i < near.count && body.count > 0 && sl_spend(context, contacts->count);
         i++) {
        const sl_edge *edge = &near.items[i];
        sl_gap gap = sl_least_gap(context, body, sl_edges_slice(near, i, 1));
        bool is_held = gap.distance - body.items[0].radius - edge->radius <= 16 * tolerance;
        bool faces_it = !edge->boundary || sl_dot(gap.normal, sl_edge_outward(edge)) > MIN_FACING;
        if (is_held && faces_it && sl_dot(gap.normal, move) > 0 &&
            !has_normal(contacts, gap.normal)) {
            sl_contact contact = sl_contact_with(trapped->obstacles, edge->owner);
            sl_vec center = sl_add(trapped->course.center, move);
            contact.normal = gap.normal;
            contact.point = sl_closest_on_edge(edge, center).point;
            SL_PUSH(context, contacts, contact);
        }
    }
}

/* A point is freed as a ball just large enough to end strictly outside. */
static double point_clearance(const sl_obstacles *obstacles, sl_vec position)
{
    sl_bounds walls = sl_walls_bounds(obstacles->scene);
    double size = sl_scene_has_walls(obstacles->scene) ? sl_bounds_magnitude(walls) : 1;
    return 4 * sl_tolerance(sl_max(sl_magnitude(position), sl_min(size, MAX_CLEARANCE_SCALE)));
}

/* A centre exactly on a line has no side of its own, so it gets the one that it is coming from. */
static void step_back_off_lines(trapped_body *trapped)
{
    sl_vec center = trapped->course.center;
    sl_vec motion = trapped->course.motion;
    sl_swept_box swept = sl_swept_box_along(center, center, 0);
    sl_edges near = sl_edges_in_way(trapped->context, trapped->obstacles, &swept, &trapped->course);
    for (size_t i = 0; i < near.count; i++) {
        const sl_edge *edge = &near.items[i];
        if (sl_edge_is_line(edge) && sl_on_segment(edge->a, edge->b, center)) {
            double step = 4 * sl_tolerance(sl_edge_magnitude(edge));
            trapped->position = sl_advance(trapped->position, sl_unit(motion), -step);
            trapped->course = sl_body_course(&trapped->body, trapped->position, motion);
            return;
        }
    }
}

/* The largest ball about the body's centre that overlaps no wall, and is no wider than the body.
 */
static sl_body ball_that_fits(const trapped_body *trapped)
{
    sl_context *context = trapped->context;
    sl_bounds bounds = sl_edges_bounds(sl_body_edges(context, &trapped->body, trapped->position));
    double radius = sl_bounds_extent(bounds) / 2;
    sl_swept_box swept = sl_swept_box_along(trapped->course.center, trapped->course.center, radius);
    sl_edges near = sl_walls_in_way(context, trapped->obstacles, &swept, &trapped->course);
    for (size_t i = 0; i < near.count; i++) {
        radius =
            sl_min(radius, sl_closest_on_edge(&near.items[i], trapped->course.center).distance);
    }
    sl_vec center = sl_bounds_center(sl_shape_bounds(&trapped->body.shape));
    return (sl_body){.shape = sl_circle(center, radius)};
}

sl_vec sl_depenetrate(sl_context *context, const sl_obstacles *obstacles, sl_body *body,
                      sl_vec position, sl_vec motion, sl_contacts *contacts)
{
    trapped_body trapped = {context, obstacles, *body, position,
                            .course = sl_body_course(body, position, motion)};
    bool is_point = sl_body_is_point(body, position);
    if (!is_point && is_free_after(&trapped, (sl_vec){0, 0})) {
        return sl_safe_start(context, obstacles, body, position, motion);
    }
    find_burying_solids(&trapped);
    if (!is_point) {
        step_back_off_lines(&trapped);
    } else if (trapped.burying.count > 0) {
        trapped.body.skin = point_clearance(obstacles, position);
    } else {
        return position;
    }
    sl_vec move;
    if (!find_way_out(&trapped, &move)) {
        if (!is_point && body->shape.kind != SL_CIRCLE) {
            *body = ball_that_fits(&trapped);
        }
        return trapped.position;
    }
    position = sl_nudge_clear(context, obstacles, &trapped.body, sl_add(trapped.position, move),
                              &trapped.course, sl_unit(move));
    list_supports(&trapped, position, move, contacts);
    return position;
}
