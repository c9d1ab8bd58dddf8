/* Platformer characters of every shape, on courses that are turned and moved far from the origin.
 */
#include "support/bodies.h"
#include "support/harness.h"

enum { MAX_PIECES = 64 };

/* A course is laid out with y up, and then placed in the scene by `origin` and `angle`. */
typedef struct course {
    sl_context *context;
    sl_vec origin;
    double angle;
    sl_wall walls[MAX_PIECES];
    size_t count;
    const sl_scene *scene;
    sl_move_query body;
} course;

static sl_vec in_scene(const course *level, sl_vec point)
{
    return sl_add(level->origin, sl_rotate(point, sl_direction(level->angle)));
}

static sl_vec where(const course *level)
{
    return sl_rotate(sl_sub(level->body.position, level->origin), sl_direction(-level->angle));
}

static course empty_course(sl_context *context, size_t round)
{
    sl_context_reset(context);
    course level = {context, .origin = FIELDS[random_below(FIELD_COUNT)].origin};
    level.angle = random_below(3) ? 90 * (double)random_below(4) : random_between(0, 360);
    level.body.shape = body_resting_on_its_position(context, round % RESTING_BODY_KINDS);
    assert_ok(
        sl_shape_place(context, &level.body.shape, (sl_vec){0, 0}, level.angle, &level.body.shape));
    level.body.options.up = sl_direction(90 + level.angle);
    return level;
}

static void add_line(course *level, sl_vec a, sl_vec b, bool one_way)
{
    level->walls[level->count] = sl_wall_of(sl_segment(in_scene(level, a), in_scene(level, b)));
    level->walls[level->count++].one_way = one_way;
}

/* Solid ground under the line from `a` to `b`. */
static void add_ground(course *level, sl_vec a, sl_vec b)
{
    const sl_vec ring[] = {in_scene(level, (sl_vec){a.x, -99}), in_scene(level, (sl_vec){b.x, -99}),
                           in_scene(level, b), in_scene(level, a)};
    sl_shape shape;
    assert_ok(sl_polygon(level->context, &(sl_ring){ring, COUNT(ring)}, 1, &shape));
    level->walls[level->count++] = sl_wall_of(shape);
}

static sl_movement go(course *level, sl_vec by)
{
    level->body.by = sl_rotate(by, sl_direction(level->angle));
    sl_movement movement = move(level->context, level->scene, level->body);
    level->body.position = movement.position;
    return movement;
}

static void drop_onto(course *level, sl_vec point)
{
    level->scene = scene_of(level->context,
                            (sl_scene_parts){.walls = level->walls, .wall_count = level->count});
    level->body.position = in_scene(level, sl_add(point, (sl_vec){0, 1}));
    assert_true(go(level, (sl_vec){0, -2}).grounded);
}

static void go_and_expect(course *level, sl_vec by, bool grounded)
{
    sl_move_query asked = level->body;
    sl_movement movement = go(level, by);
    asked.by = level->body.by;
    require_of_move(movement.grounded == grounded && !movement.stuck,
                    grounded ? "it is in the air" : "it is grounded", &asked, &movement,
                    level->walls, level->count);
}

static void walk_on(course *level, sl_vec by)
{
    double start = where(level).x;
    go_and_expect(level, by, true);
    assert_true((where(level).x - start) / by.x > 1e-3);
}

/* Slopes, stairs and one-way tiles, with a level piece between each two. Returns its far end. */
static double lay_random_level(course *level)
{
    sl_vec at = {2, 0};
    add_ground(level, (sl_vec){-3, 0}, at);
    for (size_t piece = 0; piece < 8; piece++) {
        size_t kind = random_below(4);
        double sign = random_below(2) ? 1 : -1;
        sl_vec stride = {1, kind == 0 ? 0 : sign * (double)(1 + random_below(3)) / 4};
        for (size_t i = 0; i < 3; i++) {
            sl_vec next = sl_add(at, kind == 3 ? (sl_vec){1.25, sign / 4} : stride);
            if (kind <= 1) {
                add_line(level, at, next, true);
            } else {
                add_ground(level, kind == 3 ? (sl_vec){at.x, next.y} : at, next);
            }
            at = next;
        }
        add_ground(level, at, sl_add(at, (sl_vec){2, 0}));
        at.x += 2;
    }
    add_ground(level, at, sl_add(at, (sl_vec){3, 0}));
    return at.x;
}

static void it_walks_a_level_both_ways_without_losing_the_ground(void **state)
{
    for (size_t round = 0; round < rounds(150); round++) {
        course level = empty_course(*state, round);
        double end = lay_random_level(&level);
        level.body.options.step = 0.3;
        level.body.options.snap = 0.55;
        level.body.skin = random_below(4) ? 0 : 0.01;
        drop_onto(&level, (sl_vec){0, 0});
        double speed = random_below(2) ? 0.25 : random_between(0.05, 0.3);
        double gravity = random_below(2) ? 0 : 0.05;
        while (where(&level).x < end) {
            walk_on(&level, (sl_vec){speed, -gravity});
        }
        while (where(&level).x > 0) {
            walk_on(&level, (sl_vec){-speed, -gravity});
        }
        assert_near(where(&level).y, level.body.skin, 1e-4);
    }
}

