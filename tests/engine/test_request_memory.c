/* Any allocation of a request may fail, and the request must then change nothing. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "support/session.h"

static size_t allocations;
static size_t doomed_allocation = SIZE_MAX;

/* The linker sends the product's calls here. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size)
{
    return allocations++ == doomed_allocation ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return allocations++ == doomed_allocation ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return allocations++ == doomed_allocation ? NULL : __real_realloc(memory, size);
}

static const char old_map[] = "PUT /maps/m\n{\"walls\": [[[5, -9], [5, 9]]]}";
static const char get_map[] = "GET /maps/m\n";
static const char old_world[] =
    "PUT /worlds/w\n{\"map\": \"m\", \"history\": 1, \"entities\": [{\"position\": [0, 0], "
    "\"radius\": 1, \"team\": \"red\", \"watch\": true, \"cull\": {\"margin\": 1}, \"sensor\": "
    "true}, [9, 0], [-3, 0]]}";
static const char get_world[] = "GET /worlds/w\n";

static const char *const requests[] = {
    "PUT /maps/m\n{\"grid\": {\"rows\": [\"###\", \"#.#\", \"##\"]}, \"walls\": [[1, 1]]}",
    "POST /maps/m/visible\n[{\"observer\": \"\\u00e9\", \"entities\": [{\"id\": \"\\u00e9\", "
    "\"position\": [0, 0]}, {\"position\": [9, 0], \"radius\": 2}]}, {\"lines\": [0, 0, 9, 0]}]",
    "POST /maps/m/view\n{\"observer\": {\"position\": [0, 0], \"range\": 9}, \"tolerance\": 1e-4}",
    "POST /overlap\n{\"a\": {\"type\": \"polygon\", \"points\": [[0, 0], [4, 0], [1, 1], [0, 4]]}, "
    "\"b\": {\"type\": \"box\", \"min\": [0, 0], \"max\": [2, 2]}}",
    "PUT /maps/m\n<map tilewidth='8' tileheight='8'><layer name='Collision' width='2' height='1'>"
    "<data encoding='base64' compression='zlib'>eJxjZGBgYARiAAAUAAM=</data></layer></map>",
    "PUT /maps/m\n{\"tilewidth\": 8, \"tileheight\": 8, \"layers\": [{\"name\": \"Collision\", "
    "\"type\": \"objectgroup\", \"objects\": [{\"width\": 4}, {\"x\": 4.25, \"width\": 4}]}]}",
    "DELETE /maps/m\n",
    "PUT /worlds/w\n{\"walls\": [[1, 1]], \"epoch\": \"e\", \"entities\": [[1, 2]]}",
    "POST /worlds/w/tick\n{\"tick\": 1, \"time\": 1, \"remove\": [1], \"upsert\": [{\"id\": "
    "\"new\", "
    "\"position\": [1, 4]}], \"upsert_walls\": [{\"id\": 0, \"b\": [5, 1]}], \"slide\": [{\"id\": "
    "2, "
    "\"by\": [9, 0], \"layers\": []}], \"queries\": [{\"visible\": {\"observer\": 0, \"at\": "
    "0.5}}]}",
    "DELETE /worlds/w\n",
};

static engine_reply send(const session *opened, const char *text)
{
    return session_send(opened, text, strlen(text));
}

/* Returns the request's reply, with the nth of its allocations refused. */
static engine_reply send_failing(const char *request, size_t nth, bool *reached)
{
    session opened = session_open(SESSION_FAST);
    free(send(&opened, old_map).body);
    free(send(&opened, old_world).body);
    const char *look = strstr(request, " /worlds/") ? get_world : get_map;
    engine_reply before = send(&opened, look);
    workspace_destroy(opened.workspace); /* a new one has no memory in hand */
    opened.workspace = workspace_create(opened.engine);

    allocations = 0;
    doomed_allocation = nth;
    engine_reply reply = send(&opened, request);
    doomed_allocation = SIZE_MAX;
    *reached = allocations > nth;

    engine_reply after = send(&opened, look);
    if (reply.status == 503) {
        assert_string_equal(after.body, before.body);
    }
    free(before.body);
    free(after.body);
    session_close(&opened);
    return reply;
}

static void test_a_failed_allocation_gives_busy_and_changes_nothing(void **state)
{
    (void)state;
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        bool reached = true;
        engine_reply expected = send_failing(requests[i], SIZE_MAX, &reached);
        assert_int_equal(expected.status, 200);
        size_t refusals = 0;
        reached = true;
        for (size_t nth = 0; reached; nth++) {
            engine_reply reply = send_failing(requests[i], nth, &reached);
            if (reply.status == 503) {
                refusals++;
            } else {
                assert_string_equal(reply.body, expected.body);
            }
            free(reply.body);
        }
        assert_true(refusals > 0);
        free(expected.body);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_failed_allocation_gives_busy_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
