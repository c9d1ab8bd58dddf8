/* Adds the headers to a reply and queues it with libmicrohttpd. */
#ifndef DAEMON_HTTP_RESPONSE_H
#define DAEMON_HTTP_RESPONSE_H

#include <microhttpd.h>
#include <stdbool.h>

#include "engine.h"
#include "http/access.h"
#include "http/head.h"

/*
 * Takes over `response`, which holds the reply's body, or is NULL if it could not be made.
 * `is_last` closes the connection after it. Returns what the access handler should.
 */
enum MHD_Result response_queue(struct MHD_Connection *connection, struct MHD_Response *response,
                               const engine_reply *reply, const request_head *head,
                               const access_policy *policy, bool is_last);

/*
 * Writes a short last reply straight to a socket without TLS, for when libmicrohttpd has no room to
 * build one. The access handler must then return MHD_NO.
 */
void response_send_directly(struct MHD_Connection *connection, const engine_reply *reply);

#endif
