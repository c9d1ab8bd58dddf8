/* Drafts a few points for each arc, then splits the bends whose legs meet a wall. */
#include "navigation/polyline.h"

/* How much longer than the shortest a path may be. */
#define MAX_EXCESS 0.005

/* A point that turns by fewer degrees than this lies within rounding of its arc. */
#define MIN_STEP 0x1p-20

/* One point of the path: where the tangents at the two ends of a part of an arc meet. */
typedef struct bend {
    const sl_turn *turn;
    sl_vec in, out; /* the tangents' directions */
    double degrees;
    bool is_in_doubt; /* the legs at this point may touch a wall */
    bool must_split;
} bend;

typedef SL_LIST(bend) bend_list;

static sl_turning_circle circle_of(const sl_turn *turn)
{
    return sl_arc_circle(turn->arc, turn->hand);
}

static sl_waypoint point_of(const bend *at)
{
    sl_vec sum = sl_add(at->in, at->out);
    sl_vec miter = sl_scale(sum, 2 / sl_dot(sum, sum));
    return sl_waypoint_near(at->turn->arc, sl_tangent_point(circle_of(at->turn), miter));
}

/* The widest step at which the legs add little enough to the length. */
static double choose_step(const sl_route *route)
{
    double curved = 0;
    for (size_t i = 0; i < route->turn_count; i++) {
        curved += sl_turn_length(route->turns[i].arc, route->turns[i].degrees);
    }
    /* A step of s radians is longer than its arc by less than the share s * s / 11. */
    double step = SL_MAX_STEP;
    double radians = step * SL_RADIANS_PER_DEGREE;
    double allowed = route->length * (MAX_EXCESS - route->excess) / (1 + route->excess);
    while (curved * radians * radians / 11 > allowed) {
        step /= 2;
        radians /= 2;
    }
    return step;
}

static void append_parts(sl_context *context, bend whole, size_t count, bend_list *bends)
{
    bend part = whole;
    part.degrees = whole.degrees / (double)count;
    part.must_split = false;
    double sign = whole.turn->hand == SL_TURN_LEFT ? 1 : -1;
    for (size_t i = 1; i <= count; i++) {
        part.out = i == count ? whole.out
                              : sl_rotate(whole.in, sl_direction(sign * part.degrees * (double)i));
        SL_PUSH(context, bends, part);
        part.in = part.out;
    }
}

static bend_list first_draft(sl_graph *graph, const sl_route *route)
{
    bend_list bends = {0};
    double step = choose_step(route);
    bend whole = {0};
    for (size_t i = 0; i < route->turn_count; i++) {
        const sl_turn *turn = &route->turns[i];
        whole.turn = turn;
        whole.in = i > 0 ? whole.out : sl_route_tangent(route, 0).direction;
        whole.out = sl_route_tangent(route, i + 1).direction;
        whole.degrees = sl_degrees_between(turn, whole.in, whole.out);
        whole.is_in_doubt =
            turn->arc->is_cramped ||
            (sl_has_loose_walls(graph) && sl_loose_edges_at(graph, turn->arc).count > 0);
        double widest = turn->arc->is_sharp ? SL_MAX_SHARP_STEP : step;
        append_parts(graph->context, whole,
                     (size_t)(whole.degrees / widest * (1 - SL_NEAR_TIE)) + 1, &bends);
    }
    return bends;
}

/* Leg `i` leads to bend `i`, and the last to the goal. */
static bool leg_is_clear(sl_graph *graph, const sl_route *route, bend_list bends, size_t i)
{
    const bend *before = i > 0 ? &bends.items[i - 1] : NULL;
    const bend *after = i < bends.count ? &bends.items[i] : NULL;
    if (!(before && before->is_in_doubt) && !(after && after->is_in_doubt)) {
        return true;
    }
    sl_path_leg leg = sl_path_leg_of(before ? point_of(before) : (sl_waypoint){route->start, 0},
                                     after ? point_of(after) : (sl_waypoint){route->goal, 0},
                                     before ? before->out : after->in, graph->radius);
    return sl_leg_is_clear(graph, &leg);
}

