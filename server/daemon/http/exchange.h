/*
 * One request and its reply, from the first line to the last byte. An exchange belongs to its
 * connection's thread, except while it is EXCHANGE_WORKING.
 */
#ifndef DAEMON_HTTP_EXCHANGE_H
#define DAEMON_HTTP_EXCHANGE_H

#include <microhttpd.h>
#include <stdbool.h>

#include "engine.h"
#include "http/body.h"
#include "http/head.h"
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

/* The thread that a connection lives on. */
typedef struct exchange_home {
    http_shared *shared;
    engine_workspace *workspace;
    size_t index;
    /* Called on a heavy thread. The home must then call exchange_resume on its own. */
    void (*hand_back)(struct exchange_home *home, http_exchange *exchange);
    /* Set by any thread. The home must then call exchange_free_revoked for its exchanges. */
    atomic_bool has_revoked_loans;
} exchange_home;

/* The first four fields are the connection's to set, and the rest start zeroed. */
struct http_exchange {
    exchange_home *home;
    struct MHD_Connection *connection;
    bool over_tcp;
    bool admitted; /* false for a connection past the limit, which is only told so */

    exchange_stage stage;
    double since;        /* when it began to wait for the client in the way that it now does */
    bool input_unread;   /* the client may still be sending what nobody will read */
    bool is_established; /* an earlier request on this connection has ended */
    request_head head;
    request_body body;
    url_parameter *parameters;
    engine_request request;
    engine_reply reply; /* its status is 0 until there is one */
    transit_loan reply_loan;
    heavy_request heavy;
};

/* A request's first line has arrived. `target` is its path and query string. */
void exchange_begin(http_exchange *exchange, const char *target);

/* libmicrohttpd's access handler. `*state` is the exchange. */
enum MHD_Result exchange_advance(void *unused, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *data,
                                 size_t *length, void **state);

void exchange_resume(http_exchange *exchange);

/* Refuses a request whose body's loan is revoked. Returns false if the connection must be closed,
 * since it is the reply that has to go. */
bool exchange_free_revoked(http_exchange *exchange);

/* The reply has been sent, or the connection lost. Frees what the request held. */
void exchange_end(http_exchange *exchange);

#endif
