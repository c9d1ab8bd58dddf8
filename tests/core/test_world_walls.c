/* Changing a few of a world's walls costs work and memory for those few, not for all. */
#include "support/harness.h"
#include "support/random.h"

enum { TICKS = 1500, CHANGES_PER_TICK = 3 };

static sl_wall random_segment(uint64_t id)
{
    sl_vec a = {random_between(0, 4000), random_between(0, 4000)};
    sl_wall wall = sl_wall_of(sl_segment(a, sl_add(a, (sl_vec){random_between(1, 30), 10})));
    wall.id = sl_id_number(id);
    return wall;
}

static sl_world *create_world(sl_context *context, size_t count, double history)
{
    sl_wall *walls = sl_context_allocate(context, count, sizeof *walls);
    for (size_t i = 0; i < count; i++) {
        walls[i] = random_segment(i);
    }
    sl_world_setup setup = {.walls = walls, .wall_count = count, .history = history};
    sl_world *world = NULL;
    assert_ok(sl_map_create(context, NULL, 0, &setup.map));
    assert_ok(sl_world_create(context, &setup, &world));
    sl_map_release(setup.map);
    return world;
}

/* Upserts walls with ids from `first_id` on. Returns the work that the tick took. */
static uint64_t upsert_walls(sl_context *context, sl_world **world, uint64_t first_id, size_t count)
{
    sl_wall_change changes[CHANGES_PER_TICK];
    for (size_t i = 0; i < count; i++) {
        changes[i] = (sl_wall_change){random_segment(first_id + i), SL_SET_WALL_SHAPE};
    }
    sl_tick tick = {.has_time = true,
                    .time = sl_world_summarize(*world).time + 1.0 / 60,
                    .upsert_walls = changes,
                    .upsert_wall_count = count};
    sl_world *next = NULL;
    sl_tick_report report;
    sl_context_reset(context);
    sl_context_set_work(context, UINT64_MAX);
    assert_ok(sl_world_tick(context, *world, &tick, &next, &report));
    sl_world_release(*world);
    *world = next;
    return UINT64_MAX - sl_context_work_left(context);
}

static uint64_t work_of_changes_among(sl_context *context, size_t count)
{
    sl_world *world = create_world(context, count, 0);
    uint64_t work = 0;
    for (size_t i = 0; i < TICKS; i++) {
        work +=
            upsert_walls(context, &world, random_below(count - CHANGES_PER_TICK), CHANGES_PER_TICK);
    }
    assert_int_equal(sl_world_summarize(world).wall_count, count);
    assert_int_equal(sl_world_summarize(world).own_edge_count, count);
    sl_world_release(world);
    return work;
}

static void test_a_hundred_times_the_walls_take_under_five_times_the_work(void **state)
{
    uint64_t among_few = work_of_changes_among(*state, 200);
    assert_in_range(work_of_changes_among(*state, 20000), 1, 5 * among_few);
}

static void test_history_shares_the_walls_that_did_not_change(void **state)
{
    enum { WALLS = 2000 };
    sl_world *world = create_world(*state, WALLS, 1);
    size_t first_bytes = sl_world_summarize(world).bytes;
    for (size_t i = 0; i < 400; i++) {
        upsert_walls(*state, &world, WALLS + i, 1);
        /* Each of the 60 frames would take `first_bytes` if they shared nothing. */
        assert_in_range(sl_world_summarize(world).history_bytes, 1, 4 * first_bytes);
    }
    sl_world_release(world);
}

static void test_removed_walls_give_their_memory_back(void **state)
{
    enum { WALLS = 5000, KEPT = 50 };
    sl_world *world = create_world(*state, WALLS, 0);
    size_t first_bytes = sl_world_summarize(world).bytes;
    for (uint64_t number = KEPT; number < WALLS; number++) {
        sl_id id = sl_id_number(number);
        sl_world *next = NULL;
        sl_tick_report report;
        assert_ok(
            sl_world_tick(*state, world, &(sl_tick){.remove_walls = {&id, 1}}, &next, &report));
        sl_world_release(world);
        world = next;
    }
    assert_int_equal(sl_world_summarize(world).wall_count, KEPT);
    assert_in_range(sl_world_summarize(world).bytes, 1, first_bytes / 20);
    sl_world_release(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(test_a_hundred_times_the_walls_take_under_five_times_the_work),
        context_test(test_history_shares_the_walls_that_did_not_change),
        context_test(test_removed_walls_give_their_memory_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
