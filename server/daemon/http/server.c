/* Opens the listeners, deals connections out to threads, and drains them at shutdown. */
#include "http/server.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "http/listener.h"
#include "http/loop.h"
#include "http/shared.h"
#include "platform/clock.h"
#include "platform/log.h"
#include "platform/machine.h"

enum { TCP, UNIX_SOCKET, LISTENER_COUNT };

enum {
    SPARE_CONNECTIONS = 64, /* accepted past the limit, to be sent a 503 */
    OTHER_DESCRIPTORS = 32, /* the standard streams, listeners, stored files */
    PAUSE_MILLISECONDS = 10,
};

struct http_server {
    http_shared shared;
    listener listeners[LISTENER_COUNT];
    int signals;
    char address[3 * ADDRESS_TEXT_SIZE];
    size_t loop_count;
    http_loop *loops[];
};

static bool listen_on_tcp(http_server *server, error_info *failure)
{
    const http_settings *settings = &server->shared.settings;
    socket_address address;
    if (!address_from_host(&address, settings->host, settings->port, failure)) {
        return false;
    }
    bool is_private = address_is_loopback(&address);
    if (!is_private && !settings->token_file && !settings->no_auth) {
        return error_set(failure, ERROR_INVALID,
                         "--host %s can be reached from other machines; add --token-file FILE, "
                         "or --no-auth to let everyone in",
                         settings->host);
    }
    server->shared.access.checks_host = is_private && !settings->token_file;
    return listener_open(&server->listeners[TCP], &address, failure);
}

static bool listen_on_path(http_server *server, error_info *failure)
{
    socket_address address;
    return address_from_path(&address, server->shared.settings.unix_path, failure) &&
           listener_open(&server->listeners[UNIX_SOCKET], &address, failure);
}

static void name_addresses(http_server *server)
{
    const http_settings *settings = &server->shared.settings;
    char tcp[ADDRESS_TEXT_SIZE] = "";
    char path[ADDRESS_TEXT_SIZE] = "";
    const char *scheme = "";
    if (settings->host) {
        scheme = settings->tls_key_file ? "https://" : "http://";
        address_format(&server->listeners[TCP].address, tcp);
    }
    if (settings->unix_path) {
        address_format(&server->listeners[UNIX_SOCKET].address, path);
    }
    snprintf(server->address, sizeof server->address, "%s%s%s%s", scheme, tcp,
             *tcp && *path ? " and " : "", path);
}

/* Lowers the limit on connections if need be, so that they never take the last descriptor. */
static bool fit_descriptors(http_settings *settings, error_info *failure)
{
    size_t reserved = SPARE_CONNECTIONS + OTHER_DESCRIPTORS + settings->heavy_threads +
                      LOOP_DESCRIPTORS * settings->threads;
    size_t allowed = machine_raise_file_limit(reserved + settings->connections);
    if (allowed <= reserved) {
        return error_set(failure, ERROR_INVALID,
                         "the limit on open files is %zu; raise it above %zu with ulimit -n",
                         allowed, reserved);
    }
    if (allowed - reserved < settings->connections) {
        settings->connections = allowed - reserved;
        LOG_EVENT(LOG_WARNING, "connections_limited",
                  LOG_NUMBER("connections", settings->connections),
                  LOG_TEXT("message", "raise the limit on open files (ulimit -n) to allow more"));
    }
    return true;
}

static bool hold_signals(http_server *server, error_info *failure)
{
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTERM);
    sigaddset(&stop, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stop, NULL);
    server->signals = signalfd(-1, &stop, SFD_NONBLOCK | SFD_CLOEXEC);
    return server->signals >= 0 ||
           error_set(failure, ERROR_BUSY, "cannot wait for signals: %s", strerror(errno));
}

http_server *http_server_open(const http_settings *settings, const engine_limits *limits,
                              error_info *failure)
{
    http_server *server = calloc(1, sizeof *server + settings->threads * sizeof(http_loop *));
    if (!server) {
        error_out_of_memory(failure);
        return NULL;
    }
    http_shared *shared = &server->shared;
    shared->settings = *settings;
    shared->limits = *limits;
    server->signals = server->listeners[TCP].socket = server->listeners[UNIX_SOCKET].socket = -1;
    bool opened = secrets_load(&shared->secrets, settings, failure) &&
                  (!settings->host || listen_on_tcp(server, failure)) &&
                  (!settings->unix_path || listen_on_path(server, failure)) &&
                  fit_descriptors(&shared->settings, failure) && hold_signals(server, failure);
    if (!opened) {
        http_server_close(server);
        return NULL;
    }
    shared->access.settings = &shared->settings;
    shared->access.token = shared->secrets.token;
    name_addresses(server);
    return server;
}

