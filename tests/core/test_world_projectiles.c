/* The shortcuts of a tick with projectiles change none of its results. */
#include "support/busy_world.h"
#include "support/harness.h"
#include "support/random.h"

enum { WALLS = 60, FIRST_SHOT_ID = 1 << 20 };

#define TICK_SECONDS 0.0625

static const field GROUND = {{0, 0}, 40, 0};

static const sl_projectile RICOCHET = {.restitution = 1, .lifetime = INFINITY};
static const sl_projectile GRENADE = {.restitution = 1, .lifetime = 0.3, .blast = 3};

static sl_vec random_vector(double limit)
{
    return (sl_vec){random_between(-limit, limit), random_between(-limit, limit)};
}

static sl_member shot_of(sl_context *context, const sl_projectile *kind, uint64_t id)
{
    sl_member shot = {.entity = sl_entity_at(random_entities(context, &GROUND, 1, 1)->position),
                      .projectile = kind,
                      .projectile_state = {.bounces = 1000, .pierce = id % 2}};
    shot.entity.id = sl_id_number(id);
    shot.entity.velocity = random_vector(id % 5 ? 8 : 200);
    shot.entity.shape = sl_circle((sl_vec){0, 0}, 0.125 * (double)(id % 3));
    return shot;
}

/* The shots come first, so that one that ends changes the index of every body. */
static sl_world_setup setup_of(sl_context *context, size_t shot_count, size_t body_count)
{
    sl_member *members = sl_context_allocate(context, shot_count + body_count + 1, sizeof *members);
    for (size_t i = 0; i < shot_count; i++) {
        members[i] =
            shot_of(context, i % 4 || !body_count ? &RICOCHET : &GRENADE, FIRST_SHOT_ID + i);
    }
    for (size_t i = 0; i < body_count; i++) {
        members[shot_count + i] = (sl_member){.entity = *random_entities(context, &GROUND, 1, 1)};
        members[shot_count + i].entity.id = sl_id_number(i);
    }
    return (sl_world_setup){.walls = random_walls(context, &GROUND, WALLS, 4),
                            .wall_count = WALLS,
                            .members = members,
                            .member_count = shot_count + body_count};
}

static sl_world *create(sl_context *context, sl_world_setup setup)
{
    sl_world *world = NULL;
    assert_ok(sl_world_create(context, &setup, &world));
    return world;
}

/* Returns a digest of the events. */
static uint64_t step(sl_context *context, sl_world **world, sl_tick tick, size_t *ended_count)
{
    tick.has_time = true;
    tick.time = sl_world_summarize(*world).time + TICK_SECONDS;
    sl_world *next = NULL;
    sl_tick_report report;
    assert_ok(sl_world_tick(context, *world, &tick, &next, &report));
    for (size_t i = 0; i < report.projectiles.count; i++) {
        *ended_count += report.projectiles.items[i].ended;
    }
    uint64_t digest = busy_digest(&tick, &report) + report.located.count;
    sl_world_release(*world);
    *world = next;
    return digest;
}

static void assert_reflected(sl_context *context, const sl_world *world, const sl_entity *before,
                             const sl_entity *after)
{
    const sl_reflect_query query = {.position = before->position,
                                    .velocity = before->velocity,
                                    .dt = TICK_SECONDS,
                                    .radius = after->shape.radius,
                                    .restitution = 1,
                                    .max_bounces = 1000,
                                    .channel = SL_SHOTS};
    sl_reflection path;
    assert_ok(sl_reflect(context, sl_world_scene(world), &query, &path));
    assert_memory_equal(&path.position, &after->position, sizeof(sl_vec));
}

