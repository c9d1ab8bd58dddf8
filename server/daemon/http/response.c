/* Makes a reply into a libmicrohttpd response, with the headers for its status, file and origin. */
#include "http/response.h"

#include <stdio.h>
#include <string.h>

static ssize_t copy_block(void *subject, uint64_t offset, char *block, size_t capacity)
{
    const outgoing_reply *outgoing = subject;
    size_t remaining = outgoing->reply->body_length - (size_t)offset;
    size_t length = remaining < capacity ? remaining : capacity;
    memcpy(block, outgoing->reply->body + offset, length);
    if (outgoing->pacer) {
        pacer_count(outgoing->pacer, length, outgoing->began);
    }
    return (ssize_t)length;
}

/* Sending megabytes in one system call would hold up the thread's other connections for a
 * millisecond or more, so a large body goes out a block at a time. */
static struct MHD_Response *create_response(outgoing_reply *outgoing)
{
    enum { BLOCK_BYTES = 128 * 1024, MAX_WHOLE_BYTES = 512 * 1024 };
    const engine_reply *reply = outgoing->reply;
    if (reply->body_length > MAX_WHOLE_BYTES) {
        return MHD_create_response_from_callback(reply->body_length, BLOCK_BYTES, copy_block,
                                                 outgoing, NULL);
    }
    return MHD_create_response_from_buffer(reply->body_length, reply->body, MHD_RESPMEM_PERSISTENT);
}

/* A NULL value leaves the header out. */
static bool add(struct MHD_Response *response, const char *name, const char *value)
{
    return !value || MHD_add_response_header(response, name, value) == MHD_YES;
}

static bool add_for_status(struct MHD_Response *response, const engine_reply *reply)
{
    switch (reply->status) {
    case MHD_HTTP_UNAUTHORIZED:
        return add(response, "WWW-Authenticate", "Bearer");
    case MHD_HTTP_METHOD_NOT_ALLOWED:
        return add(response, "Allow", reply->allow);
    case MHD_HTTP_SERVICE_UNAVAILABLE:
        return add(response, "Retry-After", "1");
    default:
        return true;
    }
}

/* A page may load and call only this daemon, and cannot turn a string into markup or script. */
static bool add_for_file(struct MHD_Response *response)
{
    return add(response, "Content-Security-Policy",
               "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
               "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
               "require-trusted-types-for 'script'") &&
           add(response, "X-Content-Type-Options", "nosniff") &&
           add(response, "Cache-Control", "no-cache");
}

static bool add_for_origin(struct MHD_Response *response, const request_head *head)
{
    if (!add(response, "Access-Control-Allow-Origin", head->origin) ||
        !add(response, "Vary", "Origin")) {
        return false;
    }
    if (!access_is_preflight(head)) {
        return add(response, "Access-Control-Expose-Headers", "Retry-After");
    }
    return add(response, "Access-Control-Allow-Methods", "GET, POST, PUT, DELETE") &&
           add(response, "Access-Control-Allow-Headers", "Authorization, Content-Type") &&
           add(response, "Access-Control-Max-Age", "7200");
}

enum MHD_Result response_queue(struct MHD_Connection *connection, outgoing_reply *outgoing,
                               const request_head *head, const access_policy *policy, bool is_last)
{
    const engine_reply *reply = outgoing->reply;
    struct MHD_Response *response = create_response(outgoing);
    if (!response) {
        return MHD_NO;
    }
    bool complete = add(response, "Content-Type", reply->content_type) &&
                    add(response, "Connection", is_last ? "close" : NULL) &&
                    add_for_status(response, reply) &&
                    (!reply->is_file || add_for_file(response)) &&
                    (!access_shares_with_origin(policy, head) || add_for_origin(response, head));
    enum MHD_Result result =
        complete ? MHD_queue_response(connection, reply->status, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

void response_send_directly(struct MHD_Connection *connection, const engine_reply *reply)
{
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    dprintf(socket,
            "HTTP/1.1 %u %s\r\nConnection: close\r\nContent-Type: %s\r\nContent-Length: %zu\r\n"
            "\r\n%s",
            reply->status, MHD_get_reason_phrase_for(reply->status), reply->content_type,
            reply->body_length, reply->body ? reply->body : "");
}
