#include "support/harness.h"
#include "support/random.h"
#include "support/rational.h"

#include "geometry/predicates.h"

static sl_sighting look(sl_context *context, const sl_scene *scene, const sl_entity *observer,
                        const sl_entity *target)
{
    sl_sighting sighting;
    assert_ok(sl_visible(context, scene, observer, target, true, &sighting));
    return sighting;
}

static sl_verdict look_at_point(sl_context *context, const sl_scene *scene,
                                const sl_entity *observer, sl_vec point)
{
    sl_entity target = sl_entity_at(point);
    return look(context, scene, observer, &target).verdict;
}

static bool sees(sl_context *context, const sl_scene *scene, sl_vec from, sl_vec to)
{
    sl_entity observer = sl_entity_at(from);
    return look_at_point(context, scene, &observer, to) == SL_SEEN;
}

static const sl_scene *with_walls(sl_context *context, const sl_wall *walls, size_t count)
{
    return scene_of(context, (sl_scene_parts){.walls = walls, .wall_count = count});
}

static void sight_of_points_agrees_with_rationals(void **state)
{
    for (size_t round = 0; round < rounds(3000); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        sl_wall wall = sl_wall_of(random_straight_shape(*state, ground));
        const sl_scene *scene = with_walls(*state, &wall, 1);
        for (size_t line = 0; line < 6; line++) {
            sl_vec from = random_point(ground);
            sl_vec to = random_point(ground);
            assert_int_equal(sees(*state, scene, from, to),
                             !rational_blocks(&wall.shape, from, to));
        }
    }
}

static void sight_between_points_is_symmetric(void **state)
{
    for (size_t round = 0; round < rounds(3000); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        const sl_scene *scene =
            with_walls(*state, random_walls(*state, ground, 3, ground->size / 2), 3);
        for (size_t line = 0; line < 60; line++) {
            sl_vec a = random_point(ground);
            sl_vec b = random_point(ground);
            assert_int_equal(sees(*state, scene, a, b), sees(*state, scene, b, a));
        }
    }
}

static sl_entity random_observer(const field *ground)
{
    sl_entity observer = sl_entity_at(random_point(ground));
    observer.facing = sl_direction(15 * (double)random_below(24));
    observer.fov = random_below(2) ? 360 : 30 * (double)(1 + random_below(11));
    observer.range = ground->size * (double)(1 + random_below(9)) / 6;
    observer.near = random_below(4) ? 0 : ground->size / 3;
    observer.quadrant = random_below(10) == 0;
    return observer;
}

typedef struct sampling {
    bool any_seen;
    double seen_share;
} sampling;

/* Fans rays over the target and looks at a point just inside, or just short of, what each hits. */
static sampling sample_target(sl_context *context, const sl_scene *scene, const sl_entity *observer,
                              const sl_entity *target, size_t rays)
{
    const sl_scene *alone =
        scene_of(context, (sl_scene_parts){.entities = target, .entity_count = 1});
    size_t hit = 0;
    size_t seen = 0;
    for (size_t i = 0; i < rays; i++) {
        sl_vec direction = sl_direction(360 * ((double)i + 0.37) / (double)rays);
        sl_cast_query query = {.from = observer->position, .channel = SL_SIGHT};
        query.to = sl_advance(query.from, direction, 100);
        sl_hit_list hits;
        assert_ok(sl_cast(context, alone, &query, &hits));
        if (hits.count > 0) {
            hit++;
            seen += look_at_point(context, scene, observer, hits.items[0].contact.point) == SL_SEEN;
        }
    }
    return (sampling){seen > 0, hit >= 100 ? (double)seen / (double)hit : NAN};
}

static void any_part_and_exposure_agree_with_dense_sampling(void **state)
{
    size_t partly_seen = 0;
    for (size_t round = 0; round < rounds(1200); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[4];
        const sl_scene *scene = with_walls(*state, random_walls(*state, ground, 5, 3), 5);
        sl_entity observer = random_observer(ground);
        const sl_entity *target = random_entities(*state, ground, 1, 4);
        sl_sighting sighting = look(*state, scene, &observer, target);
        sampling sampled = sample_target(*state, scene, &observer, target, 3000);
        assert_true(sighting.verdict == SL_SEEN || !sampled.any_seen);
        assert_int_equal(sighting.verdict == SL_BEHIND_WALL, sighting.blocked_by != NULL);
        if (!isnan(sampled.seen_share)) {
            assert_near(sighting.exposure, sampled.seen_share, 0.03);
            assert_int_equal(sighting.verdict == SL_SEEN, sighting.exposure > 0);
        }
        partly_seen += sighting.exposure > 0 && sighting.exposure < 1;
    }
    assert_true(partly_seen > rounds(1200) / 20);
}

/* The ring's edges are separate walls, so every vertex is a joint that could leak. */
static const sl_scene *closed_room(sl_context *context, sl_vec center, sl_vec *corners,
                                   size_t count)
{
    sl_wall *walls = sl_context_allocate(context, count, sizeof *walls);
    for (size_t i = 0; i < count; i++) {
        double degrees = 360 * ((double)i + random_between(0, 0.5)) / (double)count;
        corners[i] = sl_advance(center, sl_direction(degrees), random_between(9, 10));
    }
    for (size_t i = 0; i < count; i++) {
        walls[i] = sl_wall_of(sl_segment(corners[i], corners[(i + 1) % count]));
    }
    return with_walls(context, walls, count);
}

