/* Classifies a ray against an edge with exact predicates, then computes where the hit is. */
#include "geometry/ray.h"

#include <assert.h>

/* Negative if `point` comes before `mark` in the ray's direction, and positive if after. */
static int order_along(const sl_ray *ray, sl_vec mark, sl_vec point)
{
    return sl_dot_sign(ray->from, ray->to, mark, point);
}

/* For an edge that lies on the ray's line, or a capsule whose side does. */
static sl_ray_hit_kind test_lengthwise(const sl_ray *ray, const sl_edge *edge)
{
    bool a_first = order_along(ray, edge->a, edge->b) >= 0;
    sl_vec near = a_first ? edge->a : edge->b;
    sl_vec far = a_first ? edge->b : edge->a;
    if (edge->one_way || order_along(ray, ray->from, far) <= 0 ||
        order_along(ray, ray->to, near) >= (ray->includes_end ? 1 : 0)) {
        return SL_MISS;
    }
    if (order_along(ray, ray->from, near) <= 0) {
        return SL_RAY_HIT_START;
    }
    return a_first ? SL_RAY_HIT_A : SL_RAY_HIT_B;
}

static sl_ray_hit_kind test_round(const sl_ray *ray, const sl_edge *edge)
{
    sl_intersection intersection =
        sl_intersect_edges(&(sl_edge){.a = ray->from, .b = ray->to}, edge);
    if (intersection == SL_APART) {
        return SL_MISS;
    }
    bool starts_on = sl_compare_distance(ray->from, edge->a, edge->b, edge->radius, 0) <= 0;
    sl_ray_hit_kind kind = starts_on ? SL_RAY_HIT_START : SL_RAY_HIT_ROUND;
    if (intersection == SL_OVERLAPPING) {
        return kind;
    }
    bool ends_on = sl_compare_distance(ray->to, edge->a, edge->b, edge->radius, 0) == 0;
    if (!starts_on && (ray->includes_end || !ends_on)) {
        return kind;
    }
    /* The ray touches at an end that it excludes. Only along a capsule's side can it touch
     * elsewhere too. */
    bool parallel =
        !sl_vec_equal(edge->a, edge->b) && sl_cross_sign(ray->from, ray->to, edge->a, edge->b) == 0;
    return parallel && test_lengthwise(ray, edge) != SL_MISS ? kind : SL_MISS;
}

sl_ray_hit_kind sl_ray_test_edge(const sl_ray *ray, const sl_edge *edge)
{
    if (edge->radius > 0) {
        return test_round(ray, edge);
    }
    int a_side = sl_side(ray->from, ray->to, edge->a);
    int b_side = sl_side(ray->from, ray->to, edge->b);
    if (a_side == b_side) {
        return a_side == 0 ? test_lengthwise(ray, edge) : SL_MISS;
    }
    int from_side = sl_side(edge->a, edge->b, ray->from);
    int to_side = sl_side(edge->a, edge->b, ray->to);
    if (from_side == 0 || from_side == to_side || (to_side == 0 && !ray->includes_end) ||
        (edge->one_way && from_side < 0)) {
        return SL_MISS;
    }
    if (a_side == 0 || b_side == 0) {
        return a_side == 0 ? SL_RAY_HIT_A : SL_RAY_HIT_B;
    }
    return SL_RAY_HIT_FACE;
}

/* The distance at which a ray enters a circle, or passes closest. `miss` gets the clearance. */
static double circle_entry(sl_vec from, sl_vec direction, sl_vec center, double radius,
                           double *miss)
{
    sl_vec offset = sl_sub(center, from);
    double beside = fabs(sl_cross(direction, offset));
    double ahead = sl_dot(direction, offset);
    *miss = ahead > 0 ? beside - radius : INFINITY;
    return ahead - sqrt(sl_max((radius - beside) * (radius + beside), 0));
}

/* The ray is known to hit, so when rounding has it miss every part, the nearest miss is taken. */
static double round_entry(const sl_ray *ray, const sl_edge *edge)
{
    sl_vec direction = sl_unit(sl_sub(ray->to, ray->from));
    if (!sl_vec_equal(edge->a, edge->b)) {
        sl_vec along = sl_unit(sl_sub(edge->b, edge->a));
        double height = sl_cross(along, sl_sub(ray->from, edge->a));
        double closing = sl_cross(direction, along) * sl_sign(height);
        double distance = sl_max(fabs(height) - edge->radius, 0) / closing;
        sl_vec entry = sl_advance(ray->from, direction, distance);
        if (closing > 0 && sl_dot(sl_sub(entry, edge->a), along) >= 0 &&
            sl_dot(sl_sub(entry, edge->b), along) <= 0) {
            return distance;
        }
    }
    double a_miss = 0;
    double b_miss = 0;
    double a_entry = circle_entry(ray->from, direction, edge->a, edge->radius, &a_miss);
    double b_entry = circle_entry(ray->from, direction, edge->b, edge->radius, &b_miss);
    if (a_miss <= 0 && b_miss <= 0) {
        return sl_min(a_entry, b_entry);
    }
    return a_miss < b_miss ? a_entry : b_entry;
}

