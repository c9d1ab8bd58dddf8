/* Runs min_translation.h over ever wider areas, and falls back on marching outwards. */
#include "motion/free_place.h"

#include "geometry/min_translation.h"
#include "motion/one_way.h"
#include "motion/overlaps.h"
#include "motion/trace.h"

enum {
    MAX_EDGES = 2048, /* that one exact search considers */
    MAX_TRIES = 2048, /* places tested in all the exact searches for one body */
    MAX_CURVES = 96,  /* see sl_translation_search */
    MAX_CROWD_TRIES = 24,
    MAX_CROWD_CURVES = 12,
    MAX_EFFORT = 8,             /* what those two are multiplied by for a polygon */
    MAX_OVERLAPS_SEARCHED = 12, /* a body that overlaps more entities is in a pile */
    MAX_PILE_TRIES = 2,
    MARCH_DIRECTIONS = 16,
    MARCH_GROWTH = 16, /* a march's step is at least this fraction of the way so far */
    MAX_BISECTIONS = 48,
};

/* A push that only cuts the corner of an entity meets it at under 30 degrees. This is the sine. */
#define STEEPEST_CLIP 0.5

typedef struct search {
    sl_context *context;
    const sl_trapped_body *trapped;
    sl_vec origin; /* the move that the exact search starts from */
    size_t tries_left;
    size_t max_curves;
} search;

bool sl_passes_an_entity(sl_context *context, const sl_trapped_body *trapped, sl_vec move)
{
    sl_obstacles entities = *trapped->obstacles;
    entities.channel = 0;
    sl_leg leg = {.from = trapped->position, .to = sl_add(trapped->position, move)};
    sl_impacts impacts = sl_trace_all(context, &entities, &trapped->body, &leg);
    sl_vec direction = sl_unit(move);
    bool clips[2] = {false, false};
    for (size_t i = 0; i < impacts.count; i++) {
        sl_vec normal = impacts.items[i].contact.normal;
        if (!sl_sorted_indices_have(trapped->overlapped, impacts.items[i].rank)) {
            clips[sl_cross(direction, normal) > 0] = true;
            if (sl_dot(direction, normal) < -STEEPEST_CLIP || (clips[0] && clips[1])) {
                return true;
            }
        }
    }
    leg = (sl_leg){.from = trapped->course.center, .to = sl_add(trapped->course.center, move)};
    impacts = sl_trace_all(context, &entities, &(sl_body){0}, &leg);
    for (size_t i = 0; i < impacts.count; i++) {
        if (!sl_sorted_indices_have(trapped->burying, impacts.items[i].rank)) {
            return true;
        }
    }
    return false;
}

bool sl_passes_a_wall(sl_context *context, const sl_trapped_body *trapped, sl_vec position)
{
    return sl_path_crosses_wall(context, trapped->obstacles, trapped->burying,
                                trapped->course.center, sl_body_center(&trapped->body, position));
}

/* A character never overlaps a platform, so only a sweep shows that one is in the way of a push. */
static bool passes_a_platform(sl_context *context, const sl_trapped_body *trapped, sl_vec move)
{
    if (!trapped->obstacles->has_platforms) {
        return false;
    }
    sl_obstacles walls = *trapped->obstacles;
    walls.entities = NULL;
    walls.extra = NULL;
    const sl_leg leg = {.from = trapped->position, .to = sl_add(trapped->position, move)};
    sl_impacts impacts = sl_trace_edges(context, &walls, &trapped->body, &leg);
    bool passes = false;
    for (size_t i = 0; !passes && i < impacts.count; i++) {
        passes = impacts.items[i].edge.one_way;
    }
    return passes;
}

