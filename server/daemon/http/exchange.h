/*
 * The state machine for one HTTP exchange, which is a request and its reply. An exchange belongs to
 * its connection's thread, except while it is EXCHANGE_WORKING.
 */
#ifndef DAEMON_HTTP_EXCHANGE_H
#define DAEMON_HTTP_EXCHANGE_H

#include <microhttpd.h>
#include <stdbool.h>

#include "engine.h"
#include "http/body.h"
#include "http/head.h"
#include "http/pacing.h"
#include "http/response.h"
#include "http/shared.h"

typedef enum exchange_stage {
    EXCHANGE_IDLE,
    EXCHANGE_HEAD,     /* the headers are arriving */
    EXCHANGE_BODY,     /* the body is arriving; it is dropped once there is a reply */
    EXCHANGE_DEFERRED, /* too heavy for this thread */
    EXCHANGE_WORKING,  /* with the scheduler, and the connection suspended */
    EXCHANGE_ANSWERED, /* back from the scheduler */
    EXCHANGE_SENDING,
} exchange_stage;

typedef struct http_exchange http_exchange;

/* The thread that owns a connection. */
typedef struct connection_thread {
    http_shared *shared;
    engine_workspace *workspace;
    size_t index;
    transfer_pacer pacer;
    /* Called on a heavy thread. The owner must then call exchange_resume. */
    void (*hand_back)(struct connection_thread *owner, http_exchange *exchange);
    /* Set by any thread. The owner must then call exchange_free_evicted for its exchanges. */
    atomic_bool has_evicted_reservations;
} connection_thread;

/* The first four fields are the connection's to set, and the rest start zeroed. */
struct http_exchange {
    connection_thread *owner;
    struct MHD_Connection *connection;
    bool over_tcp;
    bool admitted; /* false for a connection past the limit, which only gets a 503 */

    exchange_stage stage;
    double since;        /* the start of the timeout that now applies */
    bool input_unread;   /* the client may still be sending what nobody will read */
    bool is_established; /* an earlier request on this connection has ended */
    bool is_tick;
    request_head head;
    request_body body;
    url_parameter *parameters;
    engine_request request;
    engine_reply reply; /* its status is 0 until there is one */
    io_reservation reply_reservation;
    outgoing_reply outgoing;
    heavy_request heavy;
};

/* A request's first line has arrived. `target` is its path and query string. */
void exchange_begin(http_exchange *exchange, const char *target);

/* libmicrohttpd's access handler. `*state` is the exchange. */
enum MHD_Result exchange_advance(void *unused, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *data,
                                 size_t *length, void **state);

void exchange_resume(http_exchange *exchange);

/* Refuses a request whose body's reservation is evicted. Returns false if the reply was evicted, in
 * which case the connection must be closed. */
bool exchange_free_evicted(http_exchange *exchange);

/* The reply has been sent, or the connection lost. Frees what the request held. */
void exchange_end(http_exchange *exchange);

#endif
