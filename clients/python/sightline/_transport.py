"""Sends requests over keep-alive HTTP connections, and turns each failure into an error class."""

import contextlib
import http.client
import os
import socket
import ssl
import time
from collections.abc import Sequence
from email.utils import mktime_tz, parsedate_tz
from typing import Any, NamedTuple, Optional
from urllib.parse import urlsplit

from ._codec import Request, decode, path_of
from .errors import (
    BusyError,
    NotFoundError,
    ProtocolError,
    SightlineError,
    TimedOutError,
    UnreachableError,
    error_from,
)

_BUSY_STATUSES = (502, 503, 504)

# Which SSLError a closed connection gives depends on the versions of Python and OpenSSL.
_CLOSED_BY_PEER = (ConnectionError, ssl.SSLError)


class Address(NamedTuple):
    host: str
    port: int
    unix: Optional[str]
    tls: Optional[ssl.SSLContext]


class _Connection(http.client.HTTPConnection):
    def __init__(self, address: Address, timeout: Optional[float]) -> None:
        super().__init__(address.host, address.port, timeout)
        self._address = address
        self.pid = os.getpid()

    def connect(self) -> None:
        if self._address.unix is None:
            super().connect()
        else:
            self.sock = socket.socket(socket.AF_UNIX)
            self.sock.settimeout(self.timeout)
            self.sock.connect(self._address.unix)
        if self._address.tls:
            try:
                self.sock = self._address.tls.wrap_socket(self.sock, server_hostname=self.host)
            except ssl.SSLError as cause:
                if cause.library == "SSL" and "EOF" not in str(cause):
                    message = f"cannot agree on TLS with {self.host}: {cause}"
                    raise ProtocolError("protocol", message) from cause
                raise


def _seconds_until(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return max(0.0, mktime_tz(date) - time.time()) if date else 0.0


def _interpret(reply: http.client.HTTPResponse, content: bytes) -> Any:
    """Returns the reply's document, or raises the error that it stands for."""
    try:
        document = decode(reply.getheader("Content-Type"), content)
        if reply.status < 300:
            return document
        error = error_from(document["error"])
    except (ValueError, TypeError, KeyError):  # Such as for a proxy's own error page
        text = content[:200].decode(errors="replace")
        error = ProtocolError("protocol", f"unexpected reply {reply.status}: {text}")
    if reply.status in _BUSY_STATUSES:
        error = BusyError("busy", error.message)
        error.retry_after = _seconds_until(reply.getheader("Retry-After", ""))
    raise error


class Transport:
    """Any number of threads may send at once; each request has a connection to itself."""

    def __init__(
        self,
        url: str,
        unix: Optional[str],
        token: Optional[str],
        tls: Optional[ssl.SSLContext],
        timeout: Optional[float],
        parameters: Sequence[tuple[str, str]],
    ) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError(
                f"url must start with http:// or https://, got {url}; for a socket, set unix"
            )
        self._options = (url, unix, token, tls, timeout, parameters)
        self._has_custom_tls = tls is not None
        secure = parts.scheme == "https"
        context = (tls or ssl.create_default_context()) if secure else None
        port = parts.port or (443 if secure else 80)
        self._address = Address(parts.hostname, port, unix, context)
        self._label = unix or f"{parts.scheme}://{parts.hostname}:{port}"
        self._prefix = parts.path.rstrip("/")
        self._headers = {} if token is None else {"Authorization": f"Bearer {token.strip()}"}
        self._timeout = timeout
        self._parameters = parameters
        self._idle: list[_Connection] = []
        self._closed = False

    def send(self, request: Request) -> Any:
        """Returns the reply's document."""
        return _interpret(*self._deliver(request))

    def download(self, route: Sequence[str]) -> bytes:
        """Returns the body of a GET without parsing it."""
        reply, content = self._deliver(Request("GET", route))
        if reply.status >= 300:
            _interpret(reply, content)
        return content

    def delete(self, route: Sequence[str]) -> None:
        """Succeeds if the map or world is already gone, as it is after a lost reply to a DELETE."""
        with contextlib.suppress(NotFoundError):
            self.send(Request("DELETE", route))

    def close(self) -> None:
        self._closed = True
        with contextlib.suppress(IndexError):
            while True:
                self._idle.pop().close()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled transport keeps its options and leaves its connections behind."""
        if self._has_custom_tls:
            raise TypeError(
                "a client with a tls context cannot be pickled; make a client in each process"
            )
        return Transport, self._options, {"_closed": self._closed}

    def _deliver(self, request: Request) -> tuple[http.client.HTTPResponse, bytes]:
        """Sends the request again if the other end had closed its idle connection."""
        while not self._closed:
            connection = self._take_connection()
            reused = connection.sock is not None
            try:
                reply, content = self._exchange(connection, request)
            except BaseException as cause:
                connection.close()
                if reused and isinstance(cause, _CLOSED_BY_PEER):
                    continue
                if isinstance(cause, (OSError, http.client.HTTPException)):
                    raise self._failure(cause) from cause
                raise
            self._idle.append(connection)
            if self._closed:
                self.close()
            return reply, content
        raise SightlineError("closed", "the client is closed")

    def _take_connection(self) -> _Connection:
        with contextlib.suppress(IndexError):
            while (connection := self._idle.pop()).pid != os.getpid():
                # The connection came through a fork. Two processes on one socket would read each
                # other's replies. Closing this process's descriptor does not affect the parent.
                connection.close()
            return connection
        return _Connection(self._address, self._timeout)

    def _exchange(
        self, connection: _Connection, request: Request
    ) -> tuple[http.client.HTTPResponse, bytes]:
        path = self._prefix + path_of(request, self._parameters)
        body = request.body
        headers = {**self._headers, "Content-Type": body.type} if body else self._headers
        if connection.sock is None:
            connection.connect()
        # A refusal may come, and the connection close, while the body is still being sent.
        with contextlib.suppress(*_CLOSED_BY_PEER):
            content = body.content if body else None
            connection.request(request.method, path, content, headers)
        reply = connection.getresponse()
        return reply, reply.read()

    def _failure(self, cause: Exception) -> SightlineError:
        """A network error is worth a retry. An error from the HTTP parser is not."""
        if isinstance(cause, socket.timeout) and self._timeout:
            return TimedOutError("timeout", f"no reply from {self._label} for {self._timeout} s")
        message = f"cannot talk to {self._label}: {cause}"
        broke_off = isinstance(cause, (*_CLOSED_BY_PEER, http.client.IncompleteRead))
        if not broke_off and isinstance(cause, http.client.HTTPException):
            return ProtocolError("protocol", message)
        return UnreachableError("connection", message)
