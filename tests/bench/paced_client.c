/*
 * Sends requests to a port on loopback at a steady rate, as game loops do, and prints each one's
 * latency in seconds. That counts from when the request was due, so a server cannot hide a backlog
 * by slowing the client down. Any status but 200 fails.
 *
 * Usage: paced_client PORT PER_SECOND SECONDS <REQUESTS
 * Each request is its length, a newline, and its bytes. They are sent in turn, over and over.
 */
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>

#include "platform/thread.h"

enum { CONNECTION_COUNT = 16, MAX_REQUESTS = 1 << 20, LONGEST_REPLY = 1 << 16 };

typedef struct request {
    char *bytes;
    size_t length;
} request;

typedef struct exchange {
    bool waiting;
    double due;
    size_t received;
    char reply[LONGEST_REPLY];
} exchange;

static request requests[MAX_REQUESTS];
static struct pollfd sockets[CONNECTION_COUNT];
static exchange exchanges[CONNECTION_COUNT];

static void require(bool condition, const char *message)
{
    if (!condition) {
        fprintf(stderr, "paced_client: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static size_t read_requests(void)
{
    size_t count = 0;
    for (char line[32]; count < MAX_REQUESTS && fgets(line, sizeof line, stdin); count++) {
        request *next = &requests[count];
        next->length = strtoul(line, NULL, 10);
        next->bytes = malloc(next->length);
        require(next->bytes && fread(next->bytes, next->length, 1, stdin) == 1, "bad input");
    }
    require(count > 0, "no requests");
    return count;
}

static void connect_all(uint16_t port)
{
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    for (size_t i = 0; i < CONNECTION_COUNT; i++) {
        sockets[i] = (struct pollfd){.fd = socket(AF_INET, SOCK_STREAM, 0), .events = POLLIN};
        require(connect(sockets[i].fd, (struct sockaddr *)&address, sizeof address) == 0,
                "cannot connect");
        setsockopt(sockets[i].fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    }
}

/* Returns false if every connection is waiting for a reply. */
static bool try_send(request next, double due)
{
    for (size_t i = 0; i < CONNECTION_COUNT; i++) {
        if (!exchanges[i].waiting) {
            exchanges[i].waiting = true;
            exchanges[i].due = due;
            exchanges[i].received = 0;
            require(send(sockets[i].fd, next.bytes, next.length, 0) == (ssize_t)next.length,
                    "cannot send");
            return true;
        }
    }
    return false;
}

/* Returns whether the reply is now whole. */
static bool receive(int descriptor, exchange *open)
{
    ssize_t length =
        recv(descriptor, open->reply + open->received, LONGEST_REPLY - 1 - open->received, 0);
    require(length > 0, "a connection closed, or a reply is too long");
    open->received += (size_t)length;
    open->reply[open->received] = '\0';
    const char *end_of_head = strstr(open->reply, "\r\n\r\n");
    if (!end_of_head) {
        return false;
    }
    const char *size = strcasestr(open->reply, "Content-Length:");
    require(size && strstr(open->reply, "HTTP/1.1 200") == open->reply, open->reply);
    return strlen(end_of_head + 4) == strtoul(strchr(size, ':') + 1, NULL, 10);
}

/* Waits for at most `seconds`, which is under 1, and returns how many replies were completed. */
static size_t collect_replies(double seconds)
{
    struct timespec timeout = {.tv_nsec = seconds > 0 ? (long)(seconds * 1e9) : 0};
    require(ppoll(sockets, CONNECTION_COUNT, &timeout, NULL) >= 0, "cannot poll");
    size_t count = 0;
    for (size_t i = 0; i < CONNECTION_COUNT; i++) {
        if (sockets[i].revents && receive(sockets[i].fd, &exchanges[i])) {
            exchanges[i].waiting = false;
            printf("%.6f\n", now() - exchanges[i].due);
            count++;
        }
    }
    return count;
}

int main(int argc, char **argv)
{
    require(argc == 4, "give a port, a rate and a duration");
    double interval = 1 / strtod(argv[2], NULL);
    double seconds = strtod(argv[3], NULL);
    size_t request_count = read_requests();
    connect_all((uint16_t)strtoul(argv[1], NULL, 10));
    prctl(PR_SET_TIMERSLACK, 1UL);
    /* Time that this client waits for a core, behind other clients, would count as the server's. */
    thread_prefer_short_turns();

    size_t total = (size_t)(seconds / interval);
    double started = now();
    for (size_t sent = 0, answered = 0; answered < total;) {
        require(now() < started + 10 * seconds + 10, "the server is too far behind");
        double due = started + (double)sent * interval;
        double wait = due - now();
        if (sent < total && wait <= 0 && try_send(requests[sent % request_count], due)) {
            sent++;
            continue;
        }
        answered += collect_replies(sent < total && wait > 0 ? wait : 0.5);
    }
    return EXIT_SUCCESS;
}
