/* The slow paths of the predicates, and the predicates that are too long to be inline. */
#include "geometry/predicates.h"

#include "geometry/exact.h"

/* Well below the largest float, so that a conversion cannot overflow. */
#define MAX_SHORT_DIFFERENCE 0x1p100

static void exact_difference(sl_exact *result, double a, double b)
{
    sl_exact left;
    sl_exact right;
    sl_exact_set(&left, a);
    sl_exact_set(&right, b);
    sl_exact_subtract(result, &left, &right);
}

/* (a - b) * (c - d) */
static void exact_product(sl_exact *result, double a, double b, double c, double d)
{
    sl_exact left;
    sl_exact right;
    exact_difference(&left, a, b);
    exact_difference(&right, c, d);
    sl_exact_multiply(result, &left, &right);
}

static void exact_cross(sl_exact *result, sl_vec a, sl_vec b, sl_vec c, sl_vec d)
{
    sl_exact first;
    sl_exact second;
    exact_product(&first, b.x, a.x, d.y, c.y);
    exact_product(&second, b.y, a.y, d.x, c.x);
    sl_exact_subtract(result, &first, &second);
}

static void exact_squared_distance(sl_exact *result, sl_vec a, sl_vec b)
{
    exact_cross(result, a, b, sl_left(a), sl_left(b));
}

/*
 * Whether a - b is exact and fits a float's 24 bits, so that a product of two such is exact in a
 * double. Levels drawn on a lattice tie all the time, and this settles them without big numbers.
 */
static bool difference_is_short(double a, double b)
{
    double difference = a - b;
    bool exact = a - difference == b && difference + b == a;
    return exact && fabs(difference) < MAX_SHORT_DIFFERENCE &&
           (double)(float)difference == difference;
}

static bool cross_is_exact(sl_vec a, sl_vec b, sl_vec c, sl_vec d)
{
    return difference_is_short(b.x, a.x) && difference_is_short(d.y, c.y) &&
           difference_is_short(b.y, a.y) && difference_is_short(d.x, c.x);
}

int sl_cross_sign_exactly(sl_vec a, sl_vec b, sl_vec c, sl_vec d)
{
    /* A rounded difference always has the right sign. */
    int first = sl_sign(b.x - a.x) * sl_sign(d.y - c.y);
    int second = sl_sign(b.y - a.y) * sl_sign(d.x - c.x);
    if (first != second || first == 0) {
        return (first > second) - (first < second);
    }
    if (sl_vec_equal(a, c) && sl_vec_equal(b, d)) {
        return 0;
    }
    if (cross_is_exact(a, b, c, d)) {
        return sl_sign(sl_cross(sl_sub(b, a), sl_sub(d, c)));
    }
    sl_exact cross;
    exact_cross(&cross, a, b, c, d);
    return cross.sign;
}

double sl_rounded_exact_cross(sl_vec a, sl_vec b, sl_vec c, sl_vec d)
{
    if (cross_is_exact(a, b, c, d)) {
        return sl_cross(sl_sub(b, a), sl_sub(d, c));
    }
    sl_exact cross;
    exact_cross(&cross, a, b, c, d);
    return sl_exact_round(&cross);
}

sl_intersection sl_intersect_segments(sl_vec a, sl_vec b, sl_vec c, sl_vec d)
{
    if (!sl_bounds_intersect(sl_bounds_of(a, b), sl_bounds_of(c, d))) {
        return SL_APART;
    }
    int cd_sides = sl_side(a, b, c) * sl_side(a, b, d);
    if (cd_sides > 0) {
        return SL_APART;
    }
    int ab_sides = sl_side(c, d, a) * sl_side(c, d, b);
    if (ab_sides > 0) {
        return SL_APART;
    }
    return ab_sides < 0 && cd_sides < 0 ? SL_OVERLAPPING : SL_TOUCHING;
}

/* The square of a distance takes four roundings, and that of the radii three. This allows five. */
#define SQUARE_ERROR (5 * 0x1p-53)

