/* sl_reflect: balls stay in their rooms, and bounce once at each seam and joint. */
#include "support/harness.h"
#include "support/random.h"

#include "geometry/predicates.h"

enum { CORNERS = 11, MILLION = 1000000 };

typedef struct room {
    sl_vec corners[CORNERS];
    sl_shape floor;
    const sl_scene *scene;
} room;

/* A concave ring of slanted, separate walls, at least 4 from the centre. */
static room slanted_room(sl_context *context, sl_vec center)
{
    room made;
    sl_wall walls[CORNERS];
    for (size_t i = 0; i < CORNERS; i++) {
        double degrees = 360 * ((double)i + random_between(0, 0.8)) / CORNERS;
        made.corners[i] = sl_advance(center, sl_direction(degrees), random_between(5, 14));
    }
    for (size_t i = 0; i < CORNERS; i++) {
        walls[i] = sl_wall_of(sl_segment(made.corners[i], made.corners[(i + 1) % CORNERS]));
    }
    assert_ok(sl_polygon(context, &(sl_ring){made.corners, CORNERS}, 1, &made.floor));
    made.scene = scene_of(context, (sl_scene_parts){.walls = walls, .wall_count = CORNERS});
    return made;
}

static sl_reflect_query ball_at(sl_vec position, sl_vec velocity, double radius, double dt)
{
    return (sl_reflect_query){position, velocity, dt, radius, .restitution = 1, .max_bounces = 64};
}

static sl_reflection reflect(sl_context *context, const sl_scene *scene, sl_reflect_query query)
{
    sl_reflection reflection;
    assert_ok(sl_reflect(context, scene, &query, &reflection));
    return reflection;
}

static void assert_inside(sl_context *context, const room *made, sl_vec position, double radius)
{
    sl_closest closest;
    assert_ok(sl_closest_point(context, position, &made->floor, &closest));
    assert_true(closest.inside);
    if (radius < sl_magnitude(position) * 0x1p-47) {
        radius = 0; /* doubles this large cannot hold such a gap, so the centre must do */
    }
    for (size_t i = 0; i < CORNERS; i++) {
        assert_true(sl_compare_distance(position, made->corners[i],
                                        made->corners[(i + 1) % CORNERS], radius, 0) > 0);
    }
}

/* Every result is fed back. Now and then the ball is aimed at a joint, or stopped at its bounce. */
static void play_in_room(sl_context *context, sl_context *room_context, double radius,
                         size_t bounces)
{
    sl_context_reset(room_context);
    sl_vec center = FIELDS[random_below(FIELD_COUNT)].origin;
    room made = slanted_room(room_context, center);
    sl_reflect_query ball =
        ball_at(center, sl_scale(sl_direction(random_between(0, 360)), 50), radius, 0);
    for (size_t done = 0; done < bounces;) {
        sl_context_reset(context);
        ball.dt = random_between(0, 1);
        ball.max_bounces = random_below(3) ? 64 : 1;
        if (random_below(8) == 0) {
            ball.velocity =
                sl_scale(sl_unit(sl_sub(made.corners[random_below(CORNERS)], ball.position)), 50);
        }
        sl_reflection result = reflect(context, made.scene, ball);
        assert_inside(context, &made, result.position, radius);
        assert_near(sl_length(result.velocity), 50, 1e-9);
        assert_true(result.remaining == 0 || result.bounce_count == ball.max_bounces);
        ball.position = result.position;
        ball.velocity = result.velocity;
        done += result.bounce_count;
    }
}

static void a_ball_of_any_radius_never_leaves_a_slanted_room(void **state)
{
    enum { ROOMS = 20 };
    const double radii[] = {0, 1e-9, 0.5, 3};
    sl_context *room_context = sl_context_create();
    for (size_t i = 0; i < COUNT(radii) * ROOMS; i++) {
        play_in_room(*state, room_context, radii[i / ROOMS], rounds(MILLION) / ROOMS);
    }
    sl_context_destroy(room_context);
}

