/* A connection thread's event loop, and the inbox through which other threads reach it. */
#include "http/loop.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "http/address.h"
#include "http/connection.h"
#include "platform/clock.h"
#include "platform/log.h"
#include "platform/thread.h"

enum {
    SWEEP_MILLISECONDS = 100,
    EVENTS_AT_ONCE = 64,
};

/* What other threads write to a loop's pipe. */
typedef struct message {
    enum { MESSAGE_ADOPT, MESSAGE_RESUME, MESSAGE_DRAIN } kind;
    int socket;
    http_exchange *exchange;
} message;

struct http_loop {
    connection_thread owner; /* first, so that a pointer to it points to the loop */
    connection_set connections;
    struct MHD_Daemon *daemon;
    pthread_t thread;
    int inbox[2];
    atomic_size_t arriving; /* sockets still in the inbox */
    bool draining;
    double next_sweep;
};

static void post(http_loop *loop, message note)
{
    /* A pipe write this small is atomic, and the reader outlives every writer. */
    while (write(loop->inbox[1], &note, sizeof note) != sizeof note) {
        if (errno != EINTR) {
            abort();
        }
    }
}

static void hand_back(connection_thread *owner, http_exchange *exchange)
{
    post((http_loop *)owner, (message){.kind = MESSAGE_RESUME, .exchange = exchange});
}

static void add_connection(http_loop *loop, int socket)
{
    socket_address peer = {.length = sizeof peer.local};
    if (getpeername(socket, &peer.any, &peer.length) == 0) {
        MHD_add_connection(loop->daemon, socket, &peer.any, peer.length); /* closes it on failure */
    } else {
        close(socket);
    }
    atomic_fetch_sub(&loop->arriving, 1);
}

static void read_inbox(http_loop *loop)
{
    message notes[EVENTS_AT_ONCE];
    ssize_t length = read(loop->inbox[0], notes, sizeof notes);
    for (ssize_t i = 0; i < length / (ssize_t)sizeof *notes; i++) {
        switch (notes[i].kind) {
        case MESSAGE_ADOPT:
            add_connection(loop, notes[i].socket);
            break;
        case MESSAGE_RESUME:
            exchange_resume(notes[i].exchange);
            break;
        case MESSAGE_DRAIN:
            loop->draining = true;
            break;
        }
    }
}

static int milliseconds_to_wait(http_loop *loop)
{
    MHD_UNSIGNED_LONG_LONG wanted = 0;
    if (MHD_get_timeout(loop->daemon, &wanted) == MHD_YES && wanted < SWEEP_MILLISECONDS) {
        return (int)wanted;
    }
    return loop->connections.members.length > 0 ? SWEEP_MILLISECONDS : -1;
}

static void wait_for_events(http_loop *loop)
{
    struct epoll_event events[EVENTS_AT_ONCE];
    int count =
        epoll_wait(loop->connections.events, events, EVENTS_AT_ONCE, milliseconds_to_wait(loop));
    bool has_messages = false;
    for (int i = 0; i < count; i++) {
        void *source = events[i].data.ptr;
        if (source == loop->inbox) {
            has_messages = true;
        } else if (source != loop->daemon) {
            connection_handle_event(&loop->connections, source);
        }
    }
    if (has_messages) {
        read_inbox(loop);
    }
}

/*
 * This loop does the waiting, and MHD_run only polls. When libmicrohttpd waits by itself and gets
 * exactly 128 events at once, it goes back to sleep and those requests hang.
 */
static void *serve(void *argument)
{
    http_loop *loop = argument;
    thread_prefer_short_turns();
    while (!loop->draining || loop->connections.members.length > 0) {
        wait_for_events(loop);
        connections_free_evicted(&loop->connections);
        MHD_run(loop->daemon);
        pacer_pause_if_due(&loop->owner.pacer);
        double now = clock_now();
        if (now >= loop->next_sweep) {
            connections_sweep(&loop->connections, now);
            loop->next_sweep = now + 1e-3 * SWEEP_MILLISECONDS;
        }
    }
    return NULL;
}

/* Unescaped, "%2F" would be a slash and "%00" the end. The router unescapes each part itself. */
static size_t keep_escaped(void *unused, struct MHD_Connection *connection, char *text)
{
    (void)unused;
    (void)connection;
    return strlen(text);
}

