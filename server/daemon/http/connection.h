/*
 * Tracks one thread's connections: enforces the connection limit and the timeouts, and closes them.
 */
#ifndef DAEMON_HTTP_CONNECTION_H
#define DAEMON_HTTP_CONNECTION_H

#include <microhttpd.h>
#include <stdatomic.h>

#include "http/exchange.h"
#include "platform/linked_list.h"

typedef struct http_connection http_connection;

typedef struct connection_set {
    connection_thread *owner;
    int events; /* the thread's epoll; a connection's events there carry its http_connection */
    linked_list members;
    atomic_size_t count; /* other threads may read it */
} connection_set;

/* Callbacks for libmicrohttpd: a connection opens or closes, and a request begins or ends. */
void connection_notify(void *set, struct MHD_Connection *handle, void **state,
                       enum MHD_ConnectionNotificationCode change);
void *connection_begin_request(void *set, const char *uri, struct MHD_Connection *handle);
void connection_end_request(void *unused, struct MHD_Connection *handle, void **state,
                            enum MHD_RequestTerminationCode reason);

/* Deals with an event from the set's epoll. The connection may be gone afterwards. */
void connection_handle_event(connection_set *set, http_connection *connection);

/* Ends the connections whose time is up. Call it a few times a second. */
void connections_sweep(connection_set *set, double now);

/*
 * Frees the bodies and replies whose reservations have been evicted. Call it before each MHD_run.
 */
void connections_free_evicted(connection_set *set);

#endif