static void test_each_tick_of_a_flight_is_a_reflection_whatever_the_game_changes(void **state)
{
    enum { SHOTS = 100, TICKS = 60 };
    sl_world *world = create(*state, setup_of(*state, SHOTS, 0));
    for (size_t number = 0; number < TICKS; number++) {
        sl_entity before[SHOTS];
        for (size_t i = 0; i < SHOTS; i++) {
            before[i] = sl_world_member(world, i).entity;
        }
        sl_member_change changes[] = {{{.entity = before[number]}, SL_SET_VELOCITY, false},
                                      {{.entity = before[number + 1]}, SL_SET_POSITION, false},
                                      {{.entity = before[number + 2]}, SL_SET_SHAPE, false}};
        changes[0].member.entity.velocity = before[number].velocity = random_vector(8);
        changes[1].member.entity.position = before[number + 1].position = random_vector(20);
        changes[2].member.entity.shape = sl_circle((sl_vec){0, 0}, 0.75);
        sl_wall_change door = {*random_walls(*state, &GROUND, 1, 16), ~0U};
        door.wall.id = sl_id_number(number);
        const sl_tick tick = {.upsert = changes,
                              .upsert_count = COUNT(changes),
                              .upsert_walls = &door,
                              .upsert_wall_count = number % 12 == 11};
        step(*state, &world, tick, &(size_t){0});
        assert_int_equal(sl_world_summarize(world).member_count, SHOTS);
        for (size_t i = 0; i < SHOTS; i++) {
            const sl_entity after = sl_world_member(world, i).entity;
            assert_reflected(*state, world, &before[i], &after);
        }
    }
    sl_world_release(world);
}

/* A world with a rocket indexes every target, and flies its projectiles in one task. */
static sl_world *with_idle_rocket(sl_context *context, sl_world_setup setup)
{
    static const sl_homing blind = {.range = 0};
    static const sl_projectile rocket = {.lifetime = INFINITY, .homing = &blind};
    sl_member *members = (sl_member *)setup.members;
    members[setup.member_count++] =
        (sl_member){.entity = sl_entity_at((sl_vec){1e6, 0}), .projectile = &rocket};
    return create(context, setup);
}

static void run_backwards(void *calls, size_t count, sl_task *task, void *job)
{
    ++*(size_t *)calls;
    while (count-- > 0) {
        sl_context *context = sl_context_create();
        task(job, count, context);
        sl_context_destroy(context);
    }
}

/* Returns how often the crew was called. */
static size_t compare_with_idle_rocket(sl_context *context, size_t shot_count, size_t body_count)
{
    const sl_world_setup setup = setup_of(context, shot_count, body_count);
    sl_world *world = create(context, setup);
    sl_world *plain = with_idle_rocket(context, setup);
    size_t calls = 0;
    size_t ended_count = 0;
    for (size_t number = 0; number < 8; number++) {
        sl_member_change runner = {.fields = SL_SET_POSITION};
        runner.member.entity = (sl_entity){.id = sl_id_number(0), .position = random_vector(40)};
        sl_tick tick = {.upsert = &runner, .upsert_count = 1};
        uint64_t expected = step(context, &plain, tick, &ended_count);
        tick.crew = (sl_crew){run_backwards, &calls};
        assert_int_equal(step(context, &world, tick, &(size_t){0}), expected);
    }
    assert_true(ended_count > shot_count / 4);
    sl_world_release(world);
    sl_world_release(plain);
    return calls;
}

static void test_leaving_out_the_targets_beyond_reach_changes_no_event(void **state)
{
    compare_with_idle_rocket(*state, 60, 600);
}

static void test_flying_in_tasks_changes_no_event(void **state)
{
    assert_true(compare_with_idle_rocket(*state, 1200, 60) > 0);
}

static void assert_same_members(sl_context *context, const sl_world *world, const sl_world *plain)
{
    size_t count = sl_world_summarize(plain).member_count;
    assert_int_equal(sl_world_summarize(world).member_count, count);
    const sl_scene *scene = NULL;
    assert_ok(sl_world_indexed_scene(context, world, &scene));
    for (size_t i = 0; i < count; i++) {
        const sl_member member = sl_world_member(world, i);
        const sl_member expected = sl_world_member(plain, i);
        assert_int_equal(member.entity.id.number, expected.entity.id.number);
        assert_int_equal(member.projectile_state.bounces, expected.projectile_state.bounces);
        assert_memory_equal(&sl_scene_entity(scene, member.entity.id)->position,
                            &expected.entity.position, sizeof(sl_vec));
    }
    sl_pair_list pairs;
    sl_pair_list expected;
    assert_ok(sl_overlapping_pairs(context, scene, &(sl_filter){0}, &pairs));
    assert_ok(sl_overlapping_pairs(context, sl_world_scene(plain), &(sl_filter){0}, &expected));
    assert_int_equal(pairs.count, expected.count);
    for (uint64_t i = 0; i < count; i++) {
        sl_id id = sl_id_number(FIRST_SHOT_ID + i);
        assert_int_equal(!sl_scene_entity(scene, id), !sl_scene_entity(sl_world_scene(plain), id));
    }
}

