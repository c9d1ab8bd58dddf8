/* A map of one outline takes about ten times the work and memory for ten times the points. */
#include "support/harness.h"

enum { USUAL_POINTS = 20000, GROWTH = 10, MAX_WORK_GROWTH = 13, MAX_MEMORY_GROWTH = 11 };

typedef sl_vec point_maker(size_t index, size_t count);

typedef struct cost {
    double work, bytes;
} cost;

/* Its spikes grow longer as they grow more, so each crosses ever more cells of an even grid. */
static sl_vec star_point(size_t index, size_t count)
{
    double radius = (index % 2 ? 1 : 0.9) * (double)count;
    return sl_scale(sl_direction(360 * (double)index / (double)count), radius);
}

/* A square comb. Its first and last points are moved aside to give it a spine. */
static sl_vec comb_point(size_t index, size_t count)
{
    size_t row = index / 2;
    bool is_tip = index % 4 == 1 || index % 4 == 2;
    bool is_spine = index == 0 || index == count - 1;
    return (sl_vec){is_tip ? (double)count / 2 : is_spine ? 0 : 1, (double)row};
}

static sl_wall wall_of(sl_context *context, point_maker *make_point, size_t count, bool is_closed)
{
    sl_vec *points = sl_context_allocate(context, count, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        points[i] = make_point(i, count);
    }
    sl_shape shape;
    assert_ok(is_closed ? sl_polygon(context, &(sl_ring){points, count}, 1, &shape)
                        : sl_polyline(context, points, count, &shape));
    return sl_wall_of(shape);
}

static cost cost_of(sl_context *context, point_maker *make_point, size_t count, bool is_closed)
{
    sl_context_reset(context);
    sl_context_set_work(context, UINT64_MAX);
    sl_wall wall = wall_of(context, make_point, count, is_closed);
    sl_map *map = NULL;
    assert_ok(sl_map_create(context, &wall, 1, &map));
    cost spent = {(double)(UINT64_MAX - sl_context_work_left(context)), (double)sl_map_bytes(map)};
    sl_map_release(map);
    return spent;
}

static void check_growth(sl_context *context, point_maker *make_point, bool is_closed)
{
    cost usual = cost_of(context, make_point, USUAL_POINTS, is_closed);
    cost grown = cost_of(context, make_point, (size_t)GROWTH * USUAL_POINTS, is_closed);
    assert_near(grown.work / usual.work, 0, MAX_WORK_GROWTH);
    assert_near(grown.bytes / usual.bytes, 0, MAX_MEMORY_GROWTH);
}

static void a_star_grows_in_proportion(void **state)
{
    check_growth(*state, star_point, true);
}

static void a_comb_grows_in_proportion(void **state)
{
    check_growth(*state, comb_point, true);
}

static void a_zigzag_line_grows_in_proportion(void **state)
{
    check_growth(*state, star_point, false);
}

static void a_search_between_a_combs_teeth_tests_few_of_them(void **state)
{
    enum { MAX_WORK = 600 }; /* square cells need over 2,000 */
    const sl_wall wall = wall_of(*state, comb_point, USUAL_POINTS, true);
    const sl_scene *scene = scene_of(*state, (sl_scene_parts){.walls = &wall, .wall_count = 1});
    sl_nearest_query query = {
        .point = {5000, 5001.5}, .count = 1, .range = INFINITY, .of_walls = true};
    sl_neighbor_list nearest;
    sl_context_set_work(*state, MAX_WORK);
    assert_ok(sl_nearest(*state, scene, &query, &nearest));
    assert_near(nearest.items[0].distance, 0.5, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(a_star_grows_in_proportion),
        context_test(a_comb_grows_in_proportion),
        context_test(a_zigzag_line_grows_in_proportion),
        context_test(a_search_between_a_combs_teeth_tests_few_of_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
