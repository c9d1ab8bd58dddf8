#include "support/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "registry/instance.h"
#include "support/oracle.h"
#include "json/packed.h"

enum { MEBIBYTE = 1024 * 1024, MAX_PARAMETERS = 8, HELPERS = 2 };

const engine_limits test_limits = {
    .body_bytes = MEBIBYTE,
    .reply_bytes = (size_t)2 * MEBIBYTE,
    .batch_items = 200,
    .nesting = 12,
    .map_edges = 2000,
    .entities = 200,
    .maps = 3,
    .worlds = 3,
    .work = 600000,
    .request_bytes = (size_t)64 * MEBIBYTE,
    .memory_bytes = (size_t)1024 * MEBIBYTE,
};

void expect(bool condition, const char *promise)
{
    if (!condition) {
        (void)fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

session session_open(session_kind kind)
{
    engine_instance *engine = engine_create(&test_limits, &daemon_host);
    expect(engine != NULL, "the engine starts");
    session opened = {.engine = engine, .workspace = workspace_create(engine), .kind = kind};
    expect(opened.workspace != NULL, "the workspace is made");
    if (kind == SESSION_SPREAD) {
        opened.threads = parallel_create(HELPERS, 0);
        opened.helpers = engine_helpers_create(engine, opened.threads, HELPERS);
        expect(opened.threads && opened.helpers, "the helpers start");
        workspace_use_helpers(opened.workspace, opened.helpers);
    }
    return opened;
}

void session_close(session *opened)
{
    workspace_destroy(opened->workspace);
    parallel_destroy(opened->threads);
    engine_helpers_destroy(opened->helpers);
    storage_close(opened->data);
    registry_clear(&opened->engine->worlds);
    registry_clear(&opened->engine->maps);
    expect(opened->engine->budget.in_use == 0, "all counted memory is given back");
    engine_destroy(opened->engine);
}

static size_t split_parameters(char *query, url_parameter *parameters)
{
    size_t count = 0;
    for (; query && count < MAX_PARAMETERS; count++) {
        char *rest = strsep(&query, "&");
        const char *name = strsep(&rest, "=");
        parameters[count] =
            (url_parameter){name, rest ? rest : "", strlen(name), rest ? strlen(rest) : 0};
    }
    return count;
}

engine_reply session_send(const session *opened, const char *text, size_t length)
{
    const char *line_end = memchr(text, '\n', length);
    size_t line_length = line_end ? (size_t)(line_end + 1 - text) : length;
    char *line = strndup(text, line_end ? line_length - 1 : length);

    /* A block of its own, so that a sanitizer sees any read past the body. */
    size_t body_length = length - line_length;
    void *body = NULL;
    expect(line && posix_memalign(&body, sizeof(double), body_length + 1) == 0, "there is memory");
    *(char *)mempcpy(body, text + line_length, body_length) = '\0';

    char *rest = line;
    url_parameter parameters[MAX_PARAMETERS];
    engine_request request = {.method = strsep(&rest, " "),
                              .parameters = parameters,
                              .body = body,
                              .body_length = body_length,
                              .must_be_quick = !opened->helpers};
    request.path = rest ? strsep(&rest, "?") : "";
    request.parameter_count = split_parameters(rest, parameters);
    if (strcmp(request.method, "PACKED") == 0) {
        request.method = "POST";
        request.content_type = PACKED_TYPE;
    }

    oracle_replace_reader(opened->kind == SESSION_ORACLE);
    engine_reply reply;
    if (!engine_handle(opened->workspace, &request, &reply)) {
        expect(request.must_be_quick, "only a request that must be quick is put off");
        request.must_be_quick = false;
        expect(engine_handle(opened->workspace, &request, &reply),
               "a request at leisure is answered");
    }
    oracle_replace_reader(false);
    free(line);
    free(body);
    return reply;
}
