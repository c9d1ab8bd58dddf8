/* Copies a request into one block: the parameters, then the body, then the path. */
#include "request.h"

#include <stdlib.h>
#include <string.h>

#include "routes/url.h"

_Static_assert(sizeof(url_parameter) % sizeof(double) == 0, "the body must stay aligned");

/* Unescapes the text in place, and returns its new length. */
static size_t unescape(char *text)
{
    char *out = text;
    for (const char *at = text; *at; out++) {
        bool is_space = *at == '+';
        at = url_read_byte(at, out);
        if (is_space) {
            *out = ' ';
        }
    }
    *out = '\0';
    return (size_t)(out - text);
}

size_t request_split_query(char *query, url_parameter *parameters, size_t room)
{
    size_t count = 0;
    while (query && *query && count < room) {
        char *value = strsep(&query, "&");
        char *name = strsep(&value, "=");
        if (*name || value) {
            parameters[count++] = (url_parameter){name, value ? value : "", unescape(name),
                                                  value ? unescape(value) : 0};
        }
    }
    return count;
}

static size_t max_parameters(const char *path)
{
    size_t count = 0;
    for (; *path; path++) {
        count += *path == '?' || *path == '&';
    }
    return count;
}

static bool check(const engine_request *request, size_t max_body_bytes, error_info *failure)
{
    if (!request->method || !request->path || (!request->body && request->body_length > 0)) {
        return error_set(failure, ERROR_INVALID, "the method, the path or the body is NULL");
    }
    if (request->path[0] != '/') {
        return error_set(failure, ERROR_INVALID,
                         "a path starts with a slash, as in /move, got \"%.200s\"", request->path);
    }
    return request->body_length <= max_body_bytes ||
           error_set(failure, ERROR_TOO_LARGE,
                     "the body is over the limit of %zu bytes; split the request", max_body_bytes);
}

void *request_prepare(engine_request *request, size_t max_body_bytes, error_info *failure)
{
    if (!check(request, max_body_bytes, failure)) {
        return NULL;
    }
    size_t room = max_parameters(request->path);
    size_t path_size = strlen(request->path) + 1;
    url_parameter *parameters =
        malloc(room * sizeof *parameters + request->body_length + 1 + path_size);
    if (!parameters) {
        error_out_of_memory(failure);
        return NULL;
    }
    char *body = (char *)(parameters + room);
    if (request->body_length > 0) {
        memcpy(body, request->body, request->body_length);
    }
    body[request->body_length] = '\0';
    char *rest = memcpy(body + request->body_length + 1, request->path, path_size);

    request->body = body;
    request->path = strsep(&rest, "?");
    request->parameters = parameters;
    request->parameter_count = request_split_query(rest, parameters, room);
    return parameters;
}