__attribute__((format(printf, 2, 0))) static void log_library(void *unused, const char *format,
                                                              va_list arguments)
{
    (void)unused;
    if (log_wants(LOG_DEBUG)) {
        char text[256];
        vsnprintf(text, sizeof text, format, arguments);
        text[strcspn(text, "\n")] = '\0';
        LOG_EVENT(LOG_DEBUG, "libmicrohttpd", LOG_TEXT("message", text));
    }
}

static struct MHD_Daemon *start_daemon(http_loop *loop)
{
    const http_secrets *secrets = &loop->owner.shared->secrets;
    unsigned flags = MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME |
                     MHD_USE_ERROR_LOG | MHD_USE_SUPPRESS_DATE_NO_CLOCK |
                     (secrets->key ? MHD_USE_TLS : 0);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_EXTERNAL_LOGGER, (intptr_t)log_library, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)connection_notify, &loop->connections},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)connection_begin_request, &loop->connections},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)connection_end_request, NULL},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)keep_escaped, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, INT_MAX, NULL}, /* we enforce the limit, with a 503 */
        {MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1, NULL},
        /* Without TLS, the list ends here. */
        {secrets->key ? MHD_OPTION_HTTPS_MEM_KEY : MHD_OPTION_END, 0, secrets->key},
        {MHD_OPTION_HTTPS_MEM_CERT, 0, secrets->certificate},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, NULL},
    };
    return MHD_start_daemon(flags, 0, NULL, NULL, exchange_advance, NULL, MHD_OPTION_ARRAY, options,
                            MHD_OPTION_END);
}

static bool watch(http_loop *loop, int descriptor, void *source)
{
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = source};
    return epoll_ctl(loop->connections.events, EPOLL_CTL_ADD, descriptor, &event) == 0;
}

static bool prepare(http_loop *loop)
{
    loop->connections.events = epoll_create1(EPOLL_CLOEXEC);
    loop->owner.workspace = workspace_create(loop->owner.shared->engine);
    loop->daemon = start_daemon(loop);
    return loop->connections.events >= 0 && loop->owner.workspace && loop->daemon &&
           pipe2(loop->inbox, O_CLOEXEC) == 0 && watch(loop, loop->inbox[0], loop->inbox) &&
           watch(loop, MHD_get_daemon_info(loop->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
                 loop->daemon);
}

static void free_loop(http_loop *loop)
{
    if (loop->daemon) {
        MHD_stop_daemon(loop->daemon);
    }
    if (loop->owner.workspace) {
        workspace_destroy(loop->owner.workspace);
    }
    const int descriptors[] = {loop->connections.events, loop->inbox[0], loop->inbox[1]};
    for (size_t i = 0; i < sizeof descriptors / sizeof *descriptors; i++) {
        if (descriptors[i] >= 0) {
            close(descriptors[i]);
        }
    }
    free(loop);
}

http_loop *loop_start(http_shared *shared, size_t index)
{
    http_loop *loop = malloc(sizeof *loop);
    if (!loop) {
        return NULL;
    }
    *loop = (http_loop){
        .owner = {.shared = shared,
                  .index = index,
                  .pacer = {.latest_tick_time = &shared->latest_tick_time},
                  .hand_back = hand_back},
        .connections = {.owner = &loop->owner},
        .inbox = {-1, -1},
    };
    if (!prepare(loop) || !thread_start(&loop->thread, "connections", serve, loop)) {
        free_loop(loop);
        return NULL;
    }
    return loop;
}

void loop_adopt(http_loop *loop, int socket)
{
    atomic_fetch_add(&loop->arriving, 1);
    post(loop, (message){.kind = MESSAGE_ADOPT, .socket = socket});
}

size_t loop_connection_count(http_loop *loop)
{
    size_t arriving = atomic_load(&loop->arriving);
    return arriving + atomic_load(&loop->connections.count);
}

void loop_stop(http_loop *loop)
{
    post(loop, (message){.kind = MESSAGE_DRAIN});
    pthread_join(loop->thread, NULL);
    free_loop(loop);
}