static bool is_free_after(sl_context *context, const sl_trapped_body *trapped, sl_vec move)
{
    const sl_obstacles *obstacles = trapped->obstacles;
    if (!trapped->may_pass && sl_passes_a_wall(context, trapped, sl_add(trapped->position, move))) {
        return false;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges edges = sl_body_edges(context, &trapped->body, sl_add(trapped->position, move));
    bool is_free =
        !sl_overlaps_any(context, obstacles, edges, &trapped->course, SL_BEYOND_ROUNDING) &&
        (trapped->may_pass || !passes_a_platform(context, trapped, move)) &&
        (trapped->may_pass || !obstacles->entities || !sl_passes_an_entity(context, trapped, move));
    sl_arena_rewind(&context->scratch, mark);
    return is_free;
}

static bool try_move(void *state, sl_vec move)
{
    search *attempt = state;
    if (attempt->tries_left == 0) {
        return false;
    }
    attempt->tries_left--;
    return is_free_after(attempt->context, attempt->trapped, sl_add(attempt->origin, move));
}

/* The edges that a free place may touch. For a character, these include the platforms under it. */
static sl_edges bounding_edges(sl_context *context, const sl_trapped_body *trapped,
                               const sl_swept_box *area)
{
    if (!trapped->obstacles->has_platforms) {
        return sl_edges_in_way(context, trapped->obstacles, area, &trapped->course);
    }
    sl_edges body = sl_body_edges(context, &trapped->body, trapped->position);
    double lowest = -trapped->body.skin - sl_body_slop(&trapped->body, trapped->position);
    sl_edges edges = sl_edges_in_way(context, trapped->obstacles, area, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < edges.count; i++) {
        const sl_edge edge = edges.items[i];
        if (!edge.one_way ||
            sl_height_above(body, edge.a, sl_left(sl_unit(sl_sub(edge.b, edge.a)))) >= lowest) {
            edges.items[kept++] = edge;
        }
    }
    edges.count = kept;
    return edges;
}

typedef enum outcome { FOUND, NO_ROOM, NO_EDGES, TOO_MANY_EDGES } outcome;

/* Searches the moves whose distance from the origin is from `searched` to `reach`. */
static outcome search_ring(search *attempt, double searched, double reach, sl_vec *move)
{
    sl_context *context = attempt->context;
    const sl_trapped_body *trapped = attempt->trapped;
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges body =
        sl_body_edges(context, &trapped->body, sl_add(trapped->position, attempt->origin));
    sl_swept_box area =
        sl_swept_box_of(sl_bounds_grow(sl_edges_bounds(body), reach), (sl_vec){0, 0});
    const sl_translation_search ring = {
        .body = body,
        .obstacles = bounding_edges(context, trapped, &area),
        .reach = reach,
        .is_free = try_move,
        .state = attempt,
        .max_tries = SIZE_MAX,
        .max_curves = attempt->max_curves,
        .searched = searched,
    };
    outcome result = NO_ROOM;
    sl_vec found;
    if (ring.obstacles.count == 0) {
        result = NO_EDGES;
    } else if (ring.obstacles.count <= MAX_EDGES && sl_min_translation(context, &ring, &found)) {
        *move = sl_add(attempt->origin, found);
        result = FOUND;
    } else if (ring.obstacles.count > MAX_EDGES || attempt->tries_left == 0) {
        result = TOO_MANY_EDGES;
    }
    sl_arena_rewind(&context->scratch, mark);
    return result;
}

/* Narrows a range of distances, blocked at its low end and free at its high end. */
static sl_range bisect(sl_context *context, const sl_trapped_body *trapped, sl_vec direction,
                       sl_range range, double precision)
{
    for (int i = 0; i < MAX_BISECTIONS && range.high - range.low > precision; i++) {
        double middle = (range.low + range.high) / 2;
        if (is_free_after(context, trapped, sl_scale(direction, middle))) {
            range.high = middle;
        } else {
            range.low = middle;
        }
    }
    return range;
}

/* Finds the direction that is free soonest within the stride, and ends with an exact search there.
 */
static bool leave_within(sl_context *context, const sl_trapped_body *trapped, sl_range stride,
                         double width, sl_vec *move)
{
    sl_range best = {INFINITY, INFINITY};
    sl_vec best_direction = {0, 0};
    for (int i = 0; i < MARCH_DIRECTIONS; i++) {
        sl_vec direction = sl_direction(360.0 * i / MARCH_DIRECTIONS);
        if (is_free_after(context, trapped, sl_scale(direction, stride.high))) {
            sl_range exit = bisect(context, trapped, direction, stride, width / 64);
            if (exit.high < best.high) {
                best = exit;
                best_direction = direction;
            }
        }
    }
    if (best.high == INFINITY) {
        return false;
    }
    search last = {context, trapped, sl_scale(best_direction, best.low), MAX_CROWD_TRIES,
                   MAX_CROWD_CURVES};
    if (search_ring(&last, 0, best.high - best.low, move) != FOUND) {
        *move = sl_scale(best_direction, best.high);
    }
    return true;
}

/* Steps outwards in fixed directions, at a cost that does not depend on the number of edges. */
static bool march(sl_context *context, const sl_trapped_body *trapped, double width, double limit,
                  sl_vec *move)
{
    sl_range stride = {0, 0};
    while (stride.high < limit && sl_spend(context, 16 * MARCH_DIRECTIONS)) {
        stride.low = stride.high;
        stride.high = sl_min(stride.low + sl_max(width / 2, stride.low / MARCH_GROWTH), limit);
        if (leave_within(context, trapped, stride, width, move)) {
            return true;
        }
    }
    return false;
}

bool sl_find_free_place(sl_context *context, const sl_trapped_body *trapped, double limit,
                        sl_vec *move)
{
    /* The search starts narrow, so that the usual shallow overlap stays cheap. */
    double width = sl_body_extent(&trapped->body);
    search attempt = {context, trapped, {0, 0}, MAX_TRIES, MAX_CURVES};
    double searched = 0;
    double reach = width / 4;
    while (searched < limit && sl_spend(context, 16)) {
        reach = sl_min(reach, limit);
        outcome result = search_ring(&attempt, searched, reach, move);
        if (result == FOUND || result == TOO_MANY_EDGES) {
            return result == FOUND || march(context, trapped, width, limit, move);
        }
        searched = reach;
        reach *= result == NO_EDGES ? 4 : 2;
    }
    return false;
}

/* Each try in a pile tests the whole pile, so only the ways out of its first few are tried. */
static bool leave_pile(search *attempt, double limit, sl_vec *move)
{
    const sl_trapped_body *trapped = attempt->trapped;
    const sl_indices few = {.items = trapped->overlapped.items, .count = MAX_PILE_TRIES};
    const sl_overlaps overlaps =
        sl_measure_overlaps(attempt->context, trapped->obstacles, &trapped->body, trapped->position,
                            &trapped->course, few, trapped->burying);
    for (size_t i = 0; i < overlaps.list.count && i < MAX_PILE_TRIES; i++) {
        const sl_overlap *overlap = &overlaps.list.items[i];
        *move = sl_scale(overlap->normal, overlap->depth);
        if (overlap->depth <= limit && try_move(attempt, *move)) {
            return true;
        }
    }
    return false;
}

bool sl_find_place_in_crowd(sl_context *context, const sl_trapped_body *trapped, double limit,
                            sl_vec *move)
{
    /* Shapes with more edges have more places to try. */
    size_t edges = sl_shape_edge_count(&trapped->body.shape);
    size_t effort = edges < MAX_EFFORT ? edges : MAX_EFFORT;
    for (size_t i = 0; i < trapped->overlapped.count && effort == 1; i++) {
        const sl_entity *entity =
            sl_contact_with(trapped->obstacles, trapped->overlapped.items[i]).entity;
        effort = entity && !entity->shape.outline ? 1 : MAX_EFFORT;
    }
    search attempt = {context, trapped, .tries_left = effort * MAX_CROWD_TRIES,
                      effort * MAX_CROWD_CURVES};
    if (trapped->overlapped.count > MAX_OVERLAPS_SEARCHED) {
        return leave_pile(&attempt, limit, move);
    }
    return search_ring(&attempt, 0, limit, move) == FOUND;
}
