#include "http/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"

/* How long a client that has been, or will be, turned away may hold a descriptor. */
static const double REFUSED_SECONDS = 5;

/* How long a stopping daemon waits for a request that may be on its way. */
static const double LAST_CALL_SECONDS = 0.25;

struct http_connection {
    http_connection *previous;
    http_connection *next;
    int socket;
    bool hung_up;   /* the client has finished sending */
    bool cut_off;   /* its time ran out */
    bool lingering; /* libmicrohttpd has let go of it; see linger */
    http_exchange exchange;
};

/* The list is written out because musl has no <sys/queue.h>. */
static void add_to_list(connection_set *set, http_connection *connection)
{
    connection->next = set->first;
    if (set->first) {
        set->first->previous = connection;
    }
    set->first = connection;
}

static void remove_from_list(connection_set *set, http_connection *connection)
{
    if (connection->previous) {
        connection->previous->next = connection->next;
    } else {
        set->first = connection->next;
    }
    if (connection->next) {
        connection->next->previous = connection->previous;
    }
}

static bool watch(connection_set *set, http_connection *connection, uint32_t events)
{
    struct epoll_event event = {.events = events, .data.ptr = connection};
    return epoll_ctl(set->events, EPOLL_CTL_ADD, connection->socket, &event) == 0;
}

static void try_to_admit(http_exchange *exchange)
{
    http_shared *shared = exchange->home->shared;
    size_t count = atomic_load(&shared->connections);
    while (!exchange->admitted && count < shared->settings.connections) {
        exchange->admitted = atomic_compare_exchange_weak(&shared->connections, &count, count + 1);
    }
}

static bool is_tcp(int socket)
{
    int family = AF_INET;
    getsockopt(socket, SOL_SOCKET, SO_DOMAIN, &family, &(socklen_t){sizeof family});
    return family != AF_UNIX;
}

static http_connection *open_connection(connection_set *set, struct MHD_Connection *handle)
{
    int socket = MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    http_connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    connection->socket = socket;
    connection->exchange = (http_exchange){
        .home = set->home, .connection = handle, .over_tcp = is_tcp(socket), .since = clock_now()};
    try_to_admit(&connection->exchange);
    watch(set, connection, EPOLLRDHUP | EPOLLONESHOT);
    add_to_list(set, connection);
    atomic_fetch_add(&set->count, 1);
    return connection;
}

static void forget(connection_set *set, http_connection *connection)
{
    if (connection->lingering) {
        epoll_ctl(set->events, EPOLL_CTL_DEL, connection->socket, NULL);
        close(connection->socket);
    }
    remove_from_list(set, connection);
    atomic_fetch_sub(&set->count, 1);
    free(connection);
}

/*
 * Closing a socket with unread input resets it, and a client that is still sending its body then
 * never sees why it was refused. So keep a copy open, and drop what comes until the client closes.
 */
static bool linger(connection_set *set, http_connection *connection)
{
    connection->socket = fcntl(connection->socket, F_DUPFD_CLOEXEC, 0);
    connection->lingering = connection->socket >= 0;
    return connection->lingering && shutdown(connection->socket, SHUT_WR) == 0 &&
           watch(set, connection, EPOLLIN);
}

static void close_connection(connection_set *set, http_connection *connection)
{
    exchange_end(&connection->exchange);
    if (connection->exchange.admitted) {
        connection->exchange.admitted = false;
        atomic_fetch_sub(&set->home->shared->connections, 1);
    }
    epoll_ctl(set->events, EPOLL_CTL_DEL, connection->socket, NULL);
    if (!connection->exchange.input_unread || connection->cut_off || !linger(set, connection)) {
        forget(set, connection);
    }
}

void connection_notify(void *set, struct MHD_Connection *handle, void **state,
                       enum MHD_ConnectionNotificationCode change)
{
    if (change == MHD_CONNECTION_NOTIFY_STARTED) {
        *state = open_connection(set, handle);
    } else if (*state) {
        close_connection(set, *state);
    }
}

void *connection_begin_request(void *unused, const char *uri, struct MHD_Connection *handle)
{
    (void)unused;
    (void)uri;
    http_connection *connection =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (!connection || connection->cut_off) {
        return NULL;
    }
    if (!connection->exchange.admitted) {
        try_to_admit(&connection->exchange);
    }
    exchange_begin(&connection->exchange);
    return &connection->exchange;
}

void connection_end_request(void *unused, struct MHD_Connection *handle, void **state,
                            enum MHD_RequestTerminationCode reason)
{
    (void)unused;
    (void)handle;
    (void)reason;
    if (*state) {
        exchange_end(*state);
    }
}

void connection_handle_event(connection_set *set, http_connection *connection)
{
    if (!connection->lingering) {
        connection->hung_up = true;
        return;
    }
    char dropped[64 * 1024];
    ssize_t length = recv(connection->socket, dropped, sizeof dropped, 0);
    if (length == 0 || (length < 0 && errno != EAGAIN)) {
        forget(set, connection);
    }
}

/*
 * How long a connection may stay in its present stage. libmicrohttpd's own timeout counts only
 * silence, so a client that sends a byte now and then would never meet it.
 */
static double patience(const http_shared *shared, const http_exchange *exchange)
{
    server_state state = atomic_load(&shared->state);
    double seconds = shared->settings.request_seconds;
    switch (exchange->stage) {
    case EXCHANGE_DEFERRED:
    case EXCHANGE_WORKING:
    case EXCHANGE_ANSWERED:
        return INFINITY;
    case EXCHANGE_IDLE:
        seconds = state >= SERVER_DRAINING ? LAST_CALL_SECONDS : shared->settings.idle_seconds;
        break;
    default:
        seconds = state == SERVER_OVERDUE ? LAST_CALL_SECONDS : seconds;
    }
    return exchange->admitted ? seconds : fmin(seconds, REFUSED_SECONDS);
}

static void check_deadline(connection_set *set, http_connection *connection, double now)
{
    http_shared *shared = set->home->shared;
    const http_exchange *exchange = &connection->exchange;
    if (connection->cut_off || now - exchange->since <= patience(shared, exchange)) {
        if (connection->hung_up) {
            /* libmicrohttpd misses an end of input that comes with the last bytes. This makes
             * epoll report the socket again, and loses nothing that is still to be read. */
            shutdown(connection->socket, SHUT_RD);
        }
    } else if (connection->lingering) {
        forget(set, connection);
    } else {
        atomic_fetch_add(&shared->timeouts, exchange->stage != EXCHANGE_IDLE);
        connection->cut_off = true;
        shutdown(connection->socket, SHUT_RDWR); /* libmicrohttpd notices, and closes it */
    }
}

void connections_sweep(connection_set *set, double now)
{
    http_connection *next = NULL;
    for (http_connection *member = set->first; member; member = next) {
        next = member->next;
        check_deadline(set, member, now);
    }
}
