#include "support/triplets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "json/packed.h"

enum { LENIENT = JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES };

/* The reader refuses a rounded id in these words. jansson cannot tell that it was rounded. */
#define ROUNDED "only rounds to"

triplets triplets_open(void)
{
    return (triplets){.fast = session_open(SESSION_FAST),
                      .spread = session_open(SESSION_SPREAD),
                      .oracle = session_open(SESSION_ORACLE)};
}

void triplets_close(triplets *three)
{
    session_close(&three->fast);
    session_close(&three->spread);
    session_close(&three->oracle);
}

/* jansson's tree keeps only one of two repeated keys. */
static bool is_lost_in_a_tree(const char *text, size_t length)
{
    const char *end = text + length;
    const char *body = memchr(text, '\n', length);
    if (!body) {
        return false;
    }
    body += length > 6 && memcmp(text, "PACKED", 6) == 0 && end - body > 5 ? 5 : 1;
    while (body < end && *body != '[' && *body != '{') {
        body++;
    }
    json_error_t error;
    json_t *tree = json_loadb(body, (size_t)(end - body), LENIENT, &error);
    json_decref(tree);
    return !tree && json_error_code(&error) == json_error_duplicate_key;
}

static void expect_sound(const engine_reply *reply)
{
    if (!strstr(reply->content_type, "json") && !packed_is_type(reply->content_type)) {
        expect(reply->status == 200, "only the playground's files are not JSON");
        return;
    }
    packed_parts parts = {.json = reply->body, .json_length = reply->body_length};
    error_info failure;
    expect(!packed_is_type(reply->content_type) ||
               packed_split(reply->body, reply->body_length, &parts, &failure),
           "a packed reply is well framed");
    json_t *tree = json_loadb(parts.json, parts.json_length, LENIENT, NULL);
    expect(tree != NULL, "a reply is JSON");
    expect((json_object_get(tree, "error") != NULL) == (reply->status >= 400),
           "an error and its status go together");
    expect(reply->status < 500, "no request is the daemon's fault");
    json_decref(tree);
}

static void expect_same(const engine_reply *expected, engine_reply other, const char *promise)
{
    bool same = expected->status == other.status && expected->body_length == other.body_length &&
                memcmp(expected->body, other.body, other.body_length) == 0;
    if (!same) {
        (void)fprintf(stderr, "%.2000s\n%.2000s\n", expected->body, other.body);
    }
    expect(same, promise);
    free(other.body);
}

unsigned triplets_send(triplets *three, const char *text, size_t length)
{
    engine_reply reply = session_send(&three->fast, text, length);
    expect_sound(&reply);
    expect_same(&reply, session_send(&three->spread, text, length),
                "the bytes do not depend on the threads");
    three->oracle_differs = three->oracle_differs || is_lost_in_a_tree(text, length) ||
                            memmem(reply.body, reply.body_length, ROUNDED, strlen(ROUNDED));
    if (!three->oracle_differs) {
        expect_same(&reply, session_send(&three->oracle, text, length),
                    "the reader and the oracle give the same bytes");
    }
    free(reply.body);
    return reply.status;
}
