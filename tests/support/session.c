#include "support/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "routes/service.h"
#include "support/oracle.h"
#include "json/packed.h"

enum { MEBIBYTE = 1024 * 1024, MAX_PARAMETERS = 8, HELPERS = 2 };

const server_limits test_limits = {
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
    api_service *service = api_service_create(&test_limits);
    expect(service != NULL, "the service starts");
    session opened = {.service = service, .worker = api_worker_create(service), .kind = kind};
    expect(opened.worker != NULL, "the worker starts");
    if (kind == SESSION_SPREAD) {
        opened.threads = parallel_create(HELPERS, 0);
        opened.helpers = api_helpers_create(service, opened.threads, HELPERS);
        expect(opened.threads && opened.helpers, "the helpers start");
        api_worker_use_helpers(opened.worker, opened.helpers);
    }
    return opened;
}

void session_close(session *opened)
{
    api_worker_destroy(opened->worker);
    parallel_destroy(opened->threads);
    api_helpers_destroy(opened->helpers);
    api_service_destroy(opened->service);
}

static size_t split_parameters(char *query, api_parameter *parameters)
{
    size_t count = 0;
    for (; query && count < MAX_PARAMETERS; count++) {
        char *rest = strsep(&query, "&");
        const char *name = strsep(&rest, "=");
        parameters[count] =
            (api_parameter){name, rest ? rest : "", strlen(name), rest ? strlen(rest) : 0};
    }
    return count;
}

api_reply session_send(const session *opened, const char *text, size_t length)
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
    api_parameter parameters[MAX_PARAMETERS];
    api_request request = {.method = strsep(&rest, " "),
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
    api_reply reply;
    if (!api_handle(opened->worker, &request, &reply)) {
        expect(request.must_be_quick, "only a request that must be quick is put off");
        request.must_be_quick = false;
        expect(api_handle(opened->worker, &request, &reply), "a request at leisure is answered");
    }
    oracle_replace_reader(false);
    free(line);
    free(body);
    return reply;
}
