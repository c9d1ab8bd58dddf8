/* Adds the headers to a reply and queues it with libmicrohttpd. */
#ifndef DAEMON_HTTP_RESPONSE_H
#define DAEMON_HTTP_RESPONSE_H

#include <microhttpd.h>
#include <stdbool.h>

#include "engine.h"
#include "http/access.h"
#include "http/head.h"
#include "http/pacing.h"

/* It must last until the reply has been sent. */
typedef struct outgoing_reply {
    const engine_reply *reply;
    transfer_pacer *pacer; /* NULL if the reply is never slowed */
    double began;
} outgoing_reply;

/* `is_last` closes the connection after the reply. Returns what the access handler should. */
enum MHD_Result response_queue(struct MHD_Connection *connection, outgoing_reply *outgoing,
                               const request_head *head, const access_policy *policy, bool is_last);

/*
 * Writes a short last reply straight to a socket without TLS, for when libmicrohttpd has no room to
 * build one. The access handler must then return MHD_NO.
 */
void response_send_directly(struct MHD_Connection *connection, const engine_reply *reply);

#endif
