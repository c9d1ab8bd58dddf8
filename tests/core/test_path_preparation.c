/* What preparing for paths costs and keeps, measured in work and bytes rather than in time. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "support/harness.h"

enum { SIDE = 10, BLOCKS = SIDE * SIDE, DOORS = 2 * SIDE, PITCH = 5, THREADS = 4 };

static const sl_traveler WALKER = {.radius = 0.4};

typedef struct account {
    atomic_ptrdiff_t bytes;
    ptrdiff_t limit;
    sl_budget budget;
} account;

static bool charge(void *owner, ptrdiff_t bytes)
{
    account *books = owner;
    if (bytes > 0 && books->bytes + bytes > books->limit) {
        return false;
    }
    books->bytes += bytes;
    return true;
}

static void open_account(account *books, sl_context *context, ptrdiff_t limit)
{
    *books = (account){.limit = limit, .budget = {charge, books}};
    sl_context_set_cache_budget(context, &books->budget);
}

static sl_id door_id(size_t door)
{
    return sl_id_number(1000 + door);
}

/* Rows of blocks, each shifted against the last. The first four doors shut in one crossing. */
static sl_map *make_town(sl_context *context)
{
    sl_wall walls[BLOCKS + DOORS];
    for (size_t i = 0; i < BLOCKS; i++) {
        size_t row = i / SIDE;
        sl_vec low = {(double)(i % SIDE * PITCH + (row < 2 ? 0 : row * row % 3)),
                      (double)row * PITCH};
        walls[i] = sl_wall_of((sl_shape){0});
        assert_ok(sl_box(context, low, sl_add(low, (sl_vec){3, 3}), &walls[i].shape));
    }
    const sl_vec crossing[] = {{3, 3}, {5, 3}, {5, 5}, {3, 5}};
    for (size_t i = 0; i < DOORS; i++) {
        sl_vec corner = sl_shape_bounds(&walls[i * 4 + 1].shape).max;
        walls[BLOCKS + i] = sl_wall_of(i < 4 ? sl_segment(crossing[i], crossing[(i + 1) % 4])
                                             : sl_segment(corner, sl_add(corner, (sl_vec){2, 0})));
        walls[BLOCKS + i].id = door_id(i);
    }
    sl_map *map = NULL;
    assert_ok(sl_map_create(context, walls, COUNT(walls), &map));
    return map;
}

static sl_path_query errand(sl_vec to)
{
    return (sl_path_query){{44, 49}, to, WALKER, .range = INFINITY};
}

static const sl_vec FAR_GOAL = {9, 4};
static const sl_vec SHUT_IN = {4, 4};

static uint64_t work_of(sl_context *context, const sl_scene *scene, sl_vec goal, sl_path *path)
{
    sl_path_query query = errand(goal);
    sl_context_set_work(context, UINT64_MAX);
    assert_ok(sl_find_path(context, scene, &query, path));
    return UINT64_MAX - sl_context_work_left(context);
}

static bool paths_equal(const sl_path *first, const sl_path *second)
{
    return first->outcome == second->outcome && first->point_count == second->point_count &&
           memcmp(first->points, second->points, first->point_count * sizeof(sl_vec)) == 0;
}

static void searches_prepare_a_map_until_it_is_dropped(void **state)
{
    account books;
    open_account(&books, *state, PTRDIFF_MAX);
    sl_map *map = make_town(*state);
    const sl_scene *scene = scene_of(*state, (sl_scene_parts){.map = map});
    sl_path first;
    sl_path later;
    uint64_t unprepared = work_of(*state, scene, FAR_GOAL, &first);
    assert_int_equal(first.outcome, SL_PATH_FOUND);
    for (size_t i = 0; i < 8; i++) {
        work_of(*state, scene, FAR_GOAL, &later);
        assert_true(paths_equal(&first, &later));
    }
    assert_true(work_of(*state, scene, FAR_GOAL, &later) < unprepared / 20);
    assert_true(books.bytes > 0);

    assert_true(sl_map_drop_prepared(map));
    assert_false(sl_map_drop_prepared(map));
    assert_int_equal(books.bytes, 0);
    assert_int_equal(work_of(*state, scene, FAR_GOAL, &later), unprepared);
    sl_map_release(map);
    assert_int_equal(books.bytes, 0);
}

static void a_small_budget_changes_no_answer(void **state)
{
    sl_map *map = make_town(*state);
    const sl_scene *scene = scene_of(*state, (sl_scene_parts){.map = map});
    sl_path expected;
    work_of(*state, scene, FAR_GOAL, &expected);
    for (ptrdiff_t limit = 0; limit < 1 << 20; limit = 3 * limit + 1000) {
        sl_map_drop_prepared(map);
        account books;
        open_account(&books, *state, limit);
        assert_ok(sl_prepare_paths(*state, scene, &WALKER));
        sl_path path;
        work_of(*state, scene, FAR_GOAL, &path);
        assert_true(paths_equal(&path, &expected));
        assert_int_equal(sl_context_error(*state)->status, SL_OK);
        sl_map_drop_prepared(map);
        assert_int_equal(books.bytes, 0);
    }
    sl_map_release(map);
}

