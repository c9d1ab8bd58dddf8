/* Of equally short paths, the same one is chosen however the walls are held. */
#include <string.h>

#include "support/harness.h"

enum { SIDE = 6, BLOCKS = SIDE * SIDE, CROSSINGS = (SIDE + 1) * (SIDE + 1), PITCH = 4 };

static void check_alike(sl_context *context, const sl_scene *scene, const sl_scene *other,
                        const sl_path_query *query)
{
    sl_path path;
    sl_path expected;
    assert_ok(sl_find_path(context, scene, query, &expected));
    assert_ok(sl_find_path(context, other, query, &path));
    assert_int_equal(expected.outcome, SL_PATH_FOUND);
    if (path.point_count != expected.point_count ||
        memcmp(path.points, expected.points, path.point_count * sizeof(sl_vec)) != 0) {
        fail_msg("the paths from [%g, %g] to [%g, %g] differ at radius %g", query->from.x,
                 query->from.y, query->to.x, query->to.y, query->traveler.radius);
    }
}

static sl_vec crossing(size_t number, size_t per_row)
{
    size_t row = number / per_row;
    return (sl_vec){(double)(number % per_row * PITCH), (double)(row * PITCH)};
}

/* Compares a town's walls alone with a prepared map of all but the last few, which are added. */
static void check_town(sl_context *context, const sl_path_query *query, size_t added)
{
    sl_context_reset(context);
    sl_wall walls[BLOCKS];
    for (size_t i = 0; i < BLOCKS; i++) {
        sl_vec low = sl_add(crossing(i, SIDE), (sl_vec){1, 1});
        walls[i] = sl_wall_of((sl_shape){0});
        assert_ok(sl_box(context, low, sl_add(low, (sl_vec){2, 2}), &walls[i].shape));
    }
    sl_map *map = NULL;
    assert_ok(sl_map_create(context, walls, BLOCKS - added, &map));
    const sl_scene *alone =
        scene_of(context, (sl_scene_parts){.walls = walls, .wall_count = BLOCKS});
    const sl_scene *stored =
        scene_of(context, (sl_scene_parts){map, &walls[BLOCKS - added], added, NULL, 0});
    check_alike(context, alone, stored, query);
    assert_ok(sl_prepare_paths(context, stored, &query->traveler));
    check_alike(context, alone, stored, query);
    sl_map_release(map);
}

/* In each of these, the tolls of two ways differ by no more than rounding. */
static void ways_that_cost_the_same_are_chosen_between_alike(void **state)
{
    static const struct {
        sl_vec from, to;
        double radius;
    } errands[] = {
        {{0, 8}, {8, 0}, 0.25},
        {{8, 0}, {0, 8}, 0.5},
        {{8, 0}, {0, 8}, 1},
        {{0, 8}, {8, 0}, 1},
    };
    for (size_t i = 0; i < COUNT(errands); i++) {
        sl_path_query query = {
            errands[i].from, errands[i].to, {.radius = errands[i].radius}, .range = INFINITY};
        check_town(*state, &query, 0);
        check_town(*state, &query, SIDE);
    }
}

/* Compares two walls alone with a map of the first, to which the second is added. */
static void check_added_wall(sl_context *context, const sl_wall walls[2],
                             const sl_path_query *query)
{
    sl_map *map = NULL;
    assert_ok(sl_map_create(context, walls, 1, &map));
    check_alike(context, scene_of(context, (sl_scene_parts){.walls = walls, .wall_count = 2}),
                scene_of(context, (sl_scene_parts){map, &walls[1], 1, NULL, 0}), query);
    sl_map_release(map);
}

/* The straight way touches the ends of two walls, and the clearance of either would serve. */
static void an_added_corner_in_line_with_another_is_chosen_alike(void **state)
{
    for (size_t i = 0; i < CROSSINGS; i++) {
        sl_context_reset(*state);
        sl_vec start = crossing(i, SIDE + 1);
        sl_wall walls[2];
        for (size_t j = 0; j < COUNT(walls); j++) {
            sl_vec end = sl_advance(start, (sl_vec){1, 1}, (i + j) % 2 ? 3 : 5);
            walls[j] = sl_wall_of(sl_segment(end, sl_add(end, (sl_vec){2, 0})));
        }
        sl_path_query query = {start, sl_add(start, (sl_vec){8, 8}), .range = INFINITY};
        check_added_wall(*state, walls, &query);
    }
}

/* One wall ends on another, a rounding short of that one's end. */
static void a_corner_on_an_added_wall_is_chosen_alike(void **state)
{
    for (size_t i = 0; i < CROSSINGS; i++) {
        sl_context_reset(*state);
        sl_vec end = sl_add(crossing(i, SIDE + 1), (sl_vec){1, 1});
        sl_vec twin = {nextafter(end.x, INFINITY), end.y};
        sl_wall walls[] = {sl_wall_of(sl_segment(twin, sl_add(twin, (sl_vec){0, -9}))),
                           sl_wall_of(sl_segment(end, sl_add(end, (sl_vec){9, 0})))};
        sl_path_query query = {sl_add(end, (sl_vec){-1, -4}),
                               sl_add(end, (sl_vec){4, 1}),
                               {.radius = 0.5},
                               .range = INFINITY};
        check_added_wall(*state, walls, &query);
    }
}

/* The added corner is a rounding further out, so it takes a little of the other's clearance. */
static void a_turn_that_an_added_wall_just_cuts_is_refused_alike(void **state)
{
    sl_wall walls[] = {sl_wall_of((sl_shape){0}), sl_wall_of((sl_shape){0})};
    double left = nextafter(0.3, 1);
    assert_ok(sl_box(*state, (sl_vec){left, 1.8}, (sl_vec){0.8, 2.3}, &walls[0].shape));
    assert_ok(
        sl_box(*state, (sl_vec){left, 2.2}, (sl_vec){0.8, nextafter(2.3, 3)}, &walls[1].shape));
    check_added_wall(*state, walls, &(sl_path_query){{1.8, 2.4}, {0.2, 2.1}, .range = INFINITY});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(ways_that_cost_the_same_are_chosen_between_alike),
        context_test(an_added_corner_in_line_with_another_is_chosen_alike),
        context_test(a_corner_on_an_added_wall_is_chosen_alike),
        context_test(a_turn_that_an_added_wall_just_cuts_is_refused_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
