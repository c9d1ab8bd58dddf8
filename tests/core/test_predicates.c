/* The exact predicates, against rational arithmetic. */
#include "support/harness.h"
#include "support/random.h"
#include "support/rational.h"

#include "geometry/predicates.h"

/* From the smallest subnormal to the largest coordinate, and often zero. */
static double number_of_any_size(void)
{
    double size = ldexp(random_between(-1, 1), (int)random_below(1124) - 1074);
    return random_below(4) == 0 ? 0 : size;
}

static void random_points_of_some_kind(sl_vec points[4])
{
    size_t kind = random_below(FIELD_COUNT + 3);
    for (size_t i = 0; i < 4; i++) {
        points[i] = random_point(&FIELDS[kind % FIELD_COUNT]);
        if (kind == FIELD_COUNT) {
            points[i].x = number_of_any_size();
            points[i].y = number_of_any_size();
        } else if (kind == FIELD_COUNT + 1) {
            points[i] = sl_scale(points[i], 0x1p-1060);
        }
    }
    if (random_below(2)) {
        points[2] = sl_lerp(points[0], points[1], random_between(-1, 2));
    }
}

static void signs_agree_with_rationals(void **state)
{
    (void)state;
    for (size_t round = 0; round < rounds(100000); round++) {
        sl_vec p[4];
        random_points_of_some_kind(p);
        assert_int_equal(sl_side(p[0], p[1], p[2]), rational_cross_sign(p[0], p[1], p[0], p[2]));
        assert_int_equal(sl_cross_sign(p[0], p[1], p[2], p[3]),
                         rational_cross_sign(p[0], p[1], p[2], p[3]));
    }
}

static void distances_compare_as_rationals_do(void **state)
{
    (void)state;
    size_t ties = 0;
    for (size_t round = 0; round < rounds(50000); round++) {
        sl_vec p[4];
        random_points_of_some_kind(p);
        sl_closest closest;
        sl_shape segment = sl_segment(p[0], p[1]);
        assert_ok(sl_closest_point(*state, p[3], &segment, &closest));
        double radius = closest.distance * (double)random_below(5) / 4;
        double other = closest.distance - radius;
        int order = rational_compare_distance(p[3], p[0], p[1], radius, other);
        assert_int_equal(sl_compare_distance(p[3], p[0], p[1], radius, other), order);
        ties += order == 0;
    }
    assert_true(ties > rounds(50000) / 50);
}

static void angles_are_as_good_as_the_c_librarys(void **state)
{
    (void)state;
    const long double radians_per_degree = 3.14159265358979323846264338327950288L / 180;
    for (size_t round = 0; round < rounds(100000); round++) {
        double degrees = random_between(-720, 720);
        sl_vec direction = sl_direction(degrees);
        assert_near(direction.x, (double)cosl(degrees * radians_per_degree), 3e-16);
        assert_near(direction.y, (double)sinl(degrees * radians_per_degree), 3e-16);
        double angle = (double)(atan2l(direction.y, direction.x) / radians_per_degree);
        assert_near(sl_angle(direction), angle, fabs(angle) * 6e-16);
    }
}

static void right_angles_are_exact(void **state)
{
    (void)state;
    const sl_vec axes[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const double angles[] = {0, 90, 180, -90};
    for (int quarters = -8; quarters <= 8; quarters++) {
        sl_vec direction = sl_direction(90.0 * quarters);
        assert_memory_equal(&direction, &axes[(quarters + 8) % 4], sizeof direction);
        assert_near(sl_angle(direction), angles[(quarters + 8) % 4], 0);
    }
    assert_true(sl_vec_equal(sl_direction(9e14 + 90), axes[1]));
    assert_near(sl_angle((sl_vec){-1, -1e-300}), 180, 0);
    assert_near(sl_angle((sl_vec){7, 7}), 45, 0);
    assert_near(sl_angle((sl_vec){0, 0}), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(signs_agree_with_rationals),
        context_test(distances_compare_as_rationals_do),
        context_test(angles_are_as_good_as_the_c_librarys),
        context_test(right_angles_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