static void open_door(sl_context *context, sl_world **world, sl_id id)
{
    sl_wall_change change = {{id, .open = true}, SL_SET_WALL_OPEN};
    sl_tick tick = {.upsert_walls = &change, .upsert_wall_count = 1};
    sl_world *before = *world;
    sl_tick_report report;
    assert_ok(sl_world_tick(context, before, &tick, world, &report));
    sl_world_release(before);
}

static void worlds_share_it_and_no_change_starts_it_again(void **state)
{
    account books;
    open_account(&books, *state, PTRDIFF_MAX);
    sl_map *map = make_town(*state);
    assert_ok(sl_prepare_paths(*state, scene_of(*state, (sl_scene_parts){.map = map}), &WALKER));
    ptrdiff_t prepared = books.bytes;
    sl_world *world = NULL;
    assert_ok(sl_world_create(*state, &(sl_world_setup){.map = map}, &world));
    sl_path path;
    uint64_t usual = work_of(*state, sl_world_scene(world), FAR_GOAL, &path);
    assert_true(work_of(*state, sl_world_scene(world), SHUT_IN, &path) < 3 * usual);
    assert_int_equal(path.outcome, SL_PATH_BLOCKED);
    for (size_t door = 0; door < DOORS; door++) {
        open_door(*state, &world, door_id(door));
        assert_true(work_of(*state, sl_world_scene(world), FAR_GOAL, &path) < 2 * usual);
    }
    work_of(*state, sl_world_scene(world), SHUT_IN, &path);
    assert_int_equal(path.outcome, SL_PATH_FOUND);

    open_door(*state, &world, sl_id_number(0)); /* a whole block */
    work_of(*state, sl_world_scene(world), (sl_vec){1, 1}, &path);
    assert_int_equal(path.outcome, SL_PATH_FOUND);
    assert_int_equal(books.bytes, prepared);
    sl_world_release(world);
    sl_map_release(map);
}

static void searches_past_a_missing_building_become_quick_again(void **state)
{
    account books;
    open_account(&books, *state, PTRDIFF_MAX);
    sl_map *map = make_town(*state);
    const sl_scene *whole = scene_of(*state, (sl_scene_parts){.map = map});
    assert_ok(sl_prepare_paths(*state, whole, &WALKER));
    sl_path before;
    uint64_t usual = work_of(*state, whole, FAR_GOAL, &before);
    sl_world *world = NULL;
    assert_ok(sl_world_create(*state, &(sl_world_setup){.map = map}, &world));
    sl_path first;
    sl_path path;
    for (size_t block = 44; block <= 55; block += SIDE + 1) {
        open_door(*state, &world, sl_id_number(block));
        const sl_scene *scene = sl_world_scene(world);
        assert_true(work_of(*state, scene, (sl_vec){34, 44}, &path) < usual); /* far from it */
        assert_true(work_of(*state, scene, FAR_GOAL, &first) > 4 * usual);
        for (size_t i = 0; i < 100; i++) {
            work_of(*state, scene, FAR_GOAL, &path);
            assert_true(paths_equal(&path, &first));
        }
        assert_true(work_of(*state, scene, FAR_GOAL, &path) < 2 * usual);
    }
    assert_true(first.length < before.length);
    assert_int_equal(work_of(*state, whole, FAR_GOAL, &path), usual);
    assert_true(paths_equal(&path, &before));
    sl_world_release(world);
    sl_map_release(map);
    assert_int_equal(books.bytes, 0);
}

static void a_short_range_makes_a_short_search(void **state)
{
    sl_wall walls[BLOCKS];
    sl_map *town = make_town(*state);
    size_t count = 0;
    memcpy(walls, sl_map_walls(town, &count), sizeof walls);
    sl_map *map = NULL;
    assert_ok(sl_map_create(*state, walls, BLOCKS, &map));
    const sl_scene *scene = scene_of(*state, (sl_scene_parts){.map = map});
    assert_ok(sl_prepare_paths(*state, scene, &WALKER));
    sl_path path;
    uint64_t usual = work_of(*state, scene, FAR_GOAL, &path);
    sl_path_query query = errand(FAR_GOAL);
    query.range = 10;
    sl_context_set_work(*state, usual / 2);
    assert_ok(sl_find_path(*state, scene, &query, &path));
    assert_int_equal(path.outcome, SL_PATH_TOO_LONG);
    sl_map_release(map);
    sl_map_release(town);
}

