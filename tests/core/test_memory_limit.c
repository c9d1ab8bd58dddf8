/* Working memory that is not an ordinary list still keeps to the context's limit and meter. */
#include "base/list.h"
#include "support/harness.h"
#include "support/random.h"

#include <stdlib.h>

enum { WALL_COUNT = 20000, STAMP_BYTES = WALL_COUNT * sizeof(uint32_t) };

static ptrdiff_t metered;

static bool meter(ptrdiff_t bytes)
{
    metered += bytes;
    return true;
}

static const sl_scene *fence(sl_context *context)
{
    sl_wall *walls = sl_context_allocate(context, WALL_COUNT, sizeof *walls);
    for (int i = 0; i < WALL_COUNT; i++) {
        walls[i] = sl_wall_of(sl_segment((sl_vec){i, 0}, (sl_vec){i, 1}));
    }
    return scene_of(context, (sl_scene_parts){.walls = walls, .wall_count = WALL_COUNT});
}

/* It meets few walls, but needs a visit stamp for each of the scene's. */
static sl_status ask_overlap(sl_context *context, const sl_scene *scene)
{
    sl_shape shape = sl_circle((sl_vec){100, 0}, 20);
    sl_wall_list walls;
    return sl_overlapping_walls(context, scene, &shape, &walls);
}

static void visit_stamps_are_metered(void **state)
{
    sl_context *asker = sl_context_create();
    sl_context_set_meter(asker, meter);
    assert_ok(ask_overlap(asker, fence(*state)));
    assert_true(metered >= STAMP_BYTES);
    sl_context_destroy(asker);
    assert_int_equal(metered, 0);
}

static void visit_stamps_keep_to_the_limit_and_leave_room_after_a_reset(void **state)
{
    const sl_scene *scene = fence(*state);
    sl_context *asker = sl_context_create();
    sl_context_set_memory_limit(asker, STAMP_BYTES / 2);
    assert_int_equal(ask_overlap(asker, scene), SL_TOO_EXPENSIVE);

    sl_context_set_memory_limit(asker, (size_t)2 * STAMP_BYTES);
    assert_ok(ask_overlap(asker, scene));
    assert_null(sl_context_allocate(asker, STAMP_BYTES, 1));
    sl_context_reset(asker);
    assert_non_null(sl_context_allocate(asker, STAMP_BYTES, 1));
    sl_context_destroy(asker);
}

/* Its size is no multiple of a word's. */
typedef struct sort_item {
    uint32_t key, index, check;
} sort_item;

static int compare_items(const void *a, const void *b)
{
    const sort_item *first = a;
    const sort_item *second = b;
    return first->key != second->key ? SL_COMPARE(first->key, second->key)
                                     : SL_COMPARE(first->index, second->index);
}

static void a_large_array_sorted_in_place_agrees_with_qsort(void **state)
{
    enum { ITEMS = 70001, PATTERNS = 5 };
    sort_item *sorted = sl_context_allocate(*state, ITEMS, sizeof *sorted);
    sort_item *expected = sl_context_allocate(*state, ITEMS, sizeof *expected);
    for (size_t pattern = 0; pattern < PATTERNS; pattern++) {
        for (uint32_t i = 0; i < ITEMS; i++) {
            const uint32_t keys[PATTERNS] = {i, ITEMS - i, i % 1111, 7,
                                             (uint32_t)random_below(ITEMS)};
            sorted[i] = expected[i] = (sort_item){keys[pattern], i, ~i};
        }
        sl_sort(sorted, ITEMS, sizeof *sorted, compare_items);
        qsort(expected, ITEMS, sizeof *expected, compare_items);
        assert_memory_equal(sorted, expected, ITEMS * sizeof *sorted);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(visit_stamps_are_metered),
        context_test(visit_stamps_keep_to_the_limit_and_leave_room_after_a_reset),
        context_test(a_large_array_sorted_in_place_agrees_with_qsort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