bool http_server_start(http_server *server, engine_instance *engine, error_info *failure)
{
    http_shared *shared = &server->shared;
    const http_settings *settings = &shared->settings;
    shared->engine = engine;
    io_budget_init(&shared->io, engine_budget(engine));
    shared->metrics = metrics_create(settings->threads);
    shared->scheduler = scheduler_create(engine, settings);
    while (server->loop_count < settings->threads) {
        http_loop *loop =
            shared->metrics && shared->scheduler ? loop_start(shared, server->loop_count) : NULL;
        if (!loop) {
            return error_set(failure, ERROR_BUSY,
                             "the system will not give %zu threads; lower --threads",
                             settings->threads + settings->heavy_threads);
        }
        server->loops[server->loop_count++] = loop;
    }
    return true;
}

const char *http_server_address(const http_server *server)
{
    return server->address;
}

static size_t count_connections(const http_server *server)
{
    size_t total = 0;
    for (size_t i = 0; i < server->loop_count; i++) {
        total += loop_connection_count(server->loops[i]);
    }
    return total;
}

static http_loop *least_busy_loop(const http_server *server)
{
    http_loop *best = server->loops[0];
    for (size_t i = 1; i < server->loop_count; i++) {
        if (loop_connection_count(server->loops[i]) < loop_connection_count(best)) {
            best = server->loops[i];
        }
    }
    return best;
}

typedef enum accept_result { ACCEPTED, NOBODY_WAITING, NO_ROOM } accept_result;

/* Threads that race to accept end up with very unequal shares, so one thread accepts and
 * distributes connections. */
static accept_result accept_one(http_server *server, const listener *source)
{
    if (source->socket < 0) {
        return NOBODY_WAITING;
    }
    if (count_connections(server) >= server->shared.settings.connections + SPARE_CONNECTIONS) {
        return NO_ROOM;
    }
    int socket = accept4(source->socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket < 0) {
        return errno == EAGAIN ? NOBODY_WAITING : NO_ROOM;
    }
    loop_adopt(least_busy_loop(server), socket);
    return ACCEPTED;
}

/* Waits up to `milliseconds` for a signal or a client. Returns whether a signal came. */
static bool wait_for_signal(http_server *server, bool or_client, int milliseconds)
{
    struct pollfd sources[] = {{.fd = server->signals, .events = POLLIN},
                               {.fd = server->listeners[TCP].socket, .events = POLLIN},
                               {.fd = server->listeners[UNIX_SOCKET].socket, .events = POLLIN}};
    struct signalfd_siginfo received;
    return poll(sources, or_client ? 1 + LISTENER_COUNT : 1, milliseconds) > 0 &&
           sources[0].revents && read(server->signals, &received, sizeof received) > 0;
}

/* Accepts clients until the deadline, and returns true if a signal ends that early. */
static bool accept_until(http_server *server, double deadline)
{
    while (clock_now() < deadline) {
        bool has_room = true;
        for (size_t i = 0; i < LISTENER_COUNT; i++) {
            has_room &= accept_one(server, &server->listeners[i]) != NO_ROOM;
        }
        int wait = has_room && isinf(deadline) ? -1 : PAUSE_MILLISECONDS;
        if (wait_for_signal(server, has_room, wait)) {
            return true;
        }
    }
    return false;
}

/* Clients in the backlog believe that they are connected, and may have sent a request. */
static void stop_listening(http_server *server)
{
    for (size_t i = 0; i < LISTENER_COUNT; i++) {
        while (accept_one(server, &server->listeners[i]) == ACCEPTED) {
        }
        listener_close(&server->listeners[i]);
    }
}

/* A second signal skips the wait, here and in the delay before it. */
static void drain(http_server *server, double deadline)
{
    atomic_store(&server->shared.state, SERVER_DRAINING);
    stop_listening(server);
    while (count_connections(server) > 0 && clock_now() < deadline &&
           !wait_for_signal(server, false, PAUSE_MILLISECONDS)) {
    }
    atomic_store(&server->shared.state, SERVER_OVERDUE);
}

static void end_threads(http_server *server)
{
    while (server->loop_count > 0) {
        loop_stop(server->loops[--server->loop_count]);
    }
    scheduler_destroy(server->shared.scheduler);
    server->shared.scheduler = NULL;
}

void http_server_run(http_server *server)
{
    const http_settings *settings = &server->shared.settings;
    LOG_EVENT(LOG_INFO, "started", LOG_TEXT("version", SIGHTLINE_VERSION),
              LOG_TEXT("address", server->address), LOG_NUMBER("threads", settings->threads),
              LOG_NUMBER("memory_limit_bytes", server->shared.limits.memory_bytes));
    accept_until(server, INFINITY);

    atomic_store(&server->shared.state, SERVER_UNREADY);
    LOG_EVENT(LOG_INFO, "stopping", LOG_NUMBER("connections", count_connections(server)));
    bool hurried = accept_until(server, clock_now() + settings->stop_delay_seconds);
    drain(server, hurried ? 0 : clock_now() + settings->stop_seconds);
    end_threads(server);
}

void http_server_close(http_server *server)
{
    if (!server) {
        return;
    }
    for (size_t i = 0; i < LISTENER_COUNT; i++) {
        listener_close(&server->listeners[i]);
    }
    end_threads(server);
    metrics_destroy(server->shared.metrics);
    secrets_free(&server->shared.secrets);
    if (server->signals >= 0) {
        close(server->signals);
    }
    free(server);
}