static uint64_t work_of_hearing(sl_context *context, const sl_map *map, sl_vec position)
{
    sl_entity guard = sl_entity_at(position);
    const sl_scene *scene = scene_of(context, (sl_scene_parts){map, NULL, 0, &guard, 1});
    sl_hearing_query sound = {{44, 49}, WALKER, .range = 100};
    sl_listener_list reached;
    assert_ok(sl_prepare_paths(context, scene, &WALKER));
    sl_context_set_work(context, UINT64_MAX);
    assert_ok(sl_hear(context, scene, &sound, &reached));
    assert_int_equal(reached.count, 1);
    return UINT64_MAX - sl_context_work_left(context);
}

static void a_listener_in_plain_view_needs_no_search(void **state)
{
    sl_map *map = make_town(*state);
    uint64_t hidden = work_of_hearing(*state, map, FAR_GOAL);
    assert_true(work_of_hearing(*state, map, (sl_vec){9, 49}) < hidden / 20);
    sl_map_release(map);
}

static void a_search_stops_when_its_work_runs_out(void **state)
{
    sl_map *map = make_town(*state);
    const sl_scene *scene = scene_of(*state, (sl_scene_parts){.map = map});
    sl_path_query query = errand(SHUT_IN);
    query.partial = true;
    sl_path path;
    size_t refusals = 0;
    for (uint64_t work = 1;; work += work / 2 + 1, refusals++) {
        sl_context_set_work(*state, work);
        sl_status status = sl_find_path(*state, scene, &query, &path);
        if (status == SL_OK) {
            break;
        }
        assert_int_equal(status, SL_TOO_EXPENSIVE);
    }
    assert_true(refusals > 20);
    assert_near(sl_distance(path.points[path.point_count - 1], SHUT_IN), 1.4, 1e-9);
    sl_map_release(map);
}

static void a_search_stops_when_its_memory_runs_out(void **state)
{
    sl_map *map = make_town(*state);
    sl_entity guard = sl_entity_at(FAR_GOAL);
    const sl_scene *scene = scene_of(*state, (sl_scene_parts){map, NULL, 0, &guard, 1});
    sl_path_query query = errand(SHUT_IN);
    query.partial = true;
    sl_hearing_query sound = {query.from, WALKER, .range = 200};
    bool is_enough = false;
    for (size_t limit = 1024; !is_enough; limit += limit / 2) {
        sl_context *context = sl_context_create();
        sl_context_set_memory_limit(context, limit);
        sl_path path;
        sl_listener_list reached;
        sl_status statuses[] = {sl_find_path(context, scene, &query, &path),
                                sl_hear(context, scene, &sound, &reached)};
        assert_true(statuses[0] == SL_TOO_EXPENSIVE || path.outcome == SL_PATH_BLOCKED);
        assert_true(statuses[1] == SL_TOO_EXPENSIVE || reached.count == 1);
        is_enough = statuses[0] == SL_OK && statuses[1] == SL_OK;
        sl_context_destroy(context);
    }
    sl_map_release(map);
}

typedef struct race {
    const sl_scene *scene;
    sl_path expected;
    atomic_size_t searches, mistakes;
} race;

static void *search_and_drop(void *subject)
{
    race *shared = subject;
    sl_context *context = sl_context_create();
    sl_path_query query = errand(FAR_GOAL);
    for (size_t i = 0; i < 8; i++) {
        sl_path path;
        shared->mistakes += sl_find_path(context, shared->scene, &query, &path) != SL_OK ||
                            !paths_equal(&path, &shared->expected);
        sl_context_reset(context);
        if (++shared->searches % 14 == 0) {
            sl_scene_drop_prepared(shared->scene);
        }
    }
    sl_context_destroy(context);
    return NULL;
}

static void threads_prepare_search_and_drop_at_once(void **state)
{
    sl_map *map = make_town(*state);
    race shared = {.scene = scene_of(*state, (sl_scene_parts){.map = map})};
    work_of(*state, shared.scene, FAR_GOAL, &shared.expected);
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, search_and_drop, &shared), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    assert_int_equal(shared.mistakes, 0);
    sl_map_release(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(searches_prepare_a_map_until_it_is_dropped),
        context_test(a_small_budget_changes_no_answer),
        context_test(worlds_share_it_and_no_change_starts_it_again),
        context_test(searches_past_a_missing_building_become_quick_again),
        context_test(a_short_range_makes_a_short_search),
        context_test(a_listener_in_plain_view_needs_no_search),
        context_test(a_search_stops_when_its_work_runs_out),
        context_test(a_search_stops_when_its_memory_runs_out),
        context_test(threads_prepare_search_and_drop_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
