/* A tick that runs out of memory or work at any point leaves the world as it was, and leaks
 * nothing. */
#include "support/busy_world.h"
#include "support/harness.h"

static ptrdiff_t bytes_held;
static size_t requests, doomed_request = SIZE_MAX;

static bool meter(ptrdiff_t bytes)
{
    if (bytes > 0 && requests++ == doomed_request) {
        return false;
    }
    bytes_held += bytes;
    return true;
}

static sl_world *world_after_two_ticks(sl_context *context)
{
    sl_world *world = NULL;
    sl_world_setup setup = busy_setup(context, 40);
    setup.meter = meter;
    assert_ok(sl_world_create(context, &setup, &world));
    for (size_t i = 0; i < 2; i++) {
        busy_step(context, &world, (sl_crew){0});
    }
    return world;
}

/* In a new context, which has no memory in hand. */
static sl_status try_tick(const sl_world *world, const sl_tick *tick, uint64_t work,
                          uint64_t *digest)
{
    sl_context *context = sl_context_create();
    sl_context_set_meter(context, meter);
    sl_context_set_work(context, work);
    sl_world *next = NULL;
    sl_tick_report report;
    ptrdiff_t bytes_before = bytes_held;
    sl_status status = sl_world_tick(context, world, tick, &next, &report);
    assert_true((status == SL_OK) == (next != NULL));
    *digest = next ? busy_digest(tick, &report) : 0;
    sl_world_release(next);
    sl_context_destroy(context);
    assert_int_equal(bytes_held, bytes_before);
    return status;
}

static void test_any_allocation_of_a_tick_may_fail(void **state)
{
    sl_world *world = world_after_two_ticks(*state);
    sl_tick tick = busy_tick(*state, world);
    uint64_t expected = 0;
    uint64_t digest = 0;
    requests = 0;
    assert_ok(try_tick(world, &tick, UINT64_MAX, &expected));
    size_t count = requests;
    assert_true(count > 20);
    for (doomed_request = 0; doomed_request < count; doomed_request++) {
        requests = 0;
        assert_int_equal(try_tick(world, &tick, UINT64_MAX, &digest), SL_NO_MEMORY);
        assert_ok(try_tick(world, &tick, UINT64_MAX, &digest));
        assert_int_equal(digest, expected);
    }
    doomed_request = SIZE_MAX;
    sl_world_release(world);
    assert_int_equal(bytes_held, 0);
}

static void test_any_allocation_of_a_new_world_may_fail(void **state)
{
    sl_world_setup setup = busy_setup(*state, 40);
    setup.meter = meter;
    sl_status status = SL_NO_MEMORY;
    for (doomed_request = 0; status == SL_NO_MEMORY; doomed_request++) {
        sl_context *context = sl_context_create();
        sl_context_set_meter(context, meter);
        sl_world *world = NULL;
        requests = 0;
        status = sl_world_create(context, &setup, &world);
        sl_context_destroy(context);
        assert_int_equal(bytes_held, world ? sl_world_summarize(world).bytes : 0);
        sl_world_release(world);
    }
    assert_ok(status);
    assert_true(doomed_request > 40);
    doomed_request = SIZE_MAX;
}

static void test_the_work_may_run_out_anywhere(void **state)
{
    sl_world *world = world_after_two_ticks(*state);
    sl_tick tick = busy_tick(*state, world);
    uint64_t expected = 0;
    uint64_t digest = 0;
    assert_ok(try_tick(world, &tick, UINT64_MAX, &expected));
    sl_status status = SL_TOO_EXPENSIVE;
    for (uint64_t work = 0; status == SL_TOO_EXPENSIVE; work += 3 + work / 64) {
        status = try_tick(world, &tick, work, &digest);
    }
    assert_ok(status);
    assert_int_equal(digest, expected);
    sl_world_release(world);
}

static void test_a_long_match_takes_no_more_memory_than_a_short_one(void **state)
{
    sl_world *world = world_after_two_ticks(*state);
    ptrdiff_t early = 0;
    for (size_t i = 0; i < 200; i++) {
        sl_context_reset(*state);
        busy_step(*state, &world, (sl_crew){0});
        early = i == 20 ? bytes_held : early;
    }
    assert_in_range(bytes_held, 1, early * 3 / 2);
    assert_in_range(sl_world_summarize(world).bytes, bytes_held * 3 / 4, bytes_held * 5 / 4);
    sl_world_release(world);
}

static void test_projectiles_that_have_ended_give_their_memory_back(void **state)
{
    enum { SHOTS = 1000 };
    static sl_member shots[SHOTS];
    for (size_t i = 0; i < SHOTS; i++) {
        static const sl_projectile brief = {.lifetime = 0.5};
        shots[i] = (sl_member){.entity = sl_entity_at((sl_vec){0, 0}), .projectile = &brief};
    }
    sl_world *world = NULL;
    const sl_world_setup setup = {.members = shots, .member_count = SHOTS, .meter = meter};
    assert_ok(sl_world_create(*state, &setup, &world));
    ptrdiff_t in_flight = bytes_held;
    for (int time = 1; time <= 2; time++) {
        sl_world *next = NULL;
        assert_ok(sl_world_tick(*state, world, &(sl_tick){.has_time = true, .time = time}, &next,
                                &(sl_tick_report){0}));
        sl_world_release(world);
        world = next;
    }
    assert_in_range(bytes_held, 1, in_flight / 100);
    sl_world_release(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(test_any_allocation_of_a_tick_may_fail),
        context_test(test_any_allocation_of_a_new_world_may_fail),
        context_test(test_the_work_may_run_out_anywhere),
        context_test(test_a_long_match_takes_no_more_memory_than_a_short_one),
        context_test(test_projectiles_that_have_ended_give_their_memory_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