/* Marks the bends at both ends of each leg that touches a wall. Returns whether there are any. */
static bool mark_bends_to_split(sl_graph *graph, const sl_route *route, bend_list bends)
{
    bool has_any = false;
    for (size_t i = 0; i <= bends.count && !sl_failed(graph->context); i++) {
        if (leg_is_clear(graph, route, bends, i)) {
            continue;
        }
        for (size_t end = i > 0 ? i - 1 : 0; end <= i && end < bends.count; end++) {
            bends.items[end].must_split = bends.items[end].degrees > MIN_STEP;
            has_any |= bends.items[end].must_split;
        }
    }
    return has_any && !sl_failed(graph->context);
}

/*
 * A leg that overlaps a one-way edge must rise from it. Rounding could make a very short part of
 * the leg descend, so the point that parts it moves a little, to where both parts surely rise.
 */
static sl_vec keep_rising(sl_edge_pointers near, const sl_path_leg *leg, sl_vec pause)
{
    double least = sl_clearance(pause, leg->radius) / 64;
    for (size_t i = 0; i < near.count; i++) {
        const sl_edge *edge = near.items[i];
        sl_vec up = sl_negate(sl_edge_outward(edge));
        double before = sl_dot(up, sl_sub(pause, leg->from.position));
        double after = sl_dot(up, sl_sub(leg->to.position, pause));
        if (edge->one_way && before + after > 2 * least &&
            sl_edge_overlaps_disc(edge, pause, leg->radius)) {
            pause = sl_advance(pause, up, sl_max(least - before, 0) - sl_max(least - after, 0));
        }
    }
    return pause;
}

/* The first point on the way that one-way walls call for, or else the end. */
static sl_vec next_pause(sl_graph *graph, sl_vec from, sl_vec end)
{
    sl_path_leg leg = sl_path_leg_of((sl_waypoint){from, 0}, (sl_waypoint){end, 0}, (sl_vec){1, 0},
                                     graph->radius);
    sl_edge_pointers near = sl_loose_edges_near(graph, from, end, 0);
    double share = 1;
    for (size_t i = 0; i < near.count; i++) {
        share = sl_min(share, sl_share_before_pause(near.items[i], &leg));
    }
    return share < 1 ? keep_rising(near, &leg, sl_lerp(from, end, share)) : end;
}

static void append_leg(sl_graph *graph, sl_points *points, sl_vec end)
{
    bool may_pause = graph->radius > 0 && sl_has_loose_walls(graph);
    sl_vec point = points->items[points->count - 1];
    do {
        point = may_pause ? next_pause(graph, point, end) : end;
        SL_PUSH(graph->context, points, point);
    } while (!sl_vec_equal(point, end) && sl_spend(graph->context, 1));
}

sl_points sl_draw_route(sl_graph *graph, const sl_route *route)
{
    sl_context *context = graph->context;
    bend_list bends = first_draft(graph, route);
    while (mark_bends_to_split(graph, route, bends)) {
        bend_list finer = {0};
        for (size_t i = 0; i < bends.count; i++) {
            append_parts(context, bends.items[i], bends.items[i].must_split ? 2 : 1, &finer);
        }
        bends = finer;
    }
    sl_points points = {0};
    if (!SL_RESERVE(context, &points, bends.count + 2)) {
        return points;
    }
    points.items[points.count++] = route->start;
    for (size_t i = 0; i < bends.count; i++) {
        sl_vec point = point_of(&bends.items[i]).position;
        if (!sl_vec_equal(point, points.items[points.count - 1]) &&
            !sl_vec_equal(point, route->goal)) {
            append_leg(graph, &points, point);
        }
    }
    append_leg(graph, &points, route->goal);
    return points;
}
