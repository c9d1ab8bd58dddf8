#include "support/harness.h"
#include "support/tour.h"

#include <pthread.h>

enum { THREADS = 4 };

typedef struct tourist {
    const landscape *land;
    sl_map *map;
    uint64_t hash;
    sl_status status;
} tourist;

static void *go_on_tour(void *argument)
{
    tourist *visitor = argument;
    sl_context *context = sl_context_create();
    visitor->status = tour(context, visitor->land, 7, 60, &visitor->hash);
    sl_context_destroy(context);
    sl_map_release(visitor->map);
    return NULL;
}

static void many_threads_query_one_scene_and_the_last_frees_its_map(void **state)
{
    landscape land = random_landscape(*state, 0, 600, 400);
    sl_map *map = NULL;
    assert_ok(sl_map_create(*state, land.walls, 500, &map));
    land.scene = scene_of(*state, (sl_scene_parts){map, land.walls + 500, 100, land.entities, 400});
    tourist alone = {.land = &land};
    go_on_tour(&alone);
    assert_ok(alone.status);

    tourist visitors[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        visitors[i] = (tourist){.land = &land, .map = sl_map_retain(map)};
        assert_int_equal(pthread_create(&threads[i], NULL, go_on_tour, &visitors[i]), 0);
    }
    sl_map_release(map);
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_ok(visitors[i].status);
        assert_int_equal(visitors[i].hash, alone.hash);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(many_threads_query_one_scene_and_the_last_frees_its_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