static void a_dead_ball_under_gravity_stays_in_the_room(void **state)
{
    for (size_t round = 0; round < rounds(60); round++) {
        sl_context_reset(*state);
        sl_vec center = FIELDS[round % FIELD_COUNT].origin;
        room made = slanted_room(*state, center);
        sl_reflect_query ball =
            ball_at(center, (sl_vec){3, 0}, 0.5 * (double)random_below(2), 0.05);
        ball.restitution = 0.3 * (double)random_below(2);
        for (size_t step = 0; step < 300; step++) {
            ball.velocity.y -= 0.5;
            sl_reflection result = reflect(*state, made.scene, ball);
            assert_inside(*state, &made, result.position, ball.radius);
            ball.position = result.position;
            ball.velocity = result.velocity;
        }
    }
}

static void float32_positions_stay_inside_with_a_skin(void **state)
{
    room made = slanted_room(*state, (sl_vec){1000, -1000});
    for (size_t size = 0; size < 2; size++) {
        sl_reflect_query ball =
            ball_at((sl_vec){1000, -1000}, (sl_vec){31, 17}, 0.5 * (double)size, 1);
        ball.skin = 1e-3;
        ball.max_bounces = 1;
        for (size_t step = 0; step < rounds(20000); step++) {
            sl_reflection result = reflect(*state, made.scene, ball);
            ball.position = (sl_vec){(float)result.position.x, (float)result.position.y};
            ball.velocity = result.velocity;
            assert_inside(*state, &made, ball.position, ball.radius);
        }
    }
}

static const sl_scene *tiled_floor(sl_context *context, bool reversed)
{
    sl_wall tiles[8];
    for (size_t i = 0; i < COUNT(tiles); i++) {
        double left = reversed ? 3 - (double)i : (double)i - 4;
        sl_shape tile;
        assert_ok(sl_box(context, (sl_vec){left, -1}, (sl_vec){left + 1, 0}, &tile));
        tiles[i] = sl_wall_of(tile);
    }
    return scene_of(context, (sl_scene_parts){.walls = tiles, .wall_count = COUNT(tiles)});
}

static void a_tile_seam_gives_one_true_bounce(void **state)
{
    for (size_t round = 0; round < rounds(4000); round++) {
        sl_context_reset(*state);
        const sl_scene *scene = tiled_floor(*state, round % 2);
        double radius = 0.25 * (double)random_below(3);
        sl_vec velocity = {(double)random_below(13) / 2 - 3, -1 - (double)random_below(3)};
        double beside = random_below(2) ? 0 : ldexp(random_between(-1, 1), -(int)random_below(55));
        sl_vec start = sl_sub((sl_vec){beside, radius}, velocity);
        sl_reflection result = reflect(*state, scene, ball_at(start, velocity, radius, 2));
        assert_int_equal(result.bounce_count, 1);
        assert_near(result.velocity.x, velocity.x, 1e-13);
        assert_near(result.velocity.y, -velocity.y, 1e-13);
    }
}

static const sl_scene *inner_corner(sl_context *context)
{
    const sl_wall walls[] = {sl_wall_of(sl_segment((sl_vec){0, 0}, (sl_vec){9, 0})),
                             sl_wall_of(sl_segment((sl_vec){0, 0}, (sl_vec){0, 9}))};
    return scene_of(context, (sl_scene_parts){.walls = walls, .wall_count = 2});
}

