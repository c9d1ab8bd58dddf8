/* Searches the walls ahead of a projectile, and ends its clearway short of the first one. */
#include "world/projectile/clearway.h"

#include "scene/few_walls.h"
#include "scene/walls.h"

/* The longest clearway, in cells of the wall index, so that its search finds few edges. */
#define MAX_CELLS 2.0

/* The shortest clearway worth a search, in moves. The excess allows for rounding. */
#define LEAST_MOVES 1.0625

/* A rectangle that starts at a point, and reaches `half_width` beyond each of its ends. */
typedef struct strip {
    sl_vec start;
    sl_vec direction; /* a unit vector */
    double half_width;
} strip;

/* How long the strip can be and still miss the edge. It may be negative, or INFINITY. */
static double length_before(const strip *path, const sl_edge *edge)
{
    double reach = path->half_width + edge->radius + sl_safe_gap(sl_edge_magnitude(edge));
    sl_vec a = sl_sub(edge->a, path->start);
    sl_vec b = sl_sub(edge->b, path->start);
    /* In these two pairs, x is for the edge's first end and y for its second. */
    sl_vec ahead = {sl_dot(a, path->direction), sl_dot(b, path->direction)};
    sl_vec beside = {sl_cross(a, path->direction), sl_cross(b, path->direction)};
    if (sl_min(beside.x, beside.y) > reach || sl_max(beside.x, beside.y) < -reach) {
        return INFINITY;
    }
    /* Only the part of the edge that is between the strip's sides counts. */
    double rise = beside.y - beside.x;
    if (fabs(rise) > reach) {
        double first = sl_clamp((-reach - beside.x) / rise, 0, 1);
        double last = sl_clamp((reach - beside.x) / rise, 0, 1);
        double run = ahead.y - ahead.x;
        ahead = (sl_vec){ahead.x + run * first, ahead.x + run * last};
    }
    return sl_max(ahead.x, ahead.y) < -reach ? INFINITY : sl_min(ahead.x, ahead.y) - reach;
}

/* Returns false if a clearway of this length has too many edges near it, or leaves the world. */
static bool search(sl_context *context, const sl_scene *walls, const sl_clearway_query *query,
                   sl_vec direction, double length, sl_clearway *clearway)
{
    sl_vec end = sl_advance(query->from, direction, length);
    double size = sl_max(sl_magnitude(query->from), sl_magnitude(end)) + query->radius;
    /* One gap is kept from the walls, one is for straying, and one is for the rounding of both. */
    const strip path = {query->from, direction, query->radius + 3 * sl_safe_gap(size)};
    const sl_swept_box swept = sl_swept_box_along(query->from, end, 0);
    sl_few_edges edges;
    if (size + path.half_width > SL_MAX_MAGNITUDE ||
        !sl_few_walls_near(context, walls, query->channel, &swept, path.half_width, &edges)) {
        return false;
    }
    for (size_t i = 0; i < edges.count; i++) {
        length = sl_min(length, length_before(&path, &edges.items[i]));
    }
    if (length > SL_TINY_LENGTH && !sl_is_in_polygon(context, walls, query->channel, query->from)) {
        *clearway = (sl_clearway){query->from, sl_scale(direction, length)};
    }
    return true;
}

sl_clearway sl_find_clearway(sl_context *context, const sl_scene *walls,
                             const sl_clearway_query *query)
{
    sl_vec move = sl_sub(query->to, query->from);
    sl_vec direction = sl_is_zero(move) ? (sl_vec){1, 0} : sl_unit(move);
    double step = sl_dot(move, direction) + sl_safe_gap(sl_magnitude(query->from));
    double least = LEAST_MOVES * step;
    double length = least;
    if (query->ticks > 1) {
        length = sl_min(query->ticks * step, MAX_CELLS * sl_wall_spacing(walls, query->from));
    }
    sl_clearway clearway = {0};
    sl_spend(context, 16);
    if (length <= least || !search(context, walls, query, direction, length, &clearway)) {
        search(context, walls, query, direction, least, &clearway);
    }
    return clearway;
}