static void it_stands_on_a_floor_and_slides_down_a_steeper_face(void **state)
{
    for (size_t round = 0; round < rounds(1000); round++) {
        course level = empty_course(*state, round);
        double slope = 5 * (double)random_below(13);
        sl_vec along = sl_scale(sl_direction(slope), 40);
        add_ground(&level, sl_negate(along), along);
        level.body.options.has_max_slope = true;
        level.body.options.max_slope = 60;
        drop_onto(&level, (sl_vec){0, 0.5});
        level.body.options.max_slope = 5 * (double)random_below(13);
        sl_vec start = where(&level);
        bool is_floor = slope <= level.body.options.max_slope;
        go_and_expect(&level, (sl_vec){0, -1}, is_floor);
        assert_near(sl_distance(start, where(&level)), is_floor ? 0 : sl_direction(slope).y, 1e-4);
        start = where(&level);
        go(&level, (sl_vec){1, 0});
        assert_near(where(&level).y - start.y, is_floor ? along.x * along.y / 1600 : 0, 1e-4);
    }
}

static void it_steps_onto_a_ledge_only_if_that_is_low_enough(void **state)
{
    for (size_t round = 0; round < rounds(1000); round++) {
        course level = empty_course(*state, round);
        double height = (double)(5 + random_below(8)) / 16;
        add_ground(&level, (sl_vec){-3, 0}, (sl_vec){2, 0});
        add_ground(&level, (sl_vec){2, height}, (sl_vec){30, height});
        level.body.options.has_max_slope = true;
        level.body.options.max_slope = 30;
        level.body.options.step = 0.5;
        drop_onto(&level, (sl_vec){0, 0});
        double speed = random_between(0.1, 1);
        for (size_t tick = 0; tick < (size_t)(6 / speed); tick++) {
            go_and_expect(&level, (sl_vec){speed, -0.05}, true);
        }
        assert_near(where(&level).y, height <= 0.5 ? height : 0, 1e-4);
    }
}

static void it_snaps_down_a_drop_only_if_that_is_shallow_enough(void **state)
{
    for (size_t round = 0; round < rounds(500); round++) {
        course level = empty_course(*state, round);
        double depth = (double)(1 + random_below(8)) / 8;
        add_ground(&level, (sl_vec){-3, 0}, (sl_vec){1, 0});
        add_ground(&level, (sl_vec){1, -depth}, (sl_vec){9, -depth});
        level.body.options.snap = 0.5;
        drop_onto(&level, (sl_vec){0, 0});
        double rise = random_below(4) ? 0 : 0.01;
        bool snaps = depth <= 0.5 && rise == 0;
        go_and_expect(&level, (sl_vec){3, rise}, snaps);
        assert_near(where(&level).y, snaps ? -depth : rise, 1e-4);
    }
}

static void a_platform_holds_only_what_was_wholly_above_it(void **state)
{
    for (size_t round = 0; round < rounds(500); round++) {
        course level = empty_course(*state, round);
        add_ground(&level, (sl_vec){-9, 0}, (sl_vec){9, 0});
        add_line(&level, (sl_vec){-2, 3}, (sl_vec){2, 3}, true);
        drop_onto(&level, (sl_vec){random_between(-2, 2), 0});
        double jump = 2.01 + (double)random_below(100) / 50;
        assert_int_equal(go(&level, (sl_vec){0, jump}).contact_count, 0);
        assert_true(go(&level, (sl_vec){0, -1000}).grounded);
        assert_near(where(&level).y, jump > 3 ? 3 : 0, 1e-4);
    }
}

static void it_finds_a_floor_that_is_far_larger_than_itself(void **state)
{
    for (size_t round = 0; round < rounds(500); round++) {
        course level = empty_course(*state, round);
        double half = (double)(UINT64_C(100) << random_below(16));
        add_line(&level, (sl_vec){-half, 0}, (sl_vec){half, 0}, random_below(2));
        drop_onto(&level, (sl_vec){0, 0});
        walk_on(&level, (sl_vec){0.3, -0.1});
        walk_on(&level, (sl_vec){-0.1, 0});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(it_walks_a_level_both_ways_without_losing_the_ground),
        context_test(it_stands_on_a_floor_and_slides_down_a_steeper_face),
        context_test(it_steps_onto_a_ledge_only_if_that_is_low_enough),
        context_test(it_snaps_down_a_drop_only_if_that_is_shallow_enough),
        context_test(a_platform_holds_only_what_was_wholly_above_it),
        context_test(it_finds_a_floor_that_is_far_larger_than_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