static void nothing_shows_through_joints_or_a_wall_it_is_pressed_against(void **state)
{
    for (size_t round = 0; round < rounds(5000); round++) {
        sl_context_reset(*state);
        sl_vec center = FIELDS[round % FIELD_COUNT].origin;
        sl_vec corners[9];
        const sl_scene *scene = closed_room(*state, center, corners, COUNT(corners));
        sl_entity observer = sl_entity_at(sl_add(center, random_point(&FIELDS[0])));
        sl_vec outwards = sl_sub(corners[random_below(COUNT(corners))], observer.position);
        sl_entity target = sl_entity_at(sl_advance(observer.position, outwards, 4));
        target.shape = random_entities(*state, &FIELDS[4], 1, 3)->shape;
        assert_int_equal(look(*state, scene, &observer, &target).verdict, SL_BEHIND_WALL);

        sl_move_query push = {target.position, sl_scale(outwards, -4), target.shape, .skin = 0};
        push.by = sl_rotate(push.by, sl_direction(random_between(-8, 8)));
        sl_movement movement;
        assert_ok(sl_move(*state, scene, &push, &movement));
        target.position = movement.position;
        assert_int_equal(look(*state, scene, &observer, &target).verdict, SL_BEHIND_WALL);
    }
}

static bool region_holds(const sl_region *region, sl_vec point, double *to_outline)
{
    bool inside = false;
    *to_outline = INFINITY;
    for (size_t i = 0; i < region->point_count; i++) {
        sl_vec a = region->points[i];
        sl_vec b = region->points[(i + 1) % region->point_count];
        double t = sl_clamp(
            sl_dot(sl_sub(point, a), sl_sub(b, a)) / sl_dot(sl_sub(b, a), sl_sub(b, a)), 0, 1);
        *to_outline = sl_min(*to_outline, sl_distance(point, sl_lerp(a, b, t)));
        inside ^= (a.y > point.y) != (b.y > point.y) && (sl_side(a, b, point) > 0) == (b.y > a.y);
    }
    return inside;
}

static double polygon_area(const sl_region *region, sl_vec origin)
{
    double twice = 0;
    for (size_t i = 0; i < region->point_count; i++) {
        twice += sl_cross(sl_sub(region->points[i], origin),
                          sl_sub(region->points[(i + 1) % region->point_count], origin));
    }
    return twice / 2;
}

static void a_view_agrees_with_sight_of_random_points(void **state)
{
    for (size_t round = 0; round < rounds(2400); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        const sl_scene *scene =
            with_walls(*state, random_walls(*state, ground, 6, ground->size / 2), 6);
        sl_entity observer = random_observer(ground);
        double tolerance = ground->size * 1e-3;
        sl_region region;
        assert_ok(sl_view(*state, scene, &observer, tolerance, &region));
        assert_near(region.area, polygon_area(&region, observer.position),
                    tolerance * 12 * observer.range);
        for (size_t sample = 0; sample < 100; sample++) {
            sl_vec point = random_point(&(field){ground->origin, ground->size, 0});
            double to_outline = 0;
            bool inside = region_holds(&region, point, &to_outline);
            if (to_outline > tolerance) {
                assert_int_equal(inside, look_at_point(*state, scene, &observer, point) == SL_SEEN);
            }
        }
    }
}

static void a_shape_that_just_reaches_a_limit_is_seen(void **state)
{
    const sl_scene *empty = with_walls(*state, NULL, 0);
    sl_entity observer = sl_entity_at((sl_vec){0, 0});
    observer.range = 10;
    observer.fov = 180;
    sl_entity target = sl_entity_at((sl_vec){9, 12});
    target.shape = sl_circle((sl_vec){0, 0}, 5);
    assert_int_equal(look(*state, empty, &observer, &target).verdict, SL_SEEN);
    target.position.x = 9.000001;
    assert_int_equal(look(*state, empty, &observer, &target).verdict, SL_OUT_OF_RANGE);
    target.position = (sl_vec){-5, 7};
    assert_int_equal(look(*state, empty, &observer, &target).verdict, SL_SEEN);
    target.position.x = -5.000001;
    assert_int_equal(look(*state, empty, &observer, &target).verdict, SL_OUT_OF_FOV);
}

/* From there a wall hides a wide wedge, although it is seen all but edge on. */
static void a_watcher_a_hair_from_a_walls_end_sees_what_single_looks_do(void **state)
{
    enum { TARGETS = 12 };
    for (size_t round = 0; round < rounds(3000); round++) {
        sl_context_reset(*state);
        sl_vec ends[] = {random_point(&FIELDS[4]), random_point(&FIELDS[4])};
        sl_wall wall = sl_wall_of(sl_segment(ends[0], ends[1]));
        sl_vec away = sl_direction(random_between(0, 360));
        sl_entity observer =
            sl_entity_at(sl_advance(ends[round % 2], away, ldexp(1, -(int)random_below(52))));
        const sl_entity *targets = random_entities(*state, &FIELDS[4], TARGETS, 1);
        const sl_scene *scene =
            scene_of(*state, (sl_scene_parts){NULL, &wall, 1, targets, TARGETS});
        sl_entity_list seen;
        assert_ok(sl_seen(*state, scene, &observer, &(sl_filter){0}, &seen));
        size_t found = 0;
        for (size_t i = 0; i < TARGETS; i++) {
            if (look(*state, scene, &observer, &targets[i]).verdict == SL_SEEN) {
                assert_true(found < seen.count && seen.items[found++] == &targets[i]);
            }
        }
        assert_int_equal(found, seen.count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(sight_of_points_agrees_with_rationals),
        context_test(sight_between_points_is_symmetric),
        context_test(any_part_and_exposure_agree_with_dense_sampling),
        context_test(nothing_shows_through_joints_or_a_wall_it_is_pressed_against),
        context_test(a_view_agrees_with_sight_of_random_points),
        context_test(a_shape_that_just_reaches_a_limit_is_seen),
        context_test(a_watcher_a_hair_from_a_walls_end_sees_what_single_looks_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
