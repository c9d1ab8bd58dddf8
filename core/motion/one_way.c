/* A one-way edge blocks what comes from its left, so that side is its front. */
#include "motion/one_way.h"

#include "geometry/inset.h"

static sl_vec front_normal(const sl_edge *edge)
{
    return sl_left(sl_unit(sl_sub(edge->b, edge->a)));
}

double sl_height_above(sl_edges body, sl_vec point, sl_vec normal)
{
    double least = INFINITY;
    for (size_t i = 0; i < body.count; i++) {
        const sl_edge *part = &body.items[i];
        least = sl_min(least, sl_dot(sl_sub(part->a, point), normal) - part->radius);
        least = sl_min(least, sl_dot(sl_sub(part->b, point), normal) - part->radius);
    }
    return least;
}

static double tolerance_of(const sl_sweep *sweep, const sl_edge *edge)
{
    return sl_tolerance(sl_max(sweep->size, sl_edge_magnitude(edge)));
}

/* Very far from the origin, the usual slop would be larger than the body. A point has no size. */
static double slop_of(const sl_sweep *sweep, double skin, const sl_edge *edge)
{
    enum { POINT_TOLERANCES = 64 };
    double tolerance = tolerance_of(sweep, edge);
    double slop = SL_SLOP_TOLERANCES * tolerance;
    double size = sl_bounds_extent(sl_edges_bounds(sweep->body)) - 2 * skin;
    return size > POINT_TOLERANCES * tolerance ? sl_min(slop, size / 8) : slop;
}

bool sl_one_way_impact(sl_context *context, const sl_sweep *sweep, const sl_edge *edge, sl_toi *toi)
{
    double tolerance = tolerance_of(sweep, edge);
    sl_vec normal = front_normal(edge);
    sl_edge line = *edge;
    const sl_edge *first = sweep->body.items;
    bool is_disc = sweep->body.count == 1 && sl_vec_equal(first->a, first->b);
    /* A disc's own sweep is right even when it overlaps. */
    if (is_disc || sl_height_above(sweep->body, edge->a, normal) >= -tolerance ||
        !sl_overlaps_deeper_than(context, sweep->body, (sl_edges){.items = &line, .count = 1},
                                 tolerance)) {
        return sl_time_of_impact(sweep, edge, toi);
    }
    sl_vec center = sl_bounds_center(sl_edges_bounds(sweep->body));
    *toi = (sl_toi){0, tolerance, SL_FACE_PRIORITY, sl_closest_on_edge(edge, center).point, normal};
    return -sl_dot(normal, sweep->direction) * sweep->length > tolerance;
}

/* Where the vertices that are no higher than `height` lie along the edge. */
static sl_range footprint(sl_edges body, const sl_edge *edge, sl_vec along, double height)
{
    sl_range range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < 2 * body.count; i++) {
        const sl_edge *part = &body.items[i / 2];
        sl_vec offset = sl_sub(i % 2 ? part->b : part->a, edge->a);
        if (sl_cross(along, offset) - part->radius <= height) {
            range.low = sl_min(range.low, sl_dot(along, offset));
            range.high = sl_max(range.high, sl_dot(along, offset));
        }
    }
    return range;
}

static bool lands_on_face(const sl_sweep *sweep, double skin, const sl_edge *edge, sl_toi *toi)
{
    double tolerance = tolerance_of(sweep, edge);
    double slop = slop_of(sweep, skin, edge);
    sl_vec along = sl_unit(sl_sub(edge->b, edge->a));
    sl_vec normal = sl_left(along);
    double height = sl_height_above(sweep->body, edge->a, normal);
    double closing = -sl_dot(normal, sweep->direction);
    if (height + skin < -slop || closing * sweep->length <= sl_max(height, 0) + tolerance) {
        return false;
    }
    double distance = sl_max(height, 0) / closing;
    double drift = distance * sl_dot(along, sweep->direction);
    sl_range feet = footprint(sweep->body, edge, along, height + slop);
    feet = (sl_range){feet.low + drift, feet.high + drift};
    /* A flat foot needs some of the edge under it. A pointed one must not slip through a seam. */
    double needed = feet.high - feet.low > 4 * slop ? tolerance : -slop;
    double length = sl_distance(edge->a, edge->b);
    if (feet.high < needed || feet.low > length - needed) {
        return false;
    }
    double middle = (sl_max(feet.low, 0) + sl_min(feet.high, length)) / 2;
    *toi =
        (sl_toi){distance, tolerance, SL_FACE_PRIORITY, sl_advance(edge->a, along, middle), normal};
    return true;
}

/* The vertex at a crest holds a body that rolls from one face onto the next. */
static bool lands_on_crest(const sl_sweep *sweep, double skin, const sl_edge *edge,
                           const sl_edge *next, sl_toi *toi)
{
    const sl_edge crest = {.a = edge->b, .b = edge->b};
    if (sl_side(edge->a, edge->b, next->b) >= 0 || !sl_time_of_impact(sweep, &crest, toi)) {
        return false;
    }
    sl_vec relative = sl_advance(crest.a, sweep->direction, -toi->distance);
    double slop = slop_of(sweep, skin, edge);
    return sl_cross(front_normal(edge), toi->normal) <= SL_NEAR_TIE &&
           sl_cross(front_normal(next), toi->normal) >= -SL_NEAR_TIE &&
           sl_height_above(sweep->body, relative, toi->normal) + skin >= -slop;
}

bool sl_platform_impact(sl_context *context, const sl_sweep *sweep, double skin,
                        const sl_edge *edge, sl_edges near, sl_toi *toi)
{
    if (sl_vec_equal(edge->a, edge->b)) {
        return false;
    }
    if (lands_on_face(sweep, skin, edge, toi)) {
        return true;
    }
    sl_spend(context, near.count / 4);
    for (size_t i = 0; i < near.count; i++) {
        const sl_edge *next = &near.items[i];
        if (next->one_way && sl_vec_equal(next->a, edge->b) &&
            lands_on_crest(sweep, skin, edge, next, toi)) {
            return true;
        }
    }
    return false;
}
