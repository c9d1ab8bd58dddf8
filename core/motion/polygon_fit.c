/*
 * Looks for an axis that separates each edge from the polygon's convex hull, with exact tests. If
 * no edge enters the hull, any one point inside it shows whether a wall encloses it.
 */
#include "motion/polygon_fit.h"

#include "motion/neighborhood.h"

#include <stdlib.h>

enum { MAX_SIDES = 16 };

/* A separation is 1 if there is a gap along the axis, 0 if the two just meet, and -1 if neither. */
static int separation_of_bounds(sl_bounds a, sl_bounds b)
{
    return sl_sign(sl_max(sl_max(a.min.x - b.max.x, b.min.x - a.max.x),
                          sl_max(a.min.y - b.max.y, b.min.y - a.max.y)));
}

/* Along the normal on the left of the line from `a` to `b`. */
static int separation_from_line(sl_edges shape, sl_vec a, sl_vec b)
{
    int least = 1;
    for (size_t i = 0; i < shape.count && least >= 0; i++) {
        int side = sl_side(a, b, shape.items[i].a);
        least = side < least ? side : least;
    }
    return least;
}

/* Along the normal of one of the polygon's sides, if that is a side of the hull too. */
static int separation_by_side(sl_edges shape, const sl_edge *side, const sl_edge *edge)
{
    int of_a = sl_side(side->b, side->a, edge->a);
    int of_b = sl_side(side->b, side->a, edge->b);
    int least = of_a < of_b ? of_a : of_b;
    bool separates = least >= 0 && !sl_vec_equal(side->a, side->b) &&
                     separation_from_line(shape, side->a, side->b) >= 0;
    return separates ? least : -1;
}

/* By the first axis that does not give -1. */
static int separation_of(sl_edges shape, const sl_edge *edge)
{
    int separation = -1;
    if (!sl_vec_equal(edge->a, edge->b)) {
        separation = separation_from_line(shape, edge->a, edge->b);
        separation = separation < 0 ? separation_from_line(shape, edge->b, edge->a) : separation;
    }
    for (size_t i = 0; i < shape.count && separation < 0; i++) {
        separation = separation_by_side(shape, &shape.items[i], edge);
    }
    return separation;
}

static bool meets_a_side(sl_edges shape, const sl_edge *edge, sl_intersection how)
{
    for (size_t i = 0; i < shape.count; i++) {
        const sl_edge *side = &shape.items[i];
        if (sl_intersect_segments(side->a, side->b, edge->a, edge->b) == how) {
            return true;
        }
    }
    return false;
}

static sl_fit fit_beside(sl_edges shape, sl_bounds bounds, const sl_edge *edge,
                         sl_strictness strictness)
{
    int separation = separation_of_bounds(bounds, sl_edge_bounds(edge));
    if (separation > 0) {
        return SL_FITS;
    }
    if (edge->radius > 0 || edge->one_way || edge->owner & SL_ENTITY_OWNER) {
        return SL_FIT_UNSURE;
    }
    separation = separation < 0 ? separation_of(shape, edge) : separation;
    if (separation < 0) {
        return strictness != SL_BEYOND_ROUNDING && meets_a_side(shape, edge, SL_OVERLAPPING)
                   ? SL_DOES_NOT_FIT
                   : SL_FIT_UNSURE;
    }
    bool may_touch = separation == 0 && strictness == SL_OR_TOUCHING_A_LINE && !edge->boundary;
    return may_touch && meets_a_side(shape, edge, SL_TOUCHING) ? SL_DOES_NOT_FIT : SL_FITS;
}

/* False may also mean that the first three vertices are in line, and so give no inner point. */
static bool is_outside_polygons(sl_context *context, const sl_obstacles *obstacles, sl_edges shape)
{
    if (!obstacles->scene->has_polygons) {
        return true;
    }
    sl_vec a = shape.items[0].a;
    sl_vec b = shape.items[1].a;
    sl_vec c = shape.items[2].a;
    sl_vec inner = sl_scale(sl_add(sl_add(a, c), sl_scale(b, 2)), 0.25);
    return abs(sl_side(a, b, inner) + sl_side(b, c, inner) + sl_side(c, a, inner)) == 3 &&
           !sl_is_in_polygon(context, obstacles->scene, obstacles->channel, inner);
}

sl_fit sl_polygon_fit(sl_context *context, const sl_obstacles *obstacles, sl_edges shape,
                      sl_strictness strictness)
{
    if (!obstacles->neighborhood || shape.count < 3 || shape.count > MAX_SIDES ||
        !shape.items[0].boundary || shape.items[0].radius > 0) {
        return SL_FIT_UNSURE;
    }
    const sl_bounds bounds = sl_edges_bounds(shape);
    const sl_neighborhood *near = sl_neighborhood_of(obstacles, bounds);
    if (!near || near->lacks_entities || obstacles->extra || obstacles->overlaps ||
        !obstacles->channel) {
        return SL_FIT_UNSURE;
    }
    sl_spend(context, near->edges.count * shape.count);
    for (size_t i = 0; i < near->edges.count; i++) {
        sl_fit fit = fit_beside(shape, bounds, &near->edges.items[i], strictness);
        if (fit != SL_FITS) {
            return fit;
        }
    }
    return is_outside_polygons(context, obstacles, shape) ? SL_FITS : SL_FIT_UNSURE;
}