static void an_inner_corner_gives_one_bounce_for_each_edge(void **state)
{
    const sl_reflect_query balls[] = {
        ball_at((sl_vec){3, 3}, (sl_vec){-1, -1}, 0, 5),
        ball_at((sl_vec){3, 3}, (sl_vec){-1, -1}, 1, 5),
        ball_at((sl_vec){0.5, 0.75}, (sl_vec){-1, -1}, 1, 0),
    };
    for (size_t i = 0; i < COUNT(balls); i++) {
        sl_reflection result = reflect(*state, inner_corner(*state), balls[i]);
        assert_int_equal(result.bounce_count, 2);
        assert_ptr_not_equal(result.bounces[0].contact.wall, result.bounces[1].contact.wall);
        assert_true(sl_vec_equal(result.velocity, (sl_vec){1, 1}));
    }
}

static void a_ball_too_wide_for_a_corridor_is_not_pushed_through_its_wall(void **state)
{
    const sl_wall walls[] = {sl_wall_of(sl_segment((sl_vec){-99, 0}, (sl_vec){99, 0})),
                             sl_wall_of(sl_segment((sl_vec){-99, 1}, (sl_vec){99, 1}))};
    const sl_scene *scene = scene_of(*state, (sl_scene_parts){.walls = walls, .wall_count = 2});
    sl_reflection result = reflect(*state, scene, ball_at((sl_vec){0, 0.1}, (sl_vec){1, -5}, 2, 1));
    assert_true(result.position.y > 0 && result.position.y < 1);
}

static void a_paddle_lends_its_velocity_and_sweeps_too(void **state)
{
    const sl_id layer = sl_id_text("paddle", 6);
    sl_entity paddle = sl_entity_at((sl_vec){10, 0});
    paddle.shape = sl_segment((sl_vec){0, -2}, (sl_vec){0, 2});
    paddle.velocity = (sl_vec){-100, 0};
    paddle.layers = (sl_id_list){&layer, 1};
    const sl_scene *scene =
        scene_of(*state, (sl_scene_parts){.entities = &paddle, .entity_count = 1});
    for (size_t radius = 0; radius < 2; radius++) {
        sl_reflect_query ball = ball_at((sl_vec){0, 0}, (sl_vec){0, 0}, (double)radius, 1);
        assert_int_equal(reflect(*state, scene, ball).bounce_count, 0);
        ball.filter = (sl_filter){.has_layers = true, .layers = paddle.layers};
        sl_reflection result = reflect(*state, scene, ball);
        assert_int_equal(result.bounce_count, 1);
        assert_near(result.bounces[0].time, (10 - ball.radius) / 100, 1e-12);
        assert_near(result.bounces[0].contact.point.x, ball.radius, 1e-12);
        assert_near(result.velocity.x, -200, 1e-12);
    }
}

static void a_one_way_wall_lets_a_ball_in_but_not_out(void **state)
{
    sl_wall wall = sl_wall_of(sl_segment((sl_vec){-9, 0}, (sl_vec){9, 0}));
    wall.one_way = true;
    const sl_scene *scene = scene_of(*state, (sl_scene_parts){.walls = &wall, .wall_count = 1});
    for (size_t radius = 0; radius < 2; radius++) {
        sl_reflect_query ball = ball_at((sl_vec){0, -3}, (sl_vec){0, 1}, (double)radius, 0.25);
        for (size_t step = 0; step < 24; step++) {
            ball.position = reflect(*state, scene, ball).position;
            assert_near(ball.position.y, -2.75 + 0.25 * (double)step, 0);
        }
        ball.velocity.y = -20;
        assert_int_equal(reflect(*state, scene, ball).bounce_count, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(a_ball_of_any_radius_never_leaves_a_slanted_room),
        context_test(a_dead_ball_under_gravity_stays_in_the_room),
        context_test(float32_positions_stay_inside_with_a_skin),
        context_test(a_tile_seam_gives_one_true_bounce),
        context_test(an_inner_corner_gives_one_bounce_for_each_edge),
        context_test(a_ball_too_wide_for_a_corridor_is_not_pushed_through_its_wall),
        context_test(a_paddle_lends_its_velocity_and_sweeps_too),
        context_test(a_one_way_wall_lets_a_ball_in_but_not_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
