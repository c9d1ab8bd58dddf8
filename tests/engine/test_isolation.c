/* Two engines in one process share no names, memory budget or clock. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "support/session.h"

static const char put_world[] =
    "PUT /worlds/w\n{\"ttl\": 5, \"entities\": [{\"id\": 1, \"position\": [0, 0]}]}";
static const char get_world[] = "GET /worlds/w\n";
static const char put_tiled_map[] =
    "PUT /maps/m?solid=layer:walls\n<map orientation='orthogonal' width='1' height='1' "
    "tilewidth='1' tileheight='1'>"
    "<objectgroup name='walls'><object id='1' x='0' y='0' width='1' "
    "height='1'/></objectgroup></map>";

static double seconds;

static double moving_clock(void)
{
    return seconds;
}

static double stopped_clock(void)
{
    return 0;
}

static session open_with(double (*now)(void))
{
    engine_instance *engine = engine_create(&test_limits, &(engine_host){.now = now});
    return (session){.engine = engine, .workspace = workspace_create(engine)};
}

static unsigned status_of(const session *opened, const char *request)
{
    engine_reply reply = session_send(opened, request, strlen(request));
    free(reply.body);
    return reply.status;
}

static void test_a_full_engine_leaves_another_alone(void **state)
{
    (void)state;
    session full = open_with(stopped_clock);
    session other = open_with(stopped_clock);
    memory_budget *budget = engine_budget(full.engine);
    assert_true(memory_reserve(budget, test_limits.memory_bytes));

    assert_int_equal(status_of(&full, put_world), 503);
    assert_int_equal(status_of(&full, put_tiled_map), 503);
    assert_int_equal(status_of(&other, put_world), 201);
    assert_int_equal(status_of(&other, put_tiled_map), 201);
    assert_int_equal(status_of(&full, get_world), 404);
    assert_int_equal(budget->in_use, test_limits.memory_bytes);

    memory_release(budget, test_limits.memory_bytes);
    session_close(&other);
    assert_int_equal(status_of(&full, put_world), 201);
    assert_int_equal(status_of(&full, put_tiled_map), 201);
    session_close(&full);
}

static void test_each_engine_expires_worlds_by_its_own_clock(void **state)
{
    (void)state;
    session moving = open_with(moving_clock);
    session stopped = open_with(stopped_clock);
    assert_int_equal(status_of(&moving, put_world), 201);
    assert_int_equal(status_of(&stopped, put_world), 201);

    seconds += 6;
    error_info failure;
    assert_true(engine_expire_worlds(moving.engine, &failure));
    assert_true(engine_expire_worlds(stopped.engine, &failure));
    assert_int_equal(engine_count(moving.engine).worlds, 0);
    assert_int_equal(status_of(&stopped, get_world), 200);
    session_close(&moving);
    session_close(&stopped);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_full_engine_leaves_another_alone),
        cmocka_unit_test(test_each_engine_expires_worlds_by_its_own_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
