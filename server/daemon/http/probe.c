/* Asks a running daemon for its health, over plain HTTP or TLS. */
#include "http/probe.h"

#include <errno.h>
#include <gnutls/gnutls.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "http/address.h"

enum { PATIENCE_SECONDS = 3, REPLY_SIZE = 256 };

static const char request[] = "GET /healthz HTTP/1.1\r\n"
                              "Host: localhost\r\n"
                              "Connection: close\r\n\r\n";
static const char healthy[] = "HTTP/1.1 200 ";

/* Linux takes a wildcard address such as 0.0.0.0 to mean this machine. */
static bool connect_to(int peer, const socket_address *address)
{
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    return setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0 &&
           setsockopt(peer, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
           connect(peer, &address->any, address->length) == 0;
}

static bool ask_plainly(int peer, char reply[REPLY_SIZE])
{
    return send(peer, request, strlen(request), 0) > 0 &&
           recv(peer, reply, REPLY_SIZE - 1, MSG_WAITALL) > 0;
}

/* The certificate is not verified: it names the public host, and nothing secret is sent. */
static bool ask_over_tls(int peer, char reply[REPLY_SIZE])
{
    gnutls_certificate_credentials_t credentials = NULL;
    gnutls_session_t session = NULL;
    bool answered = gnutls_certificate_allocate_credentials(&credentials) == 0 &&
                    gnutls_init(&session, GNUTLS_CLIENT | GNUTLS_NO_TICKETS) == 0 &&
                    gnutls_set_default_priority(session) == 0 &&
                    gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, credentials) == 0;
    if (answered) {
        gnutls_transport_set_int(session, peer);
        answered = gnutls_handshake(session) == 0 &&
                   gnutls_record_send(session, request, strlen(request)) > 0 &&
                   gnutls_record_recv(session, reply, REPLY_SIZE - 1) > 0;
    }
    gnutls_deinit(session);
    if (credentials) {
        gnutls_certificate_free_credentials(credentials);
    }
    return answered;
}

static bool ask(const socket_address *address, bool secure, error_info *failure)
{
    char name[ADDRESS_TEXT_SIZE];
    char reply[REPLY_SIZE] = "";
    address_format(address, name);
    int peer = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool well = false;
    if (peer < 0 || !connect_to(peer, address)) {
        error_set(failure, ERROR_BUSY, "cannot connect to %s: %s", name, strerror(errno));
    } else if (!(secure ? ask_over_tls : ask_plainly)(peer, reply)) {
        error_set(failure, ERROR_BUSY, "%s did not answer", name);
    } else {
        well = strncmp(reply, healthy, strlen(healthy)) == 0 ||
               error_set(failure, ERROR_BUSY, "%s did not answer /healthz with 200", name);
    }
    if (peer >= 0) {
        close(peer);
    }
    return well;
}

bool probe_health(const http_settings *settings, error_info *failure)
{
    socket_address address;
    bool found = settings->unix_path
                     ? address_from_path(&address, settings->unix_path, failure)
                     : address_from_host(&address, settings->host, settings->port, failure);
    return found && ask(&address, settings->tls_certificate_file != NULL, failure);
}
