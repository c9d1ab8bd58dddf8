/* Opens and closes a listening socket, TCP or Unix. */
#ifndef DAEMON_HTTP_LISTENER_H
#define DAEMON_HTTP_LISTENER_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/error.h"
#include "http/address.h"

typedef struct listener {
    int socket;             /* non-blocking; -1 when closed */
    socket_address address; /* with the port that was really taken */
    ino_t file;             /* identifies our socket file, in case another daemon replaces it */
} listener;

/* Replaces a socket file that nothing listens on, and never any other file. */
bool listener_open(listener *self, const socket_address *address, error_info *failure);

/* Removes the socket's file too. Does nothing if it is closed already. */
void listener_close(listener *self);

#endif
