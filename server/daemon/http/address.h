/* Resolves a host or path to a socket address, and formats an address as text. */
#ifndef DAEMON_HTTP_ADDRESS_H
#define DAEMON_HTTP_ADDRESS_H

#include <netinet/in.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/error.h"

typedef struct socket_address {
    union {
        struct sockaddr any;
        struct sockaddr_in ipv4;
        struct sockaddr_in6 ipv6;
        struct sockaddr_un local;
    };
    socklen_t length;
} socket_address;

enum { ADDRESS_TEXT_SIZE = 128 };

/*
 * `host` is a name or a literal, IPv6 with or without brackets. IPv4 is preferred.
 */
bool address_from_host(socket_address *address, const char *host, size_t port, error_info *failure);
bool address_from_path(socket_address *address, const char *path, error_info *failure);

bool address_is_loopback(const socket_address *address);

/* "127.0.0.1:7340", "[::1]:7340" or "unix:PATH". */
void address_format(const socket_address *address, char text[ADDRESS_TEXT_SIZE]);

#endif
