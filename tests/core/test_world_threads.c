/* Many threads may tick or query one world, and share a tick, with the results of one thread. */
#include <pthread.h>
#include <sched.h>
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

/* Enough projectiles for several tasks. None seeks a lock, for then they would all fly in one. */
static sl_world *create_battle(sl_context *context, double history)
{
    enum { BODIES = 100, SHOTS = 1200 };
    static const sl_homing homing = {.turn_rate = 90, .acquire = SL_ACQUIRE_NONE};
    static const sl_projectile kinds[] = {
        {.restitution = 1, .lifetime = INFINITY},
        {.restitution = 1, .lifetime = 1.5, .blast = 3},
        {.restitution = 1, .lifetime = INFINITY, .homing = &homing},
    };
    sl_world_setup setup = busy_setup(context, BODIES + SHOTS);
    sl_member *members = (sl_member *)setup.members;
    for (size_t i = 0; i < setup.member_count; i++) {
        members[i] = (sl_member){.entity = members[i].entity};
        if (i >= BODIES) {
            members[i].entity.shape = sl_circle((sl_vec){0, 0}, 0.25);
            members[i].entity.velocity = (sl_vec){random_between(-8, 8), random_between(-8, 8)};
            members[i].projectile = &kinds[i % COUNT(kinds)];
            members[i].projectile_state = (sl_projectile_state){
                .bounces = 2, .pierce = 1, .target = sl_id_number(i % BODIES)};
        }
    }
    setup.history = history;
    sl_world *world = NULL;
    assert_ok(sl_world_create(context, &setup, &world));
    return world;
}

/* Replaces the world with the one a second later, and returns a digest of the events. */
static uint64_t fly(sl_context *context, sl_world **world, sl_tick tick)
{
    tick.has_time = true;
    tick.time = sl_world_summarize(*world).time + 1;
    sl_world *next = NULL;
    sl_tick_report report;
    assert_ok(sl_world_tick(context, *world, &tick, &next, &report));
    assert_true(report.projectiles.count > 0);
    uint64_t digest = busy_digest(&tick, &report);
    sl_world_release(*world);
    *world = next;
    return digest;
}

static void test_a_crew_changes_no_flight(void **state)
{
    sl_world *world = create_battle(*state, 4);
    sl_world *plain = sl_world_retain(world);
    size_t calls = 0;
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(fly(*state, &world, (sl_tick){.crew = {run_crew, &calls}}),
                         fly(*state, &plain, (sl_tick){0}));
    }
    assert_int_equal(calls, 3);
    sl_world_release(world);
    sl_world_release(plain);
}

static size_t count_pairs(sl_context *context, const sl_world *world)
{
    const sl_filter everything = {.has_layers = true,
                                  .layers = sl_world_member(world, 0).entity.layers};
    const sl_scene *scene = NULL;
    sl_pair_list pairs;
    assert_ok(sl_world_indexed_scene(context, world, &scene));
    assert_ok(sl_overlapping_pairs(context, scene, &everything, &pairs));
    return pairs.count;
}

typedef struct query_race {
    const sl_world *world;
    atomic_size_t arrived, pair_count;
} query_race;

/* The threads start together, so that more than one is likely to build the index. */
static void *query_in_race(void *argument)
{
    query_race *shared = argument;
    sl_context *context = sl_context_create();
    shared->arrived++;
    while (shared->arrived < THREADS) {
        sched_yield();
    }
    shared->pair_count += count_pairs(context, shared->world);
    sl_context_destroy(context);
    return NULL;
}

static void test_threads_may_all_be_first_to_query_a_deferred_index(void **state)
{
    sl_world *world = create_battle(*state, 0);
    sl_world *plain = sl_world_retain(world);
    for (size_t i = 0; i < 3; i++) {
        fly(*state, &world, (sl_tick){.defer_index = true});
        fly(*state, &plain, (sl_tick){0});
        query_race shared = {.world = world};
        run_on_threads(query_in_race, &shared);
        assert_true(shared.pair_count > 0);
        assert_int_equal(shared.pair_count, THREADS * count_pairs(*state, plain));
    }
    sl_world_release(world);
    sl_world_release(plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(test_a_crew_changes_no_result),
        context_test(test_threads_may_each_go_on_from_one_world),
        context_test(test_a_crew_changes_no_flight),
        context_test(test_threads_may_all_be_first_to_query_a_deferred_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