static void test_deferring_the_index_changes_no_result(void **state)
{
    enum { SHOTS = 40 };
    const sl_world_setup setup = setup_of(*state, SHOTS, 200);
    sl_world *world = create(*state, setup);
    sl_world *plain = create(*state, setup);
    size_t ended_count = 0;
    for (size_t number = 0; number < 20; number++) {
        const sl_member_change shot = {shot_of(*state, &GRENADE, FIRST_SHOT_ID + 2 * number), ~0U,
                                       false};
        sl_tick tick = {.upsert = &shot, .upsert_count = 1, .locate = &(sl_filter){0}};
        uint64_t expected = step(*state, &plain, tick, &ended_count);
        tick.defer_index = number % 7 != 6;
        assert_int_equal(step(*state, &world, tick, &(size_t){0}), expected);
        assert_same_members(*state, world, plain);
    }
    assert_true(ended_count > SHOTS / 2);
    sl_world_release(world);
    sl_world_release(plain);
}

static ptrdiff_t bytes_held;
static size_t requests_left = SIZE_MAX;

static bool meter(ptrdiff_t bytes)
{
    if (bytes > 0 && requests_left-- == 0) {
        return false;
    }
    bytes_held += bytes;
    return true;
}

static void test_a_deferred_index_that_is_refused_memory_can_be_built_later(void **state)
{
    sl_world_setup setup = setup_of(*state, 40, 200);
    setup.meter = meter;
    sl_world *world = create(*state, setup);
    for (size_t ended_count = 0; ended_count == 0;) {
        step(*state, &world, (sl_tick){.defer_index = true}, &ended_count);
    }
    ptrdiff_t bytes_before = bytes_held;
    const sl_scene *scene = NULL;
    size_t allowed = 0;
    for (; !scene; allowed++) {
        assert_int_equal(bytes_held, bytes_before);
        requests_left = allowed;
        sl_status status = sl_world_indexed_scene(*state, world, &scene);
        assert_int_equal(status, scene ? SL_OK : SL_NO_MEMORY);
    }
    assert_true(allowed > 2);
    assert_int_equal(sl_world_summarize(world).bytes, bytes_held);
    sl_world_release(world);
    assert_int_equal(bytes_held, 0);
}

static void test_a_large_world_reuses_only_memory_that_nothing_reads(void **state)
{
    sl_world_setup setup = setup_of(*state, 0, 30000);
    setup.meter = meter;
    requests_left = SIZE_MAX;
    sl_world *world = create(*state, setup);
    const sl_id id = sl_id_number(1);
    sl_member_change still = {shot_of(*state, &RICOCHET, id.number), ~0U, false};
    still.member.projectile = NULL;
    const sl_entity *places[6];
    sl_world *held = NULL;
    for (size_t i = 0; i < COUNT(places); i++) {
        still.member.entity.position.x = (double)i;
        step(*state, &world, (sl_tick){.upsert = &still, .upsert_count = 1}, &(size_t){0});
        places[i] = sl_scene_entity(sl_world_scene(world), id);
        held = i == 2 ? sl_world_retain(world) : held;
    }
    assert_ptr_equal(places[3], places[1]);
    assert_ptr_not_equal(places[4], places[2]);
    assert_true(sl_scene_entity(sl_world_scene(held), id)->position.x == 2);
    sl_world_release(held);
    ptrdiff_t with_spare = bytes_held;
    assert_int_equal(sl_world_summarize(world).bytes, with_spare);
    size_t spare_bytes = sl_world_spare_bytes(world);
    assert_true(sl_world_drop_spare(world) && !sl_world_drop_spare(world));
    assert_true(bytes_held < with_spare);
    assert_int_equal(with_spare - bytes_held, spare_bytes);
    assert_int_equal(sl_world_spare_bytes(world), 0);
    assert_int_equal(sl_world_summarize(world).bytes, bytes_held);
    sl_world_release(world);
    assert_int_equal(bytes_held, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(test_each_tick_of_a_flight_is_a_reflection_whatever_the_game_changes),
        context_test(test_leaving_out_the_targets_beyond_reach_changes_no_event),
        context_test(test_flying_in_tasks_changes_no_event),
        context_test(test_deferring_the_index_changes_no_result),
        context_test(test_a_deferred_index_that_is_refused_memory_can_be_built_later),
        context_test(test_a_large_world_reuses_only_memory_that_nothing_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
