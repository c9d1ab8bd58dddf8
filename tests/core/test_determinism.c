/* The same queries give the same bits with either kernel, on any processor, and under any refusal
 * of memory they give an error and nothing worse. */
#include "support/harness.h"
#include "support/tour.h"

enum { VISITS = 60 };

static uint64_t tour_all_landscapes(sl_context *context, bool simd)
{
    uint64_t hash = 0;
    sl_context *asker = sl_context_create();
    sl_context_use_simd(asker, simd);
    for (size_t variant = 0; variant < FIELD_COUNT; variant++) {
        random_seed(variant);
        sl_context_reset(context);
        landscape land = random_landscape(context, variant, 600, 400);
        assert_ok(tour(asker, &land, variant, VISITS, &hash));
    }
    hash ^= sl_context_work_left(asker);
    sl_context_destroy(asker);
    return hash;
}

static void both_kernels_give_the_same_bits_for_the_same_work(void **state)
{
    assert_int_equal(tour_all_landscapes(*state, true), tour_all_landscapes(*state, false));
}

/* Catches a compiler, flag or C library that rounds differently. A deliberate change to a formula
 * changes it too: then, once the other tests pass, put the new value here. */
static void results_have_the_recorded_hash(void **state)
{
    uint64_t hash = 0;
    random_seed(1);
    landscape land = random_landscape(*state, 4, 600, 400);
    sl_context *asker = sl_context_create();
    assert_ok(tour(asker, &land, 1, VISITS, &hash));
    sl_context_destroy(asker);
    assert_int_equal(hash, UINT64_C(0xdc34cbe6ae15ddd8));
}

static ptrdiff_t bytes_held, bytes_allowed;

static bool meter(ptrdiff_t bytes)
{
    bool is_granted = bytes < 0 || bytes_held + bytes <= bytes_allowed;
    bytes_held += is_granted ? bytes : 0;
    return is_granted;
}

static void running_out_of_memory_is_an_error_or_changes_nothing(void **state)
{
    landscape land = random_landscape(*state, 0, 300, 200);
    size_t failures = 0;
    for (size_t round = 0; round < rounds(400); round++) {
        uint64_t expected = 0;
        uint64_t hash = 0;
        sl_context *asker = sl_context_create();
        assert_ok(tour(asker, &land, round, 1, &expected));
        sl_context_destroy(asker);

        asker = sl_context_create();
        bytes_allowed = (ptrdiff_t)random_below((size_t)1 << (10 + round % 9));
        sl_context_set_meter(asker, meter);
        sl_status status = tour(asker, &land, round, 1, &hash);
        assert_true(status == SL_OK ? hash == expected : status == SL_NO_MEMORY);
        failures += status != SL_OK;
        sl_context_destroy(asker);
        assert_int_equal(bytes_held, 0);
    }
    assert_in_range(failures, rounds(400) / 10, rounds(400) - 1);
}

static void running_out_of_work_is_an_error_or_changes_nothing(void **state)
{
    landscape land = random_landscape(*state, 0, 300, 200);
    sl_context *asker = sl_context_create();
    for (size_t round = 0; round < rounds(1000); round++) {
        uint64_t hash = 0;
        sl_context_set_work(asker, UINT64_MAX);
        assert_ok(tour(asker, &land, round, 1, &hash));
        uint64_t needed = UINT64_MAX - sl_context_work_left(asker);
        sl_context_set_work(asker, random_below(needed));
        assert_int_equal(tour(asker, &land, round, 1, &hash), SL_TOO_EXPENSIVE);
    }
    sl_context_destroy(asker);
}

static void a_scene_that_cannot_be_built_is_an_error(void **state)
{
    landscape land = random_landscape(*state, 0, 300, 200);
    sl_scene_parts parts = {NULL, land.walls, land.wall_count, land.entities, land.entity_count};
    sl_status status = SL_NO_MEMORY;
    for (bytes_allowed = 0; status == SL_NO_MEMORY; bytes_allowed += 1 + bytes_allowed / 16) {
        sl_context *builder = sl_context_create();
        sl_context_set_meter(builder, meter);
        const sl_scene *scene = NULL;
        status = sl_scene_create(builder, &parts, &scene);
        sl_context_destroy(builder);
    }
    assert_ok(status);
    assert_true(bytes_allowed > 100000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(both_kernels_give_the_same_bits_for_the_same_work),
        context_test(results_have_the_recorded_hash),
        context_test(running_out_of_memory_is_an_error_or_changes_nothing),
        context_test(running_out_of_work_is_an_error_or_changes_nothing),
        context_test(a_scene_that_cannot_be_built_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
