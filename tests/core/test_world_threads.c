/* Many threads may tick one world, and share each tick, with the results that one would get. */
#include <pthread.h>
#include <stdatomic.h>

#include "support/busy_world.h"
#include "support/harness.h"
#include "support/random.h"

enum { THREADS = 3, TICKS = 6, MEMBERS = 600 };

static void run_on_threads(void *(*run)(void *), void *argument)
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, run, argument), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
}

typedef struct shared_tasks {
    sl_task *task;
    void *job;
    size_t count;
    atomic_size_t taken;
} shared_tasks;

static void *take_tasks(void *argument)
{
    shared_tasks *tasks = argument;
    sl_context *context = sl_context_create();
    for (size_t number = tasks->taken++; number < tasks->count; number = tasks->taken++) {
        tasks->task(tasks->job, tasks->count - 1 - number, context);
    }
    sl_context_destroy(context);
    return NULL;
}

static void run_crew(void *calls, size_t count, sl_task *task, void *job)
{
    ++*(size_t *)calls;
    run_on_threads(take_tasks, &(shared_tasks){task, job, count, 0});
}

/* Plays the same ticks from the same start, and sums up the reports, the past and the work. */
static uint64_t play(sl_world *start, sl_crew crew)
{
    random_seed(7);
    sl_context *context = sl_context_create();
    sl_world *world = sl_world_retain(start);
    uint64_t digest = 0;
    for (size_t i = 0; i < TICKS; i++) {
        digest += busy_step(context, &world, crew);
        const sl_scene *past = NULL;
        sl_pair_list pairs;
        assert_ok(sl_world_rewind(context, world, &(double){0.5}, &past));
        assert_ok(sl_overlapping_pairs(context, past, &(sl_filter){0}, &pairs));
        digest += pairs.count;
    }
    digest += sl_context_work_left(context);
    sl_world_release(world);
    sl_context_destroy(context);
    return digest;
}

static sl_world *create_world(sl_context *context)
{
    sl_world *world = NULL;
    sl_world_setup setup = busy_setup(context, MEMBERS);
    assert_ok(sl_world_create(context, &setup, &world));
    return world;
}

static void test_a_crew_changes_no_result(void **state)
{
    sl_world *start = create_world(*state);
    size_t calls = 0;
    assert_int_equal(play(start, (sl_crew){run_crew, &calls}), play(start, (sl_crew){0}));
    assert_true(calls >= TICKS);
    sl_world_release(start);
}

typedef struct race {
    sl_world *start;
    uint64_t expected;
    atomic_size_t agreed;
} race;

static void *play_in_race(void *argument)
{
    race *shared = argument;
    shared->agreed += play(shared->start, (sl_crew){0}) == shared->expected;
    sl_world_release(shared->start);
    return NULL;
}

static void test_threads_may_each_go_on_from_one_world(void **state)
{
    race shared = {.start = create_world(*state)};
    shared.expected = play(shared.start, (sl_crew){0});
    for (size_t i = 1; i < THREADS; i++) {
        sl_world_retain(shared.start);
    }
    run_on_threads(play_in_race, &shared);
    assert_int_equal(shared.agreed, THREADS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(test_a_crew_changes_no_result),
        context_test(test_threads_may_each_go_on_from_one_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
