/*
 * The nearest point lies on the outline of the walls, grown by the disc's radius. It is either the
 * point of one edge's outline that faces the goal, or a point where two outlines cross.
 */
#include "navigation/approach.h"

#include "navigation/flood.h"
#include "scene/walls.h"

/* Past this many searches, one flood that answers for every point is quicker. */
enum { MAX_SINGLE_SEARCHES = 6 };

typedef struct candidate {
    double distance; /* from the goal */
    sl_vec point;
} candidate;

typedef struct approach {
    sl_graph *graph;
    sl_vec start;
    sl_vec goal;
    sl_range ring; /* the distances from the goal that are being tried */
    SL_LIST(candidate) candidates;
    size_t searches;
    sl_flood flood;
} approach;

/* An edge's outline lies on two circles and two lines. */
typedef struct outline {
    sl_vec ends[2];
    sl_vec normal;
    double reach;
} outline;

static outline outline_of(const sl_graph *graph, const sl_edge *edge)
{
    double margin = 16 * sl_clearance(edge->a, sl_edge_magnitude(edge) + graph->radius);
    return (outline){
        {edge->a, edge->b}, sl_edge_outward(edge), graph->radius + edge->radius + margin};
}

static sl_vec point_of_side(const outline *shape, size_t side)
{
    return sl_advance(shape->ends[0], shape->normal, side ? shape->reach : -shape->reach);
}

static bool lies_on(const outline *shape, sl_vec point)
{
    double most = shape->reach * (1 + SL_NEAR_TIE) + sl_clearance(point, shape->reach);
    return sl_square_distance_to_segment(point, shape->ends[0], shape->ends[1]) <= most * most;
}

static void offer(approach *state, const outline *one, const outline *other, sl_vec point)
{
    double distance = sl_distance(point, state->goal);
    if (distance >= state->ring.low && distance < state->ring.high && lies_on(one, point) &&
        lies_on(other, point)) {
        SL_PUSH(state->graph->context, &state->candidates, (candidate){distance, point});
    }
}

static void offer_facing_points(approach *state, const outline *shape)
{
    for (size_t i = 0; i < 2; i++) {
        sl_vec end = shape->ends[i];
        sl_vec facing = sl_vec_equal(end, state->goal) ? state->start : state->goal;
        offer(state, shape, shape, sl_advance(end, sl_unit(sl_sub(facing, end)), shape->reach));
        double height = sl_dot(shape->normal, sl_sub(point_of_side(shape, i), state->goal));
        offer(state, shape, shape, sl_advance(state->goal, shape->normal, height));
    }
}

/* Offers where a line crosses the circle at one end of the first outline. */
static void offer_chord(approach *state, const outline *one, const outline *other, sl_vec end,
                        sl_vec normal, double height)
{
    sl_vec points[2];
    if (sl_circle_meets_line(one->reach, normal, height, points)) {
        offer(state, one, other, sl_add(end, points[0]));
        offer(state, one, other, sl_add(end, points[1]));
    }
}

/* Each pair is met in both orders, so the first's lines need not be tried on the other's circles.
 */
static void offer_crossings(approach *state, const outline *one, const outline *other)
{
    for (size_t pair = 0; pair < 4; pair++) {
        sl_vec end = one->ends[pair / 2];
        sl_vec on_line = point_of_side(other, pair % 2);
        offer_chord(state, one, other, end, other->normal,
                    sl_dot(other->normal, sl_sub(on_line, end)));
        sl_vec offset = sl_sub(other->ends[pair % 2], end);
        if (!sl_is_zero(offset)) {
            offer_chord(state, one, other, end, sl_unit(offset),
                        sl_common_chord(one->reach, sl_length(offset), other->reach));
        }
        sl_vec from = point_of_side(one, pair / 2);
        sl_vec along = sl_left(one->normal);
        double slope = sl_dot(other->normal, along);
        if (slope != 0) {
            double distance = sl_dot(other->normal, sl_sub(on_line, from)) / slope;
            offer(state, one, other, sl_advance(from, along, distance));
        }
    }
}

