/* An embedded engine survives the failure of any allocation, and frees all that it takes. */
#include <sightline/engine.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static size_t live_blocks;
static size_t allocations_left = SIZE_MAX;

/* The linker sends the product's calls here. */
void *__real_malloc(size_t size);
void *__real_realloc(void *memory, size_t size);
void __real_free(void *memory);

void *__wrap_realloc(void *memory, size_t size)
{
    if (allocations_left == 0) {
        return NULL;
    }
    allocations_left--;
    live_blocks += memory == NULL;
    return memory ? __real_realloc(memory, size) : __real_malloc(size);
}

void *__wrap_malloc(size_t size)
{
    return __wrap_realloc(NULL, size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    void *memory = __wrap_malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void __wrap_free(void *memory)
{
    live_blocks -= memory != NULL;
    __real_free(memory);
}

typedef struct exchange {
    const char *method, *path, *body;
    int status;
} exchange;

static const exchange round_of_play[] = {
    {"PUT", "/maps/m", "{\"walls\": [[[5, -9], [5, 9]]]}", 201},
    {"PUT", "/worlds/w", "{\"map\": \"m\", \"entities\": [[0, 0], [9, 0]]}", 201},
    {"POST", "/worlds/w/tick", "{\"upsert\": [{\"id\": 0, \"watch\": true}]}", 200},
    {"POST", "/maps/m/move?plane=xy", "{\"position\": [0, 0], \"by\": [9, 1]}", 200},
    {"POST", "/move", "{\"position\": [0, 0], \"by\": [9,", 400},
    {"POST", "move", "{}", 400},
    {"GET", "/worlds/absent", "", 404},
    {"GET", "/worlds/w", "", 200},
    {"DELETE", "/worlds/w", "", 200},
    {"DELETE", "/maps/m", "", 200},
};
enum { ROUND_LENGTH = sizeof round_of_play / sizeof *round_of_play };

static int status_of(sl_engine *engine, const exchange *step)
{
    sl_reply *reply =
        sl_engine_request(engine, step->method, step->path, NULL, step->body, strlen(step->body));
    int status = sl_reply_status(reply);
    assert_int_equal(strlen(sl_reply_body(reply)), sl_reply_length(reply));
    assert_true((status == 503) == (strstr(sl_reply_body(reply), "\"code\":\"busy\"") != NULL));
    sl_reply_free(reply);
    return status;
}

static void play_a_round(sl_engine *engine)
{
    for (size_t i = 0; i < ROUND_LENGTH; i++) {
        assert_int_equal(status_of(engine, &round_of_play[i]), round_of_play[i].status);
    }
}

/* A refused request that had changed something would give a later attempt the wrong status. */
static void test_a_request_without_memory_is_busy_and_can_be_repeated(void **state)
{
    (void)state;
    sl_engine *engine = NULL;
    for (size_t allowed = 0; !engine; allowed++) {
        allocations_left = allowed;
        engine = sl_engine_create(0);
    }
    for (size_t i = 0; i < ROUND_LENGTH; i++) {
        size_t allowed = 0;
        int status = 503;
        for (; status == 503; allowed++) {
            allocations_left = allowed;
            status = status_of(engine, &round_of_play[i]);
        }
        assert_true(allowed > 1);
        assert_int_equal(status, round_of_play[i].status);
    }
    allocations_left = SIZE_MAX;
    sl_engine_destroy(engine);
    assert_int_equal(live_blocks, 0);
}

static void test_many_calls_leak_nothing(void **state)
{
    (void)state;
    size_t calls = getenv("SIGHTLINE_SLOW") ? 1000000 : 20000;
    sl_engine *engine = sl_engine_create(0);
    play_a_round(engine);
    play_a_round(engine);
    size_t settled = live_blocks;
    for (size_t i = 0; i < calls / ROUND_LENGTH; i++) {
        play_a_round(engine);
    }
    assert_int_equal(live_blocks, settled);
    sl_engine_destroy(engine);
    assert_int_equal(live_blocks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_request_without_memory_is_busy_and_can_be_repeated),
        cmocka_unit_test(test_many_calls_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