double sl_ray_hit_fraction(const sl_ray *ray, const sl_edge *edge, sl_ray_hit_kind kind)
{
    assert(kind != SL_MISS);
    double fraction = 0;
    if (kind == SL_RAY_HIT_FACE) {
        fraction = sl_crossing_fraction(ray, edge);
    } else if (kind == SL_RAY_HIT_A || kind == SL_RAY_HIT_B) {
        sl_vec offset = sl_sub(kind == SL_RAY_HIT_A ? edge->a : edge->b, ray->from);
        fraction = sl_magnitude(offset) / sl_magnitude(sl_sub(ray->to, ray->from));
    } else if (kind == SL_RAY_HIT_ROUND) {
        fraction = round_entry(ray, edge) / sl_distance(ray->from, ray->to);
    }
    return sl_clamp(fraction, 0, 1);
}

/* Two points of a line that crosses the ray exactly at the hit. */
static sl_edge line_across(const sl_ray *ray, const sl_ray_hit *hit)
{
    if (hit->kind == SL_RAY_HIT_FACE) {
        return *hit->edge;
    }
    sl_edge line = {.a = sl_ray_hit_point(ray, hit)};
    line.b = ray->from.x == ray->to.x ? (sl_vec){line.a.x == 0 ? 1 : 0, line.a.y}
                                      : (sl_vec){line.a.x, line.a.y == 0 ? 1 : 0};
    return line;
}

int sl_compare_ray_hits(const sl_ray *ray, const sl_ray_hit *first, const sl_ray_hit *second)
{
    double error = (first->fraction + second->fraction) * SL_FRACTION_ERROR;
    if (fabs(first->fraction - second->fraction) > error || first->kind == SL_RAY_HIT_ROUND ||
        second->kind == SL_RAY_HIT_ROUND) {
        return SL_COMPARE(first->fraction, second->fraction);
    }
    if (first->kind != SL_RAY_HIT_FACE && second->kind != SL_RAY_HIT_FACE) {
        return order_along(ray, sl_ray_hit_point(ray, second), sl_ray_hit_point(ray, first));
    }
    sl_edge one = line_across(ray, first);
    sl_edge other = line_across(ray, second);
    return sl_compare_crossings(ray->from, ray->to, one.a, one.b, other.a, other.b);
}

sl_vec sl_ray_hit_point(const sl_ray *ray, const sl_ray_hit *hit)
{
    const sl_edge *edge = hit->edge;
    if (hit->kind == SL_RAY_HIT_A || hit->kind == SL_RAY_HIT_B) {
        return hit->kind == SL_RAY_HIT_A ? edge->a : edge->b;
    }
    sl_vec point = sl_lerp(ray->from, ray->to, hit->fraction);
    if (hit->kind == SL_RAY_HIT_FACE) { /* clamping is exact on an upright or level wall */
        sl_bounds bounds = sl_bounds_of(edge->a, edge->b);
        point.x = sl_clamp(point.x, bounds.min.x, bounds.max.x);
        point.y = sl_clamp(point.y, bounds.min.y, bounds.max.y);
    }
    return point;
}

sl_vec sl_ray_hit_normal(const sl_ray *ray, const sl_ray_hit *hit)
{
    const sl_edge *edge = hit->edge;
    sl_vec back = sl_unit(sl_sub(ray->from, ray->to));
    if (edge->radius > 0) {
        sl_gap gap = sl_gap_between(
            &(sl_edge){.a = sl_ray_hit_point(ray, hit), .b = sl_ray_hit_point(ray, hit)}, edge);
        return gap.distance > 0 ? gap.normal : back;
    }
    int side = sl_cross_sign(edge->a, edge->b, ray->from, ray->to);
    if (side == 0) {
        bool along_face = edge->boundary && hit->kind == SL_RAY_HIT_START;
        return along_face ? sl_edge_outward(edge) : back;
    }
    return sl_scale(sl_edge_outward(edge), side);
}

double sl_ray_hit_lean(const sl_ray *ray, const sl_ray_hit *hit)
{
    const sl_edge *edge = hit->edge;
    if (sl_vec_equal(edge->a, edge->b)) {
        return -1;
    }
    double lean = sl_dot(sl_unit(sl_sub(edge->b, edge->a)), sl_unit(sl_sub(ray->from, ray->to)));
    if (hit->kind == SL_RAY_HIT_A || hit->kind == SL_RAY_HIT_B) {
        return hit->kind == SL_RAY_HIT_A ? lean : -lean;
    }
    return fabs(lean);
}
