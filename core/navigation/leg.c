/* Tests a leg against one edge, as a ray or as a disc, with the rules for one-way walls. */
#include "navigation/leg.h"

#include <float.h>

#include "geometry/ray.h"

/*
 * A one-way wall stops a body whose centre starts in front of it and is not moving away. A body
 * that is sent to a point on the wall's line may arrive just in front.
 */
static bool faces_leg(const sl_edge *edge, const sl_path_leg *leg)
{
    sl_vec from = leg->from.position;
    bool has_length = leg->length > leg->from.error + leg->to.error;
    sl_vec motion = has_length ? sl_sub(leg->to.position, from) : leg->direction;
    sl_vec ahead = sl_advance(from, sl_edge_outward(edge), -leg->from.error);
    return sl_side(edge->a, edge->b, ahead) > 0 &&
           sl_cross_sign(edge->a, edge->b, (sl_vec){0, 0}, motion) <= 0;
}

/* In a leg's frame, the leg runs along +x from the origin. */
static sl_vec in_frame(const sl_path_leg *leg, sl_vec point)
{
    sl_vec offset = sl_sub(point, leg->from.position);
    return (sl_vec){sl_dot(leg->direction, offset), sl_cross(leg->direction, offset)};
}

static double square_distance_to_leg(const sl_path_leg *leg, sl_vec framed)
{
    double beyond = framed.x - sl_clamp(framed.x, 0, leg->length);
    return beyond * beyond + framed.y * framed.y;
}

static double size_of(const sl_path_leg *leg)
{
    return sl_max(sl_magnitude(leg->from.position), sl_magnitude(leg->to.position)) + leg->radius;
}

/* `a` and `b` are the edge's ends in the leg's frame. */
static bool stops_disc(const sl_edge *edge, const sl_path_leg *leg, sl_vec a, sl_vec b)
{
    if ((a.y < 0) != (b.y < 0)) {
        double crossing = a.x + (b.x - a.x) * (a.y / (a.y - b.y));
        if (crossing >= 0 && crossing <= leg->length) {
            return true;
        }
    }
    double reach = leg->radius + edge->radius - sl_touching_depth(size_of(leg), edge);
    if (sl_max(sl_min(a.y, b.y), -sl_max(a.y, b.y)) >= reach) {
        return false; /* as for the edges of a corner that the leg turns at */
    }
    double to_ends = sl_min(square_distance_to_leg(leg, a), square_distance_to_leg(leg, b));
    double to_side = sl_min(sl_square_distance_to_segment(leg->from.position, edge->a, edge->b),
                            sl_square_distance_to_segment(leg->to.position, edge->a, edge->b));
    return reach > 0 && sl_min(to_ends, to_side) < reach * reach;
}

/* A goal has less leeway than a leg. With this, a disc surely fits at the end of a clear leg. */
static bool ends_in_edge(const sl_edge *edge, const sl_path_leg *leg, sl_vec a, sl_vec b)
{
    return sl_max(a.x, b.x) > leg->length - 2 * (leg->radius + edge->radius) &&
           sl_edge_overlaps_disc(edge, leg->to.position, leg->radius);
}

/*
 * A body is sent to the goal by a difference of positions, so it may aim a rounding to one side.
 * That is ignored for a corner right beside the goal, since no path could keep further from it.
 */
static double aiming_error(const sl_path_leg *leg, sl_vec corner)
{
    double clearance = sl_clearance(leg->to.position, 0);
    bool is_beside = sl_magnitude(sl_sub(corner, leg->to.position)) < 4 * clearance;
    return is_beside ? 0 : 2 * DBL_EPSILON * size_of(leg);
}