static int compare_distance_to_point(sl_vec point, sl_vec center, double radius, double other)
{
    sl_vec offset = sl_sub(point, center);
    double square = sl_dot(offset, offset);
    double limit = (radius + other) * (radius + other);
    if (fabs(square - limit) > (square + limit) * SQUARE_ERROR + SL_SMALLEST_TRUSTED) {
        return square > limit ? 1 : -1;
    }
    sl_exact exact_square;
    sl_exact exact_limit;
    exact_squared_distance(&exact_square, center, point);
    exact_product(&exact_limit, radius, -other, radius, -other);
    return sl_exact_compare(&exact_square, &exact_limit);
}

/* What rounding takes from a + b, exactly (Knuth's two-sum). */
static double error_of_sum(double a, double b)
{
    double sum = a + b;
    double part_of_b = sum - a;
    return (a - (sum - part_of_b)) + (b - part_of_b);
}

/* The sign of |x - y| - (radius + other). One rounding on each side cannot reverse their order. A
 * tie is usual after a bounce, and then the two roundings decide. */
static int compare_gap(double x, double y, double radius, double other)
{
    double high = sl_max(x, y);
    double low = sl_min(x, y);
    return high - low != radius + other
               ? sl_sign((high - low) - (radius + other))
               : sl_sign(error_of_sum(high, -low) - error_of_sum(radius, other));
}

/* Compares cross^2 with reach^2 * length^2, which needs no root or division. */
static int compare_distance_to_line(sl_vec point, sl_vec a, sl_vec b, double radius, double other)
{
    if (a.x == b.x) {
        return compare_gap(point.x, a.x, radius, other);
    }
    if (a.y == b.y) {
        return compare_gap(point.y, a.y, radius, other);
    }
    double first = (b.x - a.x) * (point.y - a.y);
    double second = (b.y - a.y) * (point.x - a.x);
    double limit = (radius + other) * sl_distance(a, b);
    double excess = fabs(first - second) - limit;
    double size = fabs(first) + fabs(second) + limit;
    if (fabs(excess) > size * SL_FORMULA_ERROR + SL_SMALLEST_TRUSTED) {
        return sl_sign(excess);
    }
    sl_exact cross;
    sl_exact squared_cross;
    sl_exact squared_length;
    sl_exact squared_reach;
    sl_exact exact_limit;
    exact_cross(&cross, a, b, a, point);
    sl_exact_multiply(&squared_cross, &cross, &cross);
    exact_squared_distance(&squared_length, a, b);
    exact_product(&squared_reach, radius, -other, radius, -other);
    sl_exact_multiply(&exact_limit, &squared_reach, &squared_length);
    return sl_exact_compare(&squared_cross, &exact_limit);
}

int sl_compare_distance(sl_vec point, sl_vec a, sl_vec b, double radius, double other_radius)
{
    if (sl_vec_equal(a, b) || sl_dot_sign(a, b, a, point) <= 0) {
        return compare_distance_to_point(point, a, radius, other_radius);
    }
    if (sl_dot_sign(a, b, b, point) >= 0) {
        return compare_distance_to_point(point, b, radius, other_radius);
    }
    return compare_distance_to_line(point, a, b, radius, other_radius);
}

/* A crossing lies at the fraction ((b - a) x (a - from)) / ((b - a) x (to - from)). */
int sl_compare_crossings(sl_vec from, sl_vec to, sl_vec a, sl_vec b, sl_vec c, sl_vec d)
{
    sl_exact first_above;
    sl_exact first_below;
    sl_exact second_above;
    sl_exact second_below;
    exact_cross(&first_above, a, b, from, a);
    exact_cross(&first_below, a, b, from, to);
    exact_cross(&second_above, c, d, from, c);
    exact_cross(&second_below, c, d, from, to);
    sl_exact first;
    sl_exact second;
    sl_exact_multiply(&first, &first_above, &second_below);
    sl_exact_multiply(&second, &second_above, &first_below);
    return sl_exact_compare(&first, &second) * first_below.sign * second_below.sign;
}
