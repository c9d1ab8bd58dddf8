/* Admits connections, checks their deadlines, and closes stalled ones to make room. */
#include "http/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "platform/clock.h"

/* How long a refused client may keep its connection open. */
static const double REFUSED_SECONDS = 5;

/* How long a stopping daemon waits for a request that may be on its way. */
static const double GRACE_SECONDS = 0.25;

/* At the limit on connections, a client that has kept us waiting this long gives up its place. */
static const double STALLED_SECONDS = 2;

struct http_connection {
    list_link link;
    int socket;
    bool hung_up;   /* the client has finished sending */
    bool cut_off;   /* the connection timed out or was evicted */
    bool lingering; /* libmicrohttpd has closed its descriptor; see linger() */
    http_exchange exchange;
};

static bool watch(connection_set *set, http_connection *connection, uint32_t events)
{
    struct epoll_event event = {.events = events, .data.ptr = connection};
    return epoll_ctl(set->events, EPOLL_CTL_ADD, connection->socket, &event) == 0;
}

static void try_to_admit(http_exchange *exchange)
{
    http_shared *shared = exchange->owner->shared;
    size_t count = atomic_load(&shared->connections);
    while (!exchange->admitted && count < shared->settings.connections) {
        exchange->admitted = atomic_compare_exchange_weak(&shared->connections, &count, count + 1);
    }
}

static void cut_off(http_connection *connection)
{
    connection->cut_off = true;
    shutdown(connection->socket, SHUT_RDWR); /* libmicrohttpd notices, and closes it */
}

static bool is_waiting_for_client(const http_exchange *exchange)
{
    return exchange->stage == EXCHANGE_HEAD || exchange->stage == EXCHANGE_BODY ||
           exchange->stage == EXCHANGE_SENDING;
}

/* The admitted connection that has been stalled longest in a request or a reply, or NULL. */
static http_connection *find_stalled(const connection_set *set)
{
    http_connection *found = NULL;
    double earliest = clock_now() - STALLED_SECONDS;
    for (http_connection *member = linked_list_first(&set->members); member;
         member = linked_list_next(&member->link)) {
        const http_exchange *exchange = &member->exchange;
        if (exchange->admitted && is_waiting_for_client(exchange) && exchange->since < earliest) {
            found = member;
            earliest = exchange->since;
        }
    }
    return found;
}

static void admit_in_place_of_stalled(connection_set *set, http_exchange *exchange)
{
    http_connection *stalled = find_stalled(set);
    if (stalled) {
        atomic_fetch_add(&set->owner->shared->timeouts, !stalled->cut_off);
        cut_off(stalled);
        stalled->exchange.admitted = false;
        exchange->admitted = true;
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
    connection->exchange = (http_exchange){.owner = set->owner,
                                           .connection = handle,
                                           .over_tcp = is_tcp(socket),
                                           .since = clock_now()};
    try_to_admit(&connection->exchange);
    watch(set, connection, EPOLLRDHUP | EPOLLONESHOT);
    linked_list_append(&set->members, &connection->link, connection);
    atomic_fetch_add(&set->count, 1);
    return connection;
}

static void forget(connection_set *set, http_connection *connection)
{
    if (connection->lingering) {
        epoll_ctl(set->events, EPOLL_CTL_DEL, connection->socket, NULL);
        close(connection->socket);
    }
    linked_list_remove(&set->members, &connection->link);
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
        atomic_fetch_sub(&set->owner->shared->connections, 1);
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

void *connection_begin_request(void *set, const char *uri, struct MHD_Connection *handle)
{
    http_connection *connection =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (!connection || connection->cut_off) {
        return NULL;
    }
    if (!connection->exchange.admitted) {
        try_to_admit(&connection->exchange);
    }
    if (!connection->exchange.admitted) {
        admit_in_place_of_stalled(set, &connection->exchange);
    }
    exchange_begin(&connection->exchange, uri);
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
static double time_limit(const http_shared *shared, const http_exchange *exchange)
{
    server_state state = atomic_load(&shared->state);
    double seconds = shared->settings.request_seconds;
    switch (exchange->stage) {
    case EXCHANGE_DEFERRED:
    case EXCHANGE_WORKING:
    case EXCHANGE_ANSWERED:
        return INFINITY;
    case EXCHANGE_IDLE:
        seconds = state >= SERVER_DRAINING ? GRACE_SECONDS : shared->settings.idle_seconds;
        break;
    default:
        seconds = state == SERVER_OVERDUE ? GRACE_SECONDS : seconds;
    }
    return exchange->admitted ? seconds : fmin(seconds, REFUSED_SECONDS);
}

static void check_deadline(connection_set *set, http_connection *connection, double now)
{
    http_shared *shared = set->owner->shared;
    const http_exchange *exchange = &connection->exchange;
    if (connection->cut_off || now - exchange->since <= time_limit(shared, exchange)) {
        if (connection->hung_up) {
            /* libmicrohttpd misses an end of input that comes with the last bytes. This makes
             * epoll report the socket again, and loses nothing that is still to be read. */
            shutdown(connection->socket, SHUT_RD);
        }
    } else if (connection->lingering) {
        forget(set, connection);
    } else {
        atomic_fetch_add(&shared->timeouts, exchange->stage != EXCHANGE_IDLE);
        cut_off(connection);
    }
}

void connections_sweep(connection_set *set, double now)
{
    http_connection *next = NULL;
    for (http_connection *member = linked_list_first(&set->members); member; member = next) {
        next = linked_list_next(&member->link);
        check_deadline(set, member, now);
    }
}

void connections_free_evicted(connection_set *set)
{
    if (!atomic_load_explicit(&set->owner->has_evicted_reservations, memory_order_relaxed)) {
        return;
    }
    atomic_store(&set->owner->has_evicted_reservations, false);
    for (http_connection *member = linked_list_first(&set->members); member;
         member = linked_list_next(&member->link)) {
        if (!exchange_free_evicted(&member->exchange)) {
            cut_off(member);
        }
    }
}
