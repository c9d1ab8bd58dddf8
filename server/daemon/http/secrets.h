/* The token and the TLS key pair, read from their files once at start-up. */
#ifndef DAEMON_HTTP_SECRETS_H
#define DAEMON_HTTP_SECRETS_H

#include <stdbool.h>

#include "base/error.h"
#include "http/settings.h"

/* Each is NULL when its file was not given. */
typedef struct http_secrets {
    char *token;
    char *certificate, *key; /* PEM */
} http_secrets;

/* `secrets` must be zeroed before, and freed after even a failure. */
bool secrets_load(http_secrets *secrets, const http_settings *settings, error_info *failure);
void secrets_free(http_secrets *secrets);

#endif
