/* Holds a reply's status and body, behind functions that any FFI can call. */
#include "reply.h"

#include <stdalign.h>
#include <stdlib.h>

struct sl_reply {
    int status;
    const char *content_type;
    const char *body;
    size_t length;
    char *allocation; /* the body, unless that is static */
};

static const alignas(double) char busy_body[] =
    "{\"error\":{\"code\":\"busy\",\"message\":\"" ERROR_OUT_OF_MEMORY_MESSAGE "\",\"path\":\"\"}}";

static const sl_reply busy = {503, "application/json", busy_body, sizeof busy_body - 1, NULL};

sl_reply *reply_out_of_memory(void)
{
    return (sl_reply *)&busy;
}

sl_reply *reply_create(void)
{
    sl_reply *reply = malloc(sizeof *reply);
    if (reply) {
        *reply = busy;
    }
    return reply;
}

void reply_fill(sl_reply *reply, const engine_reply *answer, bool omit_body)
{
    if (answer->body) {
        size_t length = omit_body ? 0 : answer->body_length;
        answer->body[length] = '\0';
        *reply = (sl_reply){(int)answer->status, answer->content_type, answer->body, length,
                            answer->body};
    }
}

int sl_reply_status(const sl_reply *reply)
{
    return reply->status;
}

const char *sl_reply_content_type(const sl_reply *reply)
{
    return reply->content_type;
}

const char *sl_reply_body(const sl_reply *reply)
{
    return reply->body;
}

size_t sl_reply_length(const sl_reply *reply)
{
    return reply->length;
}

void sl_reply_free(sl_reply *reply)
{
    if (reply && reply != &busy) {
        free(reply->allocation);
        free(reply);
    }
}
