/* A missile's shortcuts against the plain way of doing each, and its fuse against sampling. */
#include "support/harness.h"
#include "support/random.h"

#include "motion/fuse.h"
#include "motion/scene_airspace.h"

static void many_directions_are_the_same_as_one_at_a_time(void **state)
{
    (void)state;
    for (size_t round = 0; round < rounds(2000); round++) {
        double degrees[SL_MAX_DIRECTIONS];
        sl_vec directions[SL_MAX_DIRECTIONS];
        size_t count = 1 + random_below(SL_MAX_DIRECTIONS);
        for (size_t i = 0; i < count; i++) {
            degrees[i] =
                round % 2 ? random_between(-360, 360) : 15 * ((double)random_below(49) - 24);
        }
        sl_directions(degrees, count, directions);
        for (size_t i = 0; i < count; i++) {
            sl_vec alone = sl_direction(degrees[i]);
            assert_memory_equal(&directions[i], &alone, sizeof alone);
        }
    }
}

static sl_vec random_vector(double max_length)
{
    return sl_scale(sl_direction(random_between(0, 360)), random_between(0, max_length));
}

/* Moves the chase on by a turn or a run, on the true arc. */
static void advance_chase(sl_chase *chase, sl_maneuver maneuver)
{
    double time = maneuver.turn_time + maneuver.run_time;
    sl_vec moved = {chase->speed * time, 0};
    if (maneuver.degrees != 0) {
        double radians = maneuver.degrees * SL_RADIANS_PER_DEGREE;
        moved = sl_scale((sl_vec){sin(radians), 1 - cos(radians)}, moved.x / radians);
    }
    sl_vec back = sl_direction(-maneuver.degrees);
    chase->offset =
        sl_rotate(sl_sub(sl_advance(chase->offset, chase->velocity, time), moved), back);
    chase->velocity = sl_rotate(chase->velocity, back);
    chase->time_left -= time;
}

static void a_steady_maneuver_is_what_steering_again_would_choose(void **state)
{
    (void)state;
    size_t repeats = 0;
    for (size_t round = 0; round < rounds(100000); round++) {
        sl_chase chase = {.speed = 10, .turn_rate = 180, .tolerance = 1e-9};
        chase.guidance = (sl_guidance)random_below(3);
        chase.offset = random_vector(random_below(4) ? 10 : 100);
        chase.velocity = random_vector(4 * (double)random_below(4));
        chase.reach = chase.tolerance + random_between(0, (double)random_below(3));
        chase.time_left = random_between(0, 0.4);
        const sl_maneuver first = sl_steer(&chase);
        double last_time_left = chase.time_left - sl_steady_time(&chase, first);
        advance_chase(&chase, first);
        for (; chase.time_left > last_time_left && chase.time_left > 1e-12; repeats++) {
            sl_maneuver steered = sl_steer(&chase);
            sl_maneuver repeated = sl_repeat_maneuver(&chase, first);
            assert_memory_equal(&steered, &repeated, sizeof steered);
            advance_chase(&chase, steered);
        }
    }
    assert_true(repeats > 10 * rounds(100000));
}

static const sl_scene *random_scene(sl_context *context, const field *ground, size_t entity_count)
{
    size_t wall_count = random_below(30);
    sl_wall *walls = random_walls(context, ground, wall_count, ground->size / 5);
    sl_entity *entities = random_entities(context, ground, entity_count, ground->size / 30);
    for (size_t i = 0; i < entity_count; i++) {
        entities[i].velocity = random_vector(5 * (double)random_below(2));
    }
    return scene_of(context, (sl_scene_parts){NULL, walls, wall_count, entities, entity_count});
}

static sl_autopilot fly(sl_autopilot pilot, const sl_obstacles *obstacles, bool tests_every_leg)
{
    sl_scene_airspace airspace;
    sl_enter_scene(&airspace, &pilot, obstacles);
    sl_check_launch(&airspace, &pilot);
    if (tests_every_leg && !pilot.is_stopped) {
        sl_enter_scene(&airspace, &pilot, obstacles);
        pilot.airspace.clear_until = NULL;
    }
    sl_fly_guided(&pilot);
    return pilot;
}

