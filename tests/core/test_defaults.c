/* What the makers of defaults give, and what each field of a query means when it is left zero. */
#include "support/harness.h"

/* A wall across the x axis at 5 that blocks these channels, and an entity beyond it at 8. */
static const sl_scene *wall_and_entity(sl_context *context, unsigned blocks)
{
    sl_wall *wall = sl_context_allocate(context, 1, sizeof *wall);
    sl_entity *entity = sl_context_allocate(context, 1, sizeof *entity);
    *wall = sl_wall_of(sl_segment((sl_vec){5, -9}, (sl_vec){5, 9}));
    wall->blocks = blocks;
    *entity = sl_entity_at((sl_vec){8, 3});
    return scene_of(context, (sl_scene_parts){NULL, wall, 1, entity, 1});
}

static void a_cast_without_a_channel_is_a_shot(void **state)
{
    const sl_cast_query queries[] = {{.channel = 0}, sl_default_cast_query()};
    for (unsigned blocks = 0; blocks <= SL_ALL_CHANNELS; blocks++) {
        const sl_scene *scene = wall_and_entity(*state, blocks);
        bool stops_shots = blocks & SL_SHOTS;
        for (size_t i = 0; i < COUNT(queries); i++) {
            sl_cast_query query = queries[i];
            query.to = (sl_vec){10, 0};
            sl_hit_list hits;
            assert_ok(sl_cast(*state, scene, &query, &hits));
            assert_int_equal(hits.count, stops_shots);

            double fraction = 0;
            assert_ok(
                sl_cast_rays(*state, scene, query.channel, (double[]){0, 0, 10, 0}, 1, &fraction));
            assert_near(fraction, stops_shots ? 0.5 : -1, 0);
        }
    }
}

static void assert_refused(sl_context *context, sl_status status, const char *field)
{
    assert_int_equal(status, SL_INVALID);
    assert_non_null(strstr(sl_context_error(context)->message, field));
}

static void a_value_outside_its_enum_is_refused(void **state)
{
    const sl_scene *scene = wall_and_entity(*state, SL_ALL_CHANNELS);
    sl_cast_query cast = {.channel = SL_ALL_CHANNELS + 1};
    sl_hit_list hits;
    assert_refused(*state, sl_cast(*state, scene, &cast, &hits), "channel");
    double fraction = 0;
    assert_refused(*state, sl_cast_rays(*state, scene, cast.channel, (double[4]){0}, 1, &fraction),
                   "channel");

    sl_flight flight;
    sl_home_query home = {.missile.guidance = SL_PROPORTIONAL + 1};
    assert_refused(*state, sl_home(*state, scene, &home, &flight), "guidance");
    home = (sl_home_query){.acquire = SL_ACQUIRE_NONE + 1};
    assert_refused(*state, sl_home(*state, scene, &home, &flight), "acquire");
}

static sl_reflection throw_at_wall(sl_context *context, sl_reflect_query query)
{
    query.velocity = (sl_vec){10, 0};
    query.dt = 1;
    sl_reflection reflection;
    assert_ok(sl_reflect(context, wall_and_entity(context, SL_MOTION), &query, &reflection));
    return reflection;
}

static void a_default_ball_bounces_and_a_zeroed_one_stops_at_the_wall(void **state)
{
    sl_reflection bounced = throw_at_wall(*state, sl_default_reflect_query());
    assert_near(bounced.velocity.x, -10, 0);
    assert_near(bounced.position.x, 0, 1e-9);
    assert_near(bounced.remaining, 0, 0);

    sl_reflection stopped = throw_at_wall(*state, (sl_reflect_query){0});
    assert_int_equal(stopped.bounce_count, 0);
    assert_near(stopped.position.x, 5, 1e-9);
    assert_near(stopped.remaining, 0.5, 1e-9);
}

static void a_default_body_is_a_point_that_slides(void **state)
{
    sl_move_query query = sl_default_move_query();
    query.by = (sl_vec){10, 2};
    sl_movement movement;
    assert_ok(sl_move(*state, wall_and_entity(*state, SL_MOTION), &query, &movement));
    assert_near(movement.position.x, 5, 1e-9);
    assert_near(movement.position.y, 2, 1e-9);
}

static size_t count_nearest(sl_context *context, sl_nearest_query query)
{
    sl_neighbor_list nearest;
    assert_ok(sl_nearest(context, wall_and_entity(context, SL_SIGHT), &query, &nearest));
    return nearest.count;
}

static void nearest_finds_one_at_any_range_and_takes_zeros_as_given(void **state)
{
    assert_int_equal(count_nearest(*state, sl_default_nearest_query()), 1);
    assert_int_equal(count_nearest(*state, (sl_nearest_query){.range = INFINITY}), 0);
    assert_int_equal(count_nearest(*state, (sl_nearest_query){.count = 1}), 0);
    assert_int_equal(count_nearest(*state, (sl_nearest_query){.point = {8, 3}, .count = 1}), 1);
}

static sl_flight_status launch(sl_context *context, sl_home_query query)
{
    query.missile.speed = 10;
    query.dt = 1;
    sl_flight flight;
    assert_ok(sl_home(context, wall_and_entity(context, SL_SIGHT), &query, &flight));
    return flight.status;
}

static void a_default_missile_homes_and_a_zeroed_one_says_that_it_expired(void **state)
{
    assert_int_equal(launch(*state, sl_default_home_query()), SL_HIT_TARGET);
    assert_int_equal(launch(*state, (sl_home_query){.missile = sl_default_missile()}),
                     SL_HIT_TARGET);
    assert_int_equal(launch(*state, (sl_home_query){.missile.lifetime = 2}), SL_TRACKING);
    assert_int_equal(launch(*state, (sl_home_query){0}), SL_EXPIRED);
}

static void a_zeroed_entity_is_refused(void **state)
{
    const sl_scene *scene = NULL;
    sl_entity entity = {.position = {1, 2}};
    sl_scene_parts parts = {.entities = &entity, .entity_count = 1};
    assert_refused(*state, sl_scene_create(*state, &parts, &scene), "facing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(a_cast_without_a_channel_is_a_shot),
        context_test(a_value_outside_its_enum_is_refused),
        context_test(a_default_ball_bounces_and_a_zeroed_one_stops_at_the_wall),
        context_test(a_default_body_is_a_point_that_slides),
        context_test(nearest_finds_one_at_any_range_and_takes_zeros_as_given),
        context_test(a_default_missile_homes_and_a_zeroed_one_says_that_it_expired),
        context_test(a_zeroed_entity_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
