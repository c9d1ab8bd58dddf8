/* Decides how far walls and entities may push a body, and lists the contacts that then hold it. */
#include "motion/depenetrate.h"

#include "geometry/inset.h"
#include "geometry/intersect.h"
#include "motion/disc_sweep.h"
#include "motion/free_place.h"
#include "motion/safe_position.h"

/* By default, a body goes at most this many times its own extent to get free. */
#define DEFAULT_REACH 4.0

/* Rounding can push a body along a wedge by many times the overlap. This is in slops. */
#define ROUNDING_REACH 16.0

/* The least cosine between a gap and a side's normal at which the side faces the body. */
#define MIN_FACING 0x1p-20

/* A point's clearance grows with the map's size only up to this, which keeps it below 1e-8. */
#define MAX_CLEARANCE_SCALE 65536.0

/* A body in a pile names no more than this many of the things that hold it. */
enum { MAX_STUCK_CONTACTS = 16 };

/* Owners sort with the walls first. */
static bool has_wall(sl_indices sorted)
{
    return sorted.count > 0 && !(sorted.items[0] & SL_ENTITY_OWNER);
}

static sl_indices find_overlapped(sl_context *context, const sl_trapped_body *trapped, sl_vec move)
{
    sl_edges edges = sl_body_edges(context, &trapped->body, sl_add(trapped->position, move));
    sl_indices owners =
        sl_overlapped(context, trapped->obstacles, edges, &trapped->course, SL_BEYOND_ROUNDING);
    sl_sort_indices(owners.items, owners.count);
    return owners;
}

static sl_indices find_burying(sl_context *context, const sl_obstacles *obstacles, sl_vec center)
{
    sl_indices owners = {0};
    sl_swept_box swept = sl_swept_box_along(center, center, 0);
    sl_edges near = sl_edges_in_way(context, obstacles, &swept, NULL);
    for (size_t first = 0; first < near.count;) {
        sl_edges edges = sl_edges_of_owner(near, first);
        bool is_whole = edges.items[0].radius > 0 || edges.items[0].owner & SL_ENTITY_OWNER;
        if (is_whole && sl_closest_on_edges(context, edges, center).inside) {
            SL_PUSH(context, &owners, edges.items[0].owner);
        }
        first += edges.count;
    }
    sl_point_location site = sl_locate_point(context, obstacles->scene, obstacles->channel, center);
    for (size_t i = 0; i < site.around.count; i++) {
        SL_PUSH(context, &owners, site.around.items[i]);
    }
    for (size_t i = 0; i < site.through.count; i++) {
        SL_PUSH(context, &owners, site.through.items[i].owner);
    }
    sl_sort_indices(owners.items, owners.count);
    return owners;
}

/*
 * How far the entities among `owners` may push the body, once it has made `move`: the sum of the
 * overlaps, but at most twice the deepest, or a pile would throw it far. Returns 0 if all only
 * touch.
 */
static double entity_reach(sl_context *context, const sl_trapped_body *trapped, sl_vec move,
                           sl_indices owners)
{
    sl_vec position = sl_add(trapped->position, move);
    sl_edges body = sl_body_edges(context, &trapped->body, position);
    double sum = 0;
    double deepest = 0;
    for (size_t i = 0; i < owners.count && body.count > 0 && sl_spend(context, 8); i++) {
        if (owners.items[i] & SL_ENTITY_OWNER) {
            double depth =
                sl_depth_in(context, trapped->obstacles, &trapped->body, body, owners.items[i]);
            sum += depth;
            deepest = sl_max(deepest, depth);
        }
    }
    double slop = sl_body_slop(&trapped->body, position);
    /* The disc that stands in for a point is smaller than the slop, and must stay outside too. */
    double allowed = sl_min(slop, sl_body_extent(&trapped->body) / 4);
    return deepest > allowed ? sl_min(sum, 2 * deepest) + slop : 0;
}

/* A buried body leaves through other walls only if there is no way nearly as short. */
static bool leave_walls(sl_context *context, sl_trapped_body *trapped, double limit, sl_vec *move)
{
    if (!has_wall(trapped->burying)) {
        return sl_find_free_place(context, trapped, limit, move);
    }
    trapped->may_pass = true;
    if (!sl_find_free_place(context, trapped, limit, move)) {
        return false;
    }
    if (sl_passes_a_wall(context, trapped, sl_add(trapped->position, *move))) {
        sl_trapped_body careful = *trapped;
        careful.may_pass = false;
        double detour = DEFAULT_REACH * (sl_body_extent(&trapped->body) + sl_length(*move));
        sl_find_free_place(context, &careful, sl_min(detour, limit), move);
    }
    return true;
}