static void clearance_skips_no_leg_that_would_hit(void **state)
{
    size_t stopped = 0;
    for (size_t round = 0; round < rounds(3000); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        const sl_scene *scene = random_scene(*state, ground, 1 + random_below(round % 7 ? 5 : 90));
        const sl_filter everything = {0};
        const sl_selector selector = sl_select(*state, scene->entities, &everything);
        const sl_obstacles obstacles = {scene, SL_SHOTS, .entities = &selector,
                                        .extra = scene->entities->entities};
        sl_missile missile = {.speed = 10, .turn_rate = random_between(30, 900)};
        missile.hit_radius = ground->size / 50 * (double)random_below(2);
        missile.guidance = (sl_guidance)random_below(3);
        sl_autopilot pilot = {.context = *state, .missile = &missile};
        pilot.position = random_point(ground);
        pilot.heading = 15 * (double)random_below(24) - 180;
        pilot.end_time = random_between(0, random_below(2) ? 0.05 : 1);
        pilot.track = sl_track_of(*state, obstacles.extra);

        sl_autopilot quick = fly(pilot, &obstacles, false);
        sl_autopilot plain = fly(pilot, &obstacles, true);
        assert_int_equal(quick.is_stopped, plain.is_stopped);
        assert_true(sl_vec_equal(quick.position, plain.position));
        assert_true(quick.heading == plain.heading && quick.time == plain.time);
        stopped += quick.is_stopped && quick.time > 0;
    }
    assert_true(stopped > rounds(3000) / 10);
}

/* For a point entity. The radius is widened by `slack`. */
static bool is_in_reach(sl_context *context, const sl_fuse *fuse, const sl_leg *leg,
                        const sl_entity *entity, double fraction, double slack)
{
    sl_cast_query line = {.from = sl_lerp(leg->from, leg->to, fraction),
                          .to = sl_advance(entity->position, entity->velocity, fraction)};
    sl_hit_list hits;
    assert_ok(sl_cast(context, fuse->scene, &line, &hits));
    return sl_distance(line.from, line.to) <= fuse->radius + slack && hits.count == 0;
}

static void a_fuse_trips_at_the_first_moment_with_a_clear_line(void **state)
{
    enum { SAMPLES = 100 };
    const field *ground = &FIELDS[4];
    size_t delayed = 0;
    for (size_t round = 0; round < rounds(4000); round++) {
        sl_context_reset(*state);
        const sl_fuse fuse = {random_scene(*state, ground, 0), SL_SHOTS, ground->size / 3, 1e-9};
        sl_leg leg = {.from = random_point(ground), .duration = 1};
        leg.to = sl_add(leg.from, random_vector(ground->size / 2));
        sl_hit_list crossed;
        sl_cast_query path = {.from = leg.from, .to = leg.to};
        assert_ok(sl_cast(*state, fuse.scene, &path, &crossed));
        if (crossed.count > 0) {
            continue;
        }
        sl_entity entity = sl_entity_at(sl_add(leg.from, random_vector(ground->size / 2)));
        entity.velocity = random_vector(ground->size / 4 * (double)random_below(2));
        sl_toi toi;
        if (sl_fuse_trips(*state, &fuse, &leg, &entity, &toi)) {
            assert_true(is_in_reach(*state, &fuse, &leg, &entity, toi.distance + 1e-9, 1e-6));
            sl_vec at = sl_lerp(leg.from, leg.to, toi.distance);
            sl_vec target = sl_advance(entity.position, entity.velocity, toi.distance);
            delayed += toi.distance > 0 && sl_distance(at, target) < fuse.radius - 1e-6;
        }
        for (int i = 0; i <= SAMPLES && (double)i / SAMPLES < toi.distance - 1e-9; i++) {
            assert_false(is_in_reach(*state, &fuse, &leg, &entity, (double)i / SAMPLES, -1e-6));
        }
    }
    assert_true(delayed > rounds(4000) / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(many_directions_are_the_same_as_one_at_a_time),
        context_test(a_steady_maneuver_is_what_steering_again_would_choose),
        context_test(clearance_skips_no_leg_that_would_hit),
        context_test(a_fuse_trips_at_the_first_moment_with_a_clear_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
