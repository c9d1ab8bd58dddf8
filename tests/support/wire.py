"""HTTP as bytes on a bare socket, and readers of what the daemon says about itself."""

import http.client
import json
import os
import select
import socket
import subprocess
import time

import pytest

from harness import BINARY, TIMEOUT, Reply

QUERY = b'{"observer": [0, 0], "target": [3, 4]}'

without_sanitizer = pytest.mark.skipif(
    bool(os.environ.get("SIGHTLINE_SANITIZER")), reason="sanitizers use memory in their own way"
)


def batch(count):
    return b"[" + b",".join([QUERY] * count) + b"]"


def head(*headers, target="POST /visible", host="localhost"):
    return "\r\n".join([f"{target} HTTP/1.1", f"Host: {host}", *headers, "", ""]).encode()


def request(body=QUERY, **options):
    return head(f"Content-Length: {len(body)}", **options) + body


def read_reply(sock, method="POST"):
    response = http.client.HTTPResponse(sock, method=method)
    response.begin()
    return Reply(response.status, response.headers, response.read())


def exchange(daemon, data):
    with daemon.connect() as sock:
        sock.sendall(data)
        return read_reply(sock)


def read_to_end(sock):
    received = bytearray()
    try:
        while chunk := sock.recv(1 << 20):
            received += chunk
    except ConnectionResetError:
        pass
    return bytes(received)


def is_readable(sock, seconds=0):
    poller = select.poll()
    poller.register(sock, select.POLLIN)
    return bool(poller.poll(1000 * seconds))


def connect_unix(path):
    sock = socket.socket(socket.AF_UNIX)
    sock.settimeout(TIMEOUT)
    sock.connect(str(path))
    return sock


def connect_slow_reader(daemon):
    """A connection that buffers so little that a reply of megabytes cannot all be sent."""
    sock = socket.socket()
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 64 * 1024)
    sock.settimeout(TIMEOUT)
    sock.connect((daemon.host, daemon.port))
    return sock


def run(*arguments, env=None, prefix=()):
    """Runs the program to its end, for the commands and the settings that do not serve."""
    return subprocess.run(
        [*prefix, BINARY, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=TIMEOUT,
        env={**os.environ, **(env or {})},
    )


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "the awaited condition never came true"
        time.sleep(0.01)


def metrics(client):
    """The samples of a scrape, by name and labels, less the common prefix."""
    lines = client.get("/metrics").body.decode().splitlines()
    samples = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    return {name.removeprefix("sightline_"): float(value) for name, value in samples}


def events(daemon, name):
    entries = [json.loads(line) for line in daemon.log().splitlines()]
    return [entry for entry in entries if entry["event"] == name]
