#include "web/pages.h"

#include <stdio.h>

#include "web/files.h"

#define PLAYGROUND_FOLDER "playground/"

static bool send_file(route_call *call, const char *path)
{
    for (const web_file *file = web_files; file < web_files + web_file_count; file++) {
        if (strcmp(file->path, path) == 0) {
            call->file_type = file->content_type;
            buffer_append(&call->out, file->bytes, file->length);
            call->is_finished = true;
            return call_check_reply(call);
        }
    }
    return error_set(call->in.failure, ERROR_NOT_FOUND,
                     "there is no file /%s; the playground is at /", path);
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