static double wall_reach(sl_context *context, const sl_trapped_body *trapped, double max_push)
{
    double slop = sl_body_slop(&trapped->body, trapped->position);
    if (has_wall(trapped->burying)) {
        return max_push < 0 ? SL_MAX_MAGNITUDE : sl_min(max_push + slop, SL_MAX_MAGNITUDE);
    }
    const sl_overlaps overlaps =
        sl_measure_overlaps(context, trapped->obstacles, &trapped->body, trapped->position,
                            &trapped->course, trapped->overlapped, trapped->burying);
    double deepest = 0;
    for (size_t i = 0; i < overlaps.list.count; i++) {
        const sl_overlap *overlap = &overlaps.list.items[i];
        deepest = overlap->edge.owner & SL_ENTITY_OWNER ? deepest : sl_max(deepest, overlap->depth);
    }
    if (deepest <= slop) {
        return ROUNDING_REACH * slop;
    }
    return slop + (max_push < 0 ? DEFAULT_REACH * sl_body_extent(&trapped->body)
                                : sl_min(max_push, SL_MAX_MAGNITUDE));
}

/* Frees the body from the walls alone first, which shows what the entities add to the push. */
static bool find_way_out(sl_context *context, const sl_trapped_body *trapped, double max_push,
                         sl_vec *move)
{
    double by_entities = entity_reach(context, trapped, (sl_vec){0, 0}, trapped->overlapped);
    if (!has_wall(trapped->overlapped)) {
        return by_entities > 0 && sl_find_place_in_crowd(context, trapped, by_entities, move);
    }
    sl_obstacles walls = *trapped->obstacles;
    walls.entities = NULL;
    walls.extra = NULL;
    sl_trapped_body among = *trapped;
    among.obstacles = &walls;
    double by_walls = wall_reach(context, trapped, max_push);
    if (!leave_walls(context, &among, by_walls, move)) {
        return false;
    }
    if (!trapped->obstacles->entities) {
        return true;
    }
    among.obstacles = trapped->obstacles;
    among.may_pass = sl_passes_a_wall(context, trapped, sl_add(trapped->position, *move));
    double at_exit =
        entity_reach(context, trapped, *move, find_overlapped(context, trapped, *move));
    if (at_exit == 0 &&
        (has_wall(trapped->burying) || !sl_passes_an_entity(context, trapped, *move))) {
        return true;
    }
    return sl_find_free_place(context, &among,
                              sl_min(sl_length(*move) + 2 * at_exit, by_walls + by_entities), move);
}

/*
 * A wall may bar the short way out of an entity that holds the body's centre, as when a paddle
 * closes over a ball. By default the body then leaves that entity by another side.
 */
