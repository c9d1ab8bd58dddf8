/* The crossings of two lines, a line and a circle, or two circles. */
#include "geometry/curve.h"

static size_t lines_cross(const sl_curve *first, const sl_curve *second, sl_vec *point)
{
    double t = sl_cross(sl_sub(second->origin, first->origin), second->along) /
               sl_cross(first->along, second->along);
    *point = sl_advance(first->origin, first->along, t);
    return isfinite(point->x) && isfinite(point->y) ? 1 : 0;
}

/* The ends of the chord that lies `height` from the circle's centre in the direction `normal`. */
static size_t chord_ends(const sl_curve *circle, sl_vec normal, double height, sl_vec points[2])
{
    if (!(fabs(height) <= circle->radius)) {
        return 0;
    }
    double half = sqrt((circle->radius - height) * (circle->radius + height));
    sl_vec middle = sl_advance(circle->origin, normal, height);
    points[0] = sl_advance(middle, sl_left(normal), half);
    points[1] = sl_advance(middle, sl_left(normal), -half);
    return 2;
}

size_t sl_curves_cross(const sl_curve *first, const sl_curve *second, sl_vec points[2])
{
    if (first->radius == 0 && second->radius == 0) {
        return lines_cross(first, second, points);
    }
    /* Measuring from the smaller circle loses the least precision. */
    bool from_first = second->radius == 0 || (first->radius > 0 && first->radius < second->radius);
    const sl_curve *circle = from_first ? first : second;
    const sl_curve *other = from_first ? second : first;
    sl_vec offset = sl_sub(other->origin, circle->origin);
    if (other->radius == 0) {
        sl_vec normal = sl_left(sl_unit(other->along));
        return chord_ends(circle, normal, sl_dot(offset, normal), points);
    }
    double apart = sl_length(offset);
    double excess = (apart - other->radius) * (apart + other->radius);
    return chord_ends(circle, sl_unit(offset),
                      (excess + circle->radius * circle->radius) / (2 * apart), points);
}
