/* Converts between socket addresses and text, and recognises loopback addresses. */
#include "http/address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>

bool address_from_host(socket_address *address, const char *host, size_t port, error_info *failure)
{
    char name[NI_MAXHOST];
    char service[NI_MAXSERV];
    int length = (int)strlen(host);
    int bracket = host[0] == '[' && host[length - 1] == ']';
    snprintf(name, sizeof name, "%.*s", length - 2 * bracket, host + bracket);
    snprintf(service, sizeof service, "%zu", port);

    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int status = getaddrinfo(name, service, &hints, &found);
    if (status != 0) {
        return error_set(failure, ERROR_INVALID,
                         "--host must be an address such as 127.0.0.1 or ::1, got \"%s\": %s", host,
                         gai_strerror(status));
    }
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next) {
        chosen = chosen->ai_next;
    }
    *address = (socket_address){.length = chosen->ai_addrlen};
    memcpy(address, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

bool address_from_path(socket_address *address, const char *path, error_info *failure)
{
    *address = (socket_address){.local.sun_family = AF_UNIX, .length = sizeof address->local};
    size_t longest = sizeof address->local.sun_path - 1;
    if (strlen(path) > longest) {
        return error_set(failure, ERROR_INVALID,
                         "--unix takes a path of at most %zu bytes, got %zu", longest,
                         strlen(path));
    }
    memcpy(address->local.sun_path, path, strlen(path));
    return true;
}

bool address_is_loopback(const socket_address *address)
{
    if (address->any.sa_family == AF_INET6) {
        return IN6_IS_ADDR_LOOPBACK(&address->ipv6.sin6_addr);
    }
    return address->any.sa_family == AF_INET &&
           ntohl(address->ipv4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

void address_format(const socket_address *address, char text[ADDRESS_TEXT_SIZE])
{
    char host[INET6_ADDRSTRLEN];
    if (address->any.sa_family == AF_INET) {
        inet_ntop(AF_INET, &address->ipv4.sin_addr, host, sizeof host);
        snprintf(text, ADDRESS_TEXT_SIZE, "%s:%u", host, ntohs(address->ipv4.sin_port));
    } else if (address->any.sa_family == AF_INET6) {
        inet_ntop(AF_INET6, &address->ipv6.sin6_addr, host, sizeof host);
        snprintf(text, ADDRESS_TEXT_SIZE, "[%s]:%u", host, ntohs(address->ipv6.sin6_port));
    } else {
        snprintf(text, ADDRESS_TEXT_SIZE, "unix:%s", address->local.sun_path);
    }
}
