/*
 * The floor for any daemon on libmicrohttpd: it reads each request and answers with a constant.
 * Usage: constant_server poll|epoll THREADS
 */
#include <arpa/inet.h>
#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static enum MHD_Result answer(void *response, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *body,
                              size_t *body_size, void **state)
{
    (void)url, (void)method, (void)version, (void)body;
    if (*state && *body_size == 0) {
        return MHD_queue_response(connection, MHD_HTTP_OK, response);
    }
    *state = response;
    *body_size = 0;
    return MHD_YES;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: constant_server poll|epoll THREADS\n", stderr);
        return EXIT_FAILURE;
    }
    static char reply[] = "{\"visible\":true}";
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(reply), reply, MHD_RESPMEM_PERSISTENT);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "application/json");

    unsigned flags = MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_TURBO;
    flags |= strcmp(argv[1], "epoll") == 0 ? MHD_USE_EPOLL : MHD_USE_POLL;
    unsigned threads = (unsigned)strtoul(argv[2], NULL, 10);
    struct sockaddr_in loopback = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct MHD_Daemon *server =
        MHD_start_daemon(flags, 0, NULL, NULL, answer, response, MHD_OPTION_SOCK_ADDR, &loopback,
                         MHD_OPTION_THREAD_POOL_SIZE, threads, MHD_OPTION_END);
    if (!server) {
        fputs("constant_server: cannot listen\n", stderr);
        return EXIT_FAILURE;
    }
    printf("http://127.0.0.1:%d\n", MHD_get_daemon_info(server, MHD_DAEMON_INFO_BIND_PORT)->port);
    fflush(stdout);
    pause();
    return EXIT_SUCCESS;
}