/* Whether a ray passes a corner so closely that the rounding of its ends could make it touch. */
static bool grazes(const sl_path_leg *leg, sl_vec corner, double wall_radius, double along)
{
    if (along <= 0 || along >= leg->length || sl_vec_equal(corner, leg->to.position)) {
        return false;
    }
    sl_vec from = leg->from.position;
    double aside = sl_accurate_cross(from, leg->to.position, from, corner) / leg->length;
    double end_error = leg->to.error > 0 ? leg->to.error : aiming_error(leg, corner);
    double error = leg->from.error + (end_error - leg->from.error) * (along / leg->length);
    return fabs(aside) - wall_radius < error;
}

static bool stops_ray(const sl_edge *edge, const sl_path_leg *leg, sl_vec a, sl_vec b)
{
    /* The ray overlaps the turns at its ends, or an edge could slip between the two tests. */
    sl_ray ray = {sl_advance(leg->from.position, leg->direction, -leg->from.error),
                  sl_advance(leg->to.position, leg->direction, leg->to.error),
                  .includes_end = false};
    if (leg->length == 0) {
        return false;
    }
    if (sl_ray_test_edge(&ray, edge) != SL_MISS) {
        return true;
    }
    return (!edge->one_way || sl_side(edge->a, edge->b, ray.from) > 0) &&
           (grazes(leg, edge->a, edge->radius, a.x) || grazes(leg, edge->b, edge->radius, b.x));
}

/* The share of a leg that faces a one-way edge after which it is safely behind the edge's line. */
static double share_in_front(const sl_edge *edge, const sl_path_leg *leg)
{
    sl_vec back = sl_edge_outward(edge);
    double closing = sl_dot(back, sl_sub(leg->to.position, leg->from.position));
    double height =
        sl_dot(back, sl_sub(edge->a, leg->from.position)) + sl_clearance(edge->a, size_of(leg));
    return height < closing ? height / closing : 1;
}

static bool touches_disc(const sl_edge *edge, const sl_path_leg *leg)
{
    return stops_disc(edge, leg, in_frame(leg, edge->a), in_frame(leg, edge->b));
}

static bool stops_in_front(const sl_edge *edge, const sl_path_leg *leg)
{
    double share = share_in_front(edge, leg);
    sl_path_leg part = *leg;
    part.to.position = sl_lerp(leg->from.position, leg->to.position, share);
    part.length *= share;
    return touches_disc(edge, &part);
}

double sl_share_before_pause(const sl_edge *edge, const sl_path_leg *leg)
{
    bool needs_pause =
        edge->one_way && leg->radius > 0 && faces_leg(edge, leg) && touches_disc(edge, leg);
    return needs_pause ? share_in_front(edge, leg) : 1;
}

bool sl_edge_stops_leg(const sl_edge *edge, const sl_path_leg *leg)
{
    sl_vec a = in_frame(leg, edge->a);
    sl_vec b = in_frame(leg, edge->b);
    double size = size_of(leg) + sl_edge_magnitude(edge) + 1;
    double reach = leg->radius + edge->radius + size * SL_CLEARANCE;
    if (sl_min(a.y, b.y) >= reach || sl_max(a.y, b.y) <= -reach || sl_max(a.x, b.x) <= -reach ||
        sl_min(a.x, b.x) >= leg->length + reach) {
        return false;
    }
    if (leg->radius == 0) {
        return stops_ray(edge, leg, a, b);
    }
    if (edge->one_way) {
        return faces_leg(edge, leg) && stops_in_front(edge, leg);
    }
    return stops_disc(edge, leg, a, b) || (leg->to.error == 0 && ends_in_edge(edge, leg, a, b));
}

bool sl_edge_overlaps_disc(const sl_edge *edge, sl_vec center, double radius)
{
    if (radius == 0) {
        return edge->radius > 0 &&
               sl_compare_distance(center, edge->a, edge->b, edge->radius, 0) < 0;
    }
    double reach =
        radius + edge->radius - sl_touching_depth(sl_magnitude(center) + radius, edge) / 2;
    return sl_square_distance_to_segment(center, edge->a, edge->b) < reach * reach;
}