static sl_edges edges_near(const sl_graph *graph, sl_vec from, sl_vec to, double distance)
{
    distance += graph->radius + 64 * sl_clearance(from, sl_magnitude(to) + distance);
    sl_swept_box swept = sl_swept_box_along(from, to, distance);
    return sl_walls_near(graph->context, graph->scene, graph->channel, &swept);
}

static void list_candidates(approach *state)
{
    sl_graph *graph = state->graph;
    state->candidates.count = 0;
    sl_edges edges = edges_near(graph, state->goal, state->goal, state->ring.high);
    for (size_t i = 0; i < edges.count && !sl_failed(graph->context); i++) {
        outline one = outline_of(graph, &edges.items[i]);
        offer_facing_points(state, &one);
        size_t capacity = state->candidates.capacity;
        sl_arena_mark mark = sl_arena_save(&graph->context->scratch);
        sl_edges others = edges_near(graph, one.ends[0], one.ends[1], one.reach);
        for (size_t j = 0; j < others.count && sl_spend(graph->context, 32); j++) {
            outline other = outline_of(graph, &others.items[j]);
            offer_crossings(state, &one, &other);
        }
        if (state->candidates.capacity == capacity) { /* otherwise they lie past the mark */
            sl_arena_rewind(&graph->context->scratch, mark);
        }
    }
}

static int compare_candidates(const void *a, const void *b)
{
    const candidate *first = a;
    const candidate *second = b;
    int order = SL_COMPARE(first->distance, second->distance);
    order = order ? order : SL_COMPARE(first->point.x, second->point.x);
    return order ? order : SL_COMPARE(first->point.y, second->point.y);
}

/* INFINITY if there is no way. */
static double length_to(approach *state, sl_vec point)
{
    sl_graph *graph = state->graph;
    if (sl_footing_at(graph, point) != SL_CLEAR_OF_WALLS) {
        return INFINITY;
    }
    if (++state->searches <= MAX_SINGLE_SEARCHES) {
        sl_route route;
        return sl_find_route(graph, state->start, point, &route) ? route.length : INFINITY;
    }
    if (state->searches == MAX_SINGLE_SEARCHES + 1) {
        sl_flood_from(&state->flood, graph, state->start, INFINITY);
    }
    sl_reach reach;
    return sl_flood_reaches(&state->flood, point, &reach) ? reach.length : INFINITY;
}

/* Returns false if none can be reached. */
static bool choose_candidate(approach *state, sl_vec *chosen)
{
    candidate *items = state->candidates.items;
    sl_sort(items, state->candidates.count, sizeof *items, compare_candidates);
    double shortest = INFINITY;
    double furthest = INFINITY;
    for (size_t i = 0; i < state->candidates.count && items[i].distance <= furthest &&
                       sl_spend(state->graph->context, 16);
         i++) {
        bool is_repeat = i > 0 && sl_vec_equal(items[i].point, items[i - 1].point);
        double length = is_repeat ? INFINITY : length_to(state, items[i].point);
        if (length < shortest * (1 - SL_NEAR_TIE)) {
            shortest = length;
            *chosen = items[i].point;
            double tie = 4 * sl_clearance(state->goal, items[i].distance);
            furthest = sl_min(furthest, items[i].distance + tie);
        }
    }
    return shortest < INFINITY;
}

sl_vec sl_nearest_approach(sl_graph *graph, sl_vec start, sl_vec goal)
{
    enum { RINGS = 6 };
    approach state = {graph, start, .goal = goal};
    sl_vec nearest = start;
    for (int ring = RINGS - 1; ring >= 0 && !sl_failed(graph->context); ring--) {
        state.ring = (sl_range){state.ring.high, sl_distance(start, goal) / (1 << ring)};
        list_candidates(&state);
        if (choose_candidate(&state, &nearest)) {
            break;
        }
    }
    return nearest;
}
