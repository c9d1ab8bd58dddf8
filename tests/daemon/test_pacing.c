/* Which bytes count towards a connection thread's next pause. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "http/pacing.h"

enum { MANY_BYTES = 1000 * 1000 };

static void a_transfer_is_paced_only_once_a_tick_arrives_during_it(void **state)
{
    (void)state;
    _Atomic double latest_tick_time = 0;
    transfer_pacer ours = {.latest_tick_time = &latest_tick_time};
    transfer_pacer another_threads = ours;
    const double began = 2;

    pacer_note_tick(&another_threads, began - 1);
    pacer_count(&ours, MANY_BYTES, began);
    assert_int_equal(ours.bytes_since_pause, 0);

    pacer_note_tick(&another_threads, began + 1);
    pacer_count(&ours, 1, began);
    pacer_pause_if_due(&ours);
    assert_int_equal(ours.bytes_since_pause, 1);

    pacer_count(&ours, MANY_BYTES, began);
    pacer_pause_if_due(&ours);
    assert_int_equal(ours.bytes_since_pause, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transfer_is_paced_only_once_a_tick_arrives_during_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
