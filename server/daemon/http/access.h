/* Access control: checks every request's Host header, Origin header and token. */
#ifndef DAEMON_HTTP_ACCESS_H
#define DAEMON_HTTP_ACCESS_H

#include <stdbool.h>

#include "base/error.h"
#include "http/head.h"
#include "http/settings.h"

typedef struct access_policy {
    const http_settings *settings;
    const char *token; /* or NULL */
    bool checks_host;  /* set on loopback without a token, to stop DNS rebinding */
} access_policy;

/* `over_tcp` is false for the Unix socket, which no browser can reach. */
bool access_check(const access_policy *policy, const request_head *head, bool over_tcp,
                  error_info *failure);

/* Whether the request comes from a page that --allow-origin names, which may read the reply. */
bool access_shares_with_origin(const access_policy *policy, const request_head *head);

/* Whether the request is a CORS preflight. */
bool access_is_preflight(const request_head *head);

#endif
