/* Binds a listening socket, replaces a stale socket file, and explains a failure. */
#include "http/listener.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int open_socket(const socket_address *address)
{
    return socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

/* The inode of the socket file at an address, or 0 if there is none. */
static ino_t socket_file(const socket_address *address)
{
    struct stat status;
    bool found = address->any.sa_family == AF_UNIX && lstat(address->local.sun_path, &status) == 0;
    return found && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

/* A daemon that was killed leaves its socket file behind, and connecting to it is refused. */
static void remove_if_stale(const socket_address *address)
{
    int probe = socket_file(address) ? open_socket(address) : -1;
    if (probe < 0) {
        return;
    }
    if (connect(probe, &address->any, address->length) != 0 && errno == ECONNREFUSED) {
        unlink(address->local.sun_path);
    }
    close(probe);
}

static bool bind_and_listen(listener *self)
{
    const int yes = 1;
    const int no = 0;
    socket_address *address = &self->address;
    setsockopt(self->socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    if (address->any.sa_family == AF_INET6) {
        setsockopt(self->socket, IPPROTO_IPV6, IPV6_V6ONLY, &no, sizeof no);
    }
    if (bind(self->socket, &address->any, address->length) != 0) {
        return false;
    }
    self->file = socket_file(address);
    return listen(self->socket, INT_MAX) == 0 &&
           getsockname(self->socket, &address->any, &address->length) == 0;
}

static const char *advice(const socket_address *address, int error)
{
    if (error != EADDRINUSE) {
        return "";
    }
    if (address->any.sa_family != AF_UNIX) {
        return "; stop what listens there, or choose another --port";
    }
    return socket_file(address) ? "; stop what listens there, or choose another --unix"
                                : "; a file that is not a socket is in the way";
}

bool listener_open(listener *self, const socket_address *address, error_info *failure)
{
    remove_if_stale(address);
    *self = (listener){.socket = open_socket(address), .address = *address};
    if (self->socket >= 0 && bind_and_listen(self)) {
        return true;
    }
    int error = errno;
    char name[ADDRESS_TEXT_SIZE];
    address_format(address, name);
    listener_close(self);
    return error_set(failure, ERROR_INVALID, "cannot listen on %s: %s%s", name, strerror(error),
                     advice(address, error));
}

void listener_close(listener *self)
{
    if (self->socket < 0) {
        return;
    }
    if (self->file && self->file == socket_file(&self->address)) {
        unlink(self->address.local.sun_path);
    }
    close(self->socket);
    self->socket = -1;
}