static bool leave_by_another_side(sl_context *context, const sl_trapped_body *trapped, sl_vec *move)
{
    if (trapped->burying.count != 1 || has_wall(trapped->burying)) {
        return false;
    }
    sl_obstacles entities = *trapped->obstacles;
    entities.channel = 0;
    sl_trapped_body unwalled = *trapped;
    unwalled.obstacles = &entities;
    double overlap = entity_reach(context, trapped, (sl_vec){0, 0}, trapped->overlapped);
    const sl_entity *holder = sl_entity_of(&entities, trapped->burying.items[0]);
    double across = 2 * sl_shape_reach(&holder->shape) + sl_body_extent(&trapped->body);
    return sl_find_place_in_crowd(context, &unwalled, overlap, move) &&
           sl_find_place_in_crowd(context, trapped, across, move);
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
static void list_supports(sl_context *context, const sl_trapped_body *trapped, sl_vec position,
                          sl_vec move, sl_contacts *contacts)
{
    sl_edges body = sl_body_edges(context, &trapped->body, position);
    sl_bounds bounds = sl_edges_bounds(body);
    double width = sl_bounds_extent(bounds);
    sl_swept_box swept = sl_swept_box_of(sl_bounds_grow(bounds, width), (sl_vec){0, 0});
    sl_edges near = sl_edges_in_way(context, trapped->obstacles, &swept, &trapped->course);
    double tolerance = sl_tolerance_between(context, body, near, width);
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

double sl_point_clearance(const sl_scene *scene, sl_vec position)
{
    double size = scene->magnitude > 0 ? scene->magnitude : 1;
    return 4 * sl_tolerance(sl_max(sl_magnitude(position), sl_min(size, MAX_CLEARANCE_SCALE)));
}

/* A centre exactly on a line has no side of its own, so it gets the one that it is coming from. */
static void step_back_off_lines(sl_context *context, sl_trapped_body *trapped)
{
    sl_vec center = trapped->course.center;
    sl_vec motion = trapped->course.motion;
    sl_swept_box swept = sl_swept_box_along(center, center, 0);
    sl_edges near = sl_edges_in_way(context, trapped->obstacles, &swept, &trapped->course);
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

static bool has_moving_entity(const sl_obstacles *obstacles, sl_indices owners)
{
    for (size_t i = 0; i < owners.count; i++) {
        if (owners.items[i] & SL_ENTITY_OWNER &&
            !sl_is_zero(sl_entity_of(obstacles, owners.items[i])->velocity)) {
            return true;
        }
    }
    return false;
}

/*
 * A point on a still surface may be on its way out. At a corner, or at the foot of a thin wall, a
 * push could then put something in its way, so it is better off taking `step` along its own course.
 */
static bool is_hindered_by_push(sl_context *context, const sl_trapped_body *trapped, sl_vec pushed,
                                sl_vec step)
{
    const sl_obstacles *obstacles = trapped->obstacles;
    const sl_leg own_way = {trapped->position, sl_add(trapped->position, step),
                            .may_start_inside = true};
    const sl_leg after_push = {.from = pushed, .to = own_way.to};
    if (sl_is_zero(trapped->course.motion) || has_moving_entity(obstacles, trapped->burying) ||
        find_burying(context, obstacles, own_way.to).count > 0 ||
        !sl_point_can_go(context, obstacles, &own_way)) {
        return false;
    }
    bool is_pushed_back = sl_dot(sl_sub(pushed, trapped->position), step) < 0;
    return is_pushed_back || !sl_point_can_go(context, obstacles, &after_push);
}

/* Names what a stuck body overlaps, and what bars its shortest way out. */
static void list_holders(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                         sl_depenetration *result)
{
    const sl_overlaps *overlaps = obstacles->overlaps;
    for (size_t i = 0; i < overlaps->list.count && i < MAX_STUCK_CONTACTS; i++) {
        const sl_overlap *overlap = &overlaps->list.items[i];
        sl_contact contact = sl_contact_with(obstacles, overlap->edge.owner);
        contact.point = overlap->point;
        contact.normal = overlap->normal;
        SL_PUSH(context, &result->contacts, contact);
    }
    const sl_overlap *deepest = sl_deepest_overlap(overlaps);
    sl_leg way_out = {.from = result->position,
                      .to = sl_advance(result->position, deepest->normal, deepest->depth)};
    sl_impact impact;
    if (sl_trace(context, obstacles, body, &way_out, &impact) && !impact.inside) {
        SL_PUSH(context, &result->contacts, impact.contact);
    }
}

static sl_depenetration stay_put(sl_context *context, const sl_trapped_body *trapped,
                                 sl_obstacles *obstacles, sl_body *body)
{
    sl_depenetration result = {.position = trapped->position};
    const sl_overlaps overlaps =
        sl_measure_overlaps(context, obstacles, &trapped->body, trapped->position, &trapped->course,
                            trapped->overlapped, trapped->burying);
    if (overlaps.list.count == 0) {
        return result;
    }
    *body = trapped->body;
    obstacles->overlaps = sl_duplicate(context, &context->scratch, &overlaps, 1, sizeof overlaps);
    result.stuck = overlaps.burying.count > 0 ||
                   sl_deepest_overlap(&overlaps)->depth > sl_body_slop(body, result.position);
    if (result.stuck && obstacles->overlaps) {
        list_holders(context, obstacles, body, &result);
    }
    return result;
}

sl_depenetration sl_depenetrate(sl_context *context, sl_obstacles *obstacles, sl_body *body,
                                sl_vec position, sl_vec motion, double max_push)
{
    if (sl_disc_is_free(context, obstacles, body, position)) {
        return (sl_depenetration){.position = position};
    }
    sl_trapped_body trapped = {obstacles, *body, position,
                               .course = sl_body_course(body, position, motion)};
    bool is_point = sl_body_is_point(body, position);
    if (!is_point) {
        trapped.overlapped = find_overlapped(context, &trapped, (sl_vec){0, 0});
        if (trapped.overlapped.count == 0) {
            return (sl_depenetration){
                .position = sl_safe_start(context, obstacles, body, position, motion)};
        }
    }
    trapped.burying = find_burying(context, obstacles, trapped.course.center);
    if (is_point && trapped.burying.count == 0) {
        return (sl_depenetration){.position = position};
    }
    if (is_point) {
        trapped.body.skin = sl_point_clearance(obstacles->scene, position);
        trapped.overlapped = find_overlapped(context, &trapped, (sl_vec){0, 0});
    } else {
        step_back_off_lines(context, &trapped);
    }
    sl_vec move;
    if (!find_way_out(context, &trapped, max_push, &move) &&
        !(max_push < 0 && leave_by_another_side(context, &trapped, &move))) {
        return stay_put(context, &trapped, obstacles, body);
    }
    sl_vec pushed = sl_add(trapped.position, move);
    if (is_point) {
        sl_vec step = sl_scale(sl_unit(motion), trapped.body.skin);
        if (is_hindered_by_push(context, &trapped, pushed, step)) {
            return (sl_depenetration){.position = sl_add(position, step)};
        }
    }
    sl_depenetration result = {.position = sl_nudge_clear(context, obstacles, &trapped.body, pushed,
                                                          &trapped.course, sl_unit(move))};
    list_supports(context, &trapped, result.position, move, &result.contacts);
    return result;
}
