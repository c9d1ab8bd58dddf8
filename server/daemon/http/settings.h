/*
 * The HTTP server's settings: addresses, access control and timeouts. config.c explains each field.
 */
#ifndef DAEMON_HTTP_SETTINGS_H
#define DAEMON_HTTP_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>

enum { HTTP_LIST_CAPACITY = 32 };

/* What a repeatable flag was given. Each entry may itself be several names and commas. */
typedef struct http_list {
    const char *entries[HTTP_LIST_CAPACITY];
    size_t count;
} http_list;

typedef struct http_settings {
    const char *host; /* NULL when only the Unix socket is wanted */
    size_t port;
    const char *unix_path;
    const char *tls_certificate_file, *tls_key_file;

    const char *token_file;
    bool no_auth;
    http_list allowed_origins, allowed_hosts;

    size_t threads, heavy_threads;
    size_t connections;
    size_t queue_length;
    double request_seconds, idle_seconds;
    double stop_delay_seconds, stop_seconds;
} http_settings;

#endif
