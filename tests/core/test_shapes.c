/* sl_relate and sl_closest_point, against rational arithmetic and their own promises. */
#include "support/harness.h"
#include "support/random.h"
#include "support/rational.h"

#include "geometry/shape.h"

static sl_relation relate(sl_context *context, const sl_shape *a, const sl_shape *b)
{
    sl_relation relation;
    assert_ok(sl_relate(context, a, b, &relation));
    return relation;
}

static sl_shape moved(sl_context *context, const sl_shape *shape, sl_vec by)
{
    sl_shape placed;
    assert_ok(sl_shape_place(context, shape, by, 0, &placed));
    return placed;
}

static void require(bool holds, const char *what, const sl_shape *a, const sl_shape *b)
{
    if (!holds) {
        print_shape("a", a);
        print_shape("b", b);
        fail_msg("%s", what);
    }
}

static void overlap_and_touching_agree_with_rationals(void **state)
{
    size_t touching = 0;
    for (size_t round = 0; round < rounds(6000); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        sl_shape a = random_shape(*state, ground);
        sl_shape b = random_shape(*state, ground);
        sl_relation relation = relate(*state, &a, &b);
        sl_relation expected = rational_relate(&a, &b);
        require(relation.overlap == expected.overlap, "overlap differs", &a, &b);
        require(relation.touching == expected.touching, "touching differs", &a, &b);
        touching += relation.touching;
    }
    assert_true(touching > rounds(6000) / 100);
}

static void a_push_separates(void **state)
{
    for (size_t round = 0; round < rounds(20000); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        sl_shape a = random_shape(*state, ground);
        sl_shape b = random_shape(*state, ground);
        sl_relation relation = relate(*state, &a, &b);
        if (relation.overlap) {
            assert_near(sl_length(relation.normal), 1, 1e-15);
            sl_shape pushed = moved(*state, &a, sl_scale(relation.normal, relation.depth));
            sl_relation after = relate(*state, &pushed, &b);
            require(!after.overlap, "they still overlap", &a, &b);
            bool both_convex = sl_shape_is_convex(&a) && sl_shape_is_convex(&b);
            require(!both_convex || after.distance < 1e-5, "the push goes too far", &a, &b);
        }
    }
}

static void no_shorter_push_separates_convex_shapes(void **state)
{
    for (size_t round = 0; round < rounds(4000); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % 2 ? 0 : 4];
        sl_shape a = random_shape(*state, ground);
        sl_shape b = random_shape(*state, ground);
        sl_relation relation = relate(*state, &a, &b);
        if (relation.depth < 1e-6 || !sl_shape_is_convex(&a) || !sl_shape_is_convex(&b)) {
            continue;
        }
        for (int degrees = 0; degrees < 360; degrees += 5) {
            sl_shape pushed =
                moved(*state, &a, sl_scale(sl_direction(degrees), relation.depth - 1e-7));
            require(relate(*state, &pushed, &b).overlap, "a shorter push separates", &a, &b);
        }
    }
}

/* Moving by less than the distance never brings contact, and some move of a little more does. */
static void distance_is_the_least_move_to_contact(void **state)
{
    for (size_t round = 0; round < rounds(1500); round++) {
        sl_context_reset(*state);
        sl_shape a = random_shape(*state, &FIELDS[4]);
        sl_shape b = random_shape(*state, &FIELDS[4]);
        double distance = relate(*state, &a, &b).distance;
        double least = distance;
        for (int degrees = 0; distance > 0 && degrees < 360; degrees += 3) {
            sl_shape nearer = moved(*state, &a, sl_scale(sl_direction(degrees), distance * 0.999));
            least = sl_min(least, relate(*state, &nearer, &b).distance);
        }
        require(least >= distance * 0.000999 && least <= distance * 0.03, "wrong distance", &a, &b);
    }
}

static void the_closest_point_is_on_the_shape_at_that_distance(void **state)
{
    for (size_t round = 0; round < rounds(20000); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        double tolerance = 1e-14 * (sl_magnitude(ground->origin) + ground->size);
        sl_shape shape = random_shape(*state, ground);
        sl_shape point = sl_point(random_point(ground));
        sl_closest closest;
        assert_ok(sl_closest_point(*state, point.a, &shape, &closest));
        sl_relation relation = relate(*state, &point, &shape);
        assert_near(closest.distance, relation.distance, tolerance);
        assert_near(sl_distance(point.a, closest.point), closest.distance, tolerance);
        assert_int_equal(closest.inside,
                         sl_shape_is_solid(&shape) && (relation.overlap || relation.touching));
        point = sl_point(closest.point);
        assert_near(relate(*state, &point, &shape).distance, 0, tolerance);
    }
}

static sl_shape regular_polygon(sl_context *context, sl_vec center, size_t corners)
{
    sl_vec *points = sl_context_allocate(context, corners, sizeof *points);
    for (size_t i = 0; i < corners; i++) {
        points[i] = sl_advance(center, sl_direction(360.0 * (double)i / (double)corners), 100);
    }
    sl_shape shape;
    assert_ok(sl_polygon(context, &(sl_ring){points, corners}, 1, &shape));
    return shape;
}

static void large_polygons_take_far_less_than_all_pairs_of_edges(void **state)
{
    enum { CORNERS = 20000 };
    sl_shape middle = regular_polygon(*state, (sl_vec){0, 0}, CORNERS);
    sl_shape apart = regular_polygon(*state, (sl_vec){210, 0}, CORNERS);
    sl_shape across = regular_polygon(*state, (sl_vec){0, 190}, CORNERS);
    sl_context_set_work(*state, (uint64_t)CORNERS * CORNERS / 40);
    assert_near(relate(*state, &middle, &apart).distance, 10, 1e-9);
    assert_near(relate(*state, &middle, &across).depth, 10, 1e-5);
}

static void a_box_in_an_inner_corner_is_pushed_off_both_sides(void **state)
{
    const sl_vec ell[] = {{0, 0}, {10, 0}, {10, 2}, {2, 2}, {2, 10}, {0, 10}};
    sl_shape corner;
    sl_shape box;
    assert_ok(sl_polygon(*state, &(sl_ring){ell, COUNT(ell)}, 1, &corner));
    assert_ok(sl_box(*state, (sl_vec){1.7, 1.6}, (sl_vec){3, 3}, &box));
    sl_relation relation = relate(*state, &box, &corner);
    assert_near(relation.depth, 0.5, 1e-12);
    assert_near(relation.normal.x, 0.6, 1e-12);
}

static void numbers_that_are_not_finite_are_refused(void **state)
{
    sl_shape good = sl_circle((sl_vec){0, 0}, 1);
    const sl_shape bad[] = {sl_point((sl_vec){NAN, 0}), sl_circle((sl_vec){0, 0}, -1),
                            sl_segment((sl_vec){0, 0}, (sl_vec){0, INFINITY})};
    sl_relation relation;
    for (size_t i = 0; i < COUNT(bad); i++) {
        assert_int_equal(sl_relate(*state, &good, &bad[i], &relation), SL_INVALID);
        assert_ok(sl_relate(*state, &good, &good, &relation));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(overlap_and_touching_agree_with_rationals),
        context_test(a_push_separates),
        context_test(no_shorter_push_separates_convex_shapes),
        context_test(distance_is_the_least_move_to_contact),
        context_test(the_closest_point_is_on_the_shape_at_that_distance),
        context_test(large_polygons_take_far_less_than_all_pairs_of_edges),
        context_test(a_box_in_an_inner_corner_is_pushed_off_both_sides),
        context_test(numbers_that_are_not_finite_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
