/* The shared library as a C program sees it: many threads, odd arguments and a host's settings. */
#include <sightline/engine.h>

#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

enum { THREADS = 8, ROUNDS = 200 };

static const char map[] = "{\"walls\": [[[5, -9], [6, 9]]]}";
static const char move[] = "{\"position\": [0.1, 0.2], \"radius\": 0.3, \"by\": [9.7, 1.3]}";

static sl_reply *ask(sl_engine *engine, const char *method, const char *path, const char *body)
{
    return sl_engine_request(engine, method, path, NULL, body, strlen(body));
}

/* Frees the reply. */
static bool has(sl_reply *reply, int status, const char *text)
{
    bool matches = sl_reply_status(reply) == status && strstr(sl_reply_body(reply), text);
    sl_reply_free(reply);
    return matches;
}

typedef struct player {
    sl_engine *engine;
    const char *expected_move;
    size_t right_answers;
} player;

static void *play(void *subject)
{
    player *self = subject;
    for (size_t i = 0; i < ROUNDS; i++) {
        self->right_answers +=
            has(ask(self->engine, "PUT", "/maps/m", map), 200, "\"walls\":1") &&
            has(ask(self->engine, "POST", "/maps/m/move", move), 200, self->expected_move) &&
            has(ask(self->engine, "POST", "/worlds/w/tick", "{}"), 200, "\"tick\":");
    }
    return NULL;
}

static void test_threads_share_an_engine(void **state)
{
    (void)state;
    sl_engine *engine = sl_engine_create(0);
    assert_true(has(ask(engine, "PUT", "/maps/m", map), 201, ""));
    assert_true(has(ask(engine, "PUT", "/worlds/w", "{\"map\": \"m\"}"), 201, ""));
    sl_reply *alone = ask(engine, "POST", "/maps/m/move", move);

    pthread_t threads[THREADS];
    player players[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        players[i] = (player){engine, sl_reply_body(alone), 0};
        assert_int_equal(pthread_create(&threads[i], NULL, play, &players[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(players[i].right_answers, ROUNDS);
    }
    char last_tick[32];
    snprintf(last_tick, sizeof last_tick, "\"tick\":%d", THREADS * ROUNDS);
    assert_true(has(ask(engine, "GET", "/worlds/w", ""), 200, last_tick));

    sl_engine_destroy(engine);
    assert_true(has(alone, 200, "\"position\":"));
}

static void test_the_hosts_rounding_is_ignored_and_kept(void **state)
{
    (void)state;
    sl_engine *engine = sl_engine_create(0);
    assert_true(has(ask(engine, "PUT", "/maps/m", map), 201, ""));
    sl_reply *usual = ask(engine, "POST", "/maps/m/move", move);

    fesetround(FE_UPWARD);
    sl_reply *upward = ask(engine, "POST", "/maps/m/move", move);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);

    assert_true(has(upward, 200, sl_reply_body(usual)));
    sl_reply_free(usual);
    sl_engine_destroy(engine);
}

static void test_odd_arguments_get_replies(void **state)
{
    (void)state;
    sl_engine *engine = sl_engine_create(0);
    assert_true(has(ask(engine, NULL, "/move", ""), 400, "NULL"));
    assert_true(has(ask(engine, "POST", NULL, ""), 400, "NULL"));
    assert_true(has(ask(engine, "POST", "", ""), 400, "slash"));
    assert_true(has(ask(NULL, "GET", "/maps", ""), 400, "NULL"));
    assert_true(has(sl_engine_request(engine, "POST", "/move", NULL, NULL, 1), 400, "NULL"));
    assert_true(has(sl_engine_request(engine, "POST", "/move", NULL, "", SIZE_MAX), 413, "limit"));
    assert_true(has(sl_engine_request(engine, "GET", "/maps", NULL, NULL, 0), 200, "[]"));
    /* The body is neither aligned nor followed by a NUL. */
    assert_true(has(sl_engine_request(engine, "PUT", "/worlds/w", NULL, &"x{}x"[1], 2), 201, ""));
    sl_engine_destroy(engine);
    sl_engine_destroy(NULL);
    sl_reply_free(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_threads_share_an_engine),
        cmocka_unit_test(test_the_hosts_rounding_is_ignored_and_kept),
        cmocka_unit_test(test_odd_arguments_get_replies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
