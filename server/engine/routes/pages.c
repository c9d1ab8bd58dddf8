/* Asks the host for a page, and copies it into the reply. */
#include "routes/pages.h"

#include <stdio.h>

#define PLAYGROUND_FOLDER "playground/"

static bool send_file(route_call *call, const char *path)
{
    const engine_host *host = &call->engine->host;
    if (!host->find_page) {
        return error_set(call->in.failure, ERROR_NOT_FOUND, "only the daemon serves /%s", path);
    }
    const web_page *page = host->find_page(path);
    if (!page) {
        return error_set(call->in.failure, ERROR_NOT_FOUND,
                         "there is no file /%s; the playground is at /", path);
    }
    call->file_type = page->content_type;
    buffer_append(&call->out, page->bytes, page->length);
    call->is_finished = true;
    return call_check_reply(call);
}

bool pages_front(route_call *call)
{
    return send_file(call, "index.html");
}

bool pages_playground(route_call *call)
{
    char path[sizeof PLAYGROUND_FOLDER + NAME_SIZE];
    (void)snprintf(path, sizeof path, PLAYGROUND_FOLDER "%s", call->name);
    return send_file(call, path);
}

bool pages_openapi(route_call *call)
{
    return send_file(call, "openapi.json");
}
