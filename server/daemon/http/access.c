/* Decides which hosts and origins are allowed, and compares tokens in constant time. */
#include "http/access.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

static bool starts_with(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_named(const char *text, size_t length, const char *name)
{
    return strlen(name) == length && starts_with(text, name);
}

/* A trailing slash is ignored, because people paste origins from the address bar. */
static bool is_listed(const http_list *list, const char *text, size_t length)
{
    for (size_t i = 0; i < list->count; i++) {
        const char *item = list->entries[i];
        while (*(item += strspn(item, ", "))) {
            size_t span = strcspn(item, ", ");
            size_t significant = span - (item[span - 1] == '/');
            if (is_named(item, span, "*") ||
                (significant == length && strncasecmp(item, text, length) == 0)) {
                return true;
            }
            item += span;
        }
    }
    return false;
}

static bool is_loopback_literal(const char *name, size_t length)
{
    char text[INET_ADDRSTRLEN] = "";
    struct in_addr ignored;
    if (length >= sizeof text || !starts_with(name, "127.")) {
        return is_named(name, length, "[::1]");
    }
    memcpy(text, name, length);
    return inet_pton(AF_INET, text, &ignored) == 1;
}

static bool is_own_host(const http_settings *settings, const char *host)
{
    size_t length =
        host[0] == '[' && strchr(host, ']') ? strcspn(host, "]") + 1 : strcspn(host, ":");
    return is_loopback_literal(host, length) || is_named(host, length, "localhost") ||
           is_named(host, length, settings->host) ||
           is_listed(&settings->allowed_hosts, host, length) ||
           is_listed(&settings->allowed_hosts, host, strlen(host));
}

/* Both http and https are accepted, because a proxy may have terminated TLS. */
static bool is_own_origin(const request_head *head)
{
    bool is_web = starts_with(head->origin, "http://") || starts_with(head->origin, "https://");
    return is_web && head->host && strcasecmp(strchr(head->origin, '/') + 2, head->host) == 0;
}

bool access_shares_with_origin(const access_policy *policy, const request_head *head)
{
    return head->origin &&
           is_listed(&policy->settings->allowed_origins, head->origin, strlen(head->origin));
}

bool access_is_preflight(const request_head *head)
{
    return head->origin && head->preflight_method && strcmp(head->method, "OPTIONS") == 0;
}

static bool is_probe(const request_head *head)
{
    return strcmp(head->path, "/healthz") == 0 || strcmp(head->path, "/readyz") == 0;
}

static bool is_playground_file(const request_head *head)
{
    const char *path = head->path;
    bool reads = strcmp(head->method, "GET") == 0 || strcmp(head->method, "HEAD") == 0;
    bool inside = strncmp(path, "/playground/", strlen("/playground/")) == 0 &&
                  !strstr(path, "..") && !strchr(path, '%');
    return reads && (inside || strcmp(path, "/") == 0);
}

/* Compares in constant time, so that timing does not reveal how much of a guess is right. */
static bool equal_in_constant_time(const char *guess, size_t length, const char *secret)
{
    size_t secret_length = strlen(secret);
    volatile unsigned char difference = length != secret_length;
    for (size_t i = 0; i < length; i++) {
        difference |= (unsigned char)(guess[i] ^ secret[i < secret_length ? i : 0]);
    }
    return difference == 0;
}

static bool check_token(const char *token, const char *authorization, error_info *failure)
{
    if (!authorization || !starts_with(authorization, "Bearer ")) {
        return error_set(failure, ERROR_UNAUTHORIZED,
                         "send the daemon's token in the header Authorization: Bearer TOKEN");
    }
    const char *guess = authorization + strlen("Bearer");
    guess += strspn(guess, " ");
    return equal_in_constant_time(guess, strlen(guess), token) ||
           error_set(failure, ERROR_UNAUTHORIZED,
                     "the token is not the one in the daemon's --token-file");
}

bool access_check(const access_policy *policy, const request_head *head, bool over_tcp,
                  error_info *failure)
{
    if (policy->checks_host && over_tcp && head->host &&
        !is_own_host(policy->settings, head->host)) {
        return error_set(failure, ERROR_FORBIDDEN,
                         "the Host \"%.200s\" is not this machine; use localhost, or start the "
                         "daemon with --allow-host or --token-file",
                         head->host);
    }
    if (head->origin && !is_own_origin(head) && !access_shares_with_origin(policy, head)) {
        return error_set(failure, ERROR_FORBIDDEN,
                         "pages from \"%.200s\" may not call this daemon; name that origin in "
                         "--allow-origin",
                         head->origin);
    }
    if (!policy->token || is_probe(head) || access_is_preflight(head) || is_playground_file(head)) {
        return true;
    }
    return check_token(policy->token, head->authorization, failure);
}
