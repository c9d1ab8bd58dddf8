/* Which requests a connection thread answers itself, and which it puts off. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/buffer.h"
#include "host.h"
#include "support/session.h"

/* The body is `count` copies of `item`, a format that may take the index, between two texts. */
static bool is_quick(const char *method, const char *path, const char *open, const char *item,
                     size_t count, const char *close)
{
    engine_limits limits = test_limits;
    limits.batch_items = limits.entities = limits.work = 1000000000;
    engine_instance *engine = engine_create(&limits, &daemon_host);
    engine_workspace *workspace = workspace_create(engine);
    buffer text = {0};
    buffer_append_text(&text, open);
    for (size_t i = 0; i < count; i++) {
        buffer_append_text(&text, i > 0 ? "," : "");
        buffer_printf(&text, item, i);
    }
    buffer_append_text(&text, close);

    engine_request request = {.method = method, .path = path, .must_be_quick = true};
    char *body = buffer_take(&text, &request.body_length);
    request.body = body;
    engine_reply reply;
    bool quick = engine_handle(workspace, &request, &reply);
    if (quick) {
        assert_int_equal(reply.status, 200);
        free(reply.body);
    }
    assert_int_equal(engine_count(engine).maps, 0);
    free(body);
    workspace_destroy(workspace);
    engine_destroy(engine);
    return quick;
}

static const char look[] =
    "{\"observer\": {\"position\": [123.45678901234567, 123.45678901234567], \"facing\": "
    "[0.12345678901234567, 0.12345678901234567], \"fov\": 90, \"range\": 100}, \"target\": "
    "[%zu.4567890123456, 123.45678901234567]}";

static void test_an_ordinary_batch_is_answered_at_once(void **state)
{
    (void)state;
    assert_true(is_quick("POST", "/visible", "[", look, 1000, "]"));
    assert_true(is_quick("POST", "/visible", "[", "{\"observer\": %zu}", 10, "]"));
}

static void test_whatever_would_take_long_is_put_off(void **state)
{
    (void)state;
    assert_false(is_quick("POST", "/visible", "[", look, 5000, "]"));
    assert_false(is_quick("POST", "/visible", "[", "{\"observer\": %zu}", 1000, "]"));
    assert_false(is_quick("POST", "/visible", "{", "\"%zu\": 0", 10000, "}"));
    assert_false(is_quick("POST", "/overlap", "{\"pairs\": true, \"entities\": [",
                          "{\"position\": [0, 0], \"radius\": 1}", 2000, "]}"));
    assert_false(is_quick("PUT", "/maps/m", "{\"walls\": [", "[%zu, 0]", 1, "]}"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_an_ordinary_batch_is_answered_at_once),
        cmocka_unit_test(test_whatever_would_take_long_is_put_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
