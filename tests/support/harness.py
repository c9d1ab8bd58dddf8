"""The real daemon as a child process, and the client through which the tests talk to it."""

import http.client
import json
import os
import re
import select
import signal
import socket
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("SIGHTLINE_BINARY", ROOT / "build" / "sightline")).resolve()
LIBRARY = BINARY.with_name("libsightline-engine.so")
SHARED = ROOT.parent / "shared"
TIMEOUT = 120
SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|runtime error:")

# Each is called as observer(method, path, headers, body, reply) for every exchange.
OBSERVERS = []


def _refuse_constant(name):
    raise AssertionError(f"the reply holds {name}")


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body.decode(), parse_constant=_refuse_constant)

    @property
    def error(self):
        assert self.status >= 400, self.body[:500]
        return self.json["error"]


class Client:
    """One keep-alive connection. A body is sent as it is if bytes or str, otherwise as JSON."""

    def __init__(self, host, port, headers=None):
        self.connection = http.client.HTTPConnection(host, port, timeout=TIMEOUT)
        self.headers = headers or {}

    def request(self, method, path, body=None, headers=None):
        if isinstance(body, str):
            body = body.encode()
        elif body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        headers = {**self.headers, **(headers or {})}
        self._reconnect_if_closed()
        self.connection.request(method, path, body, headers)
        response = self.connection.getresponse()
        reply = Reply(response.status, response.headers, response.read())
        for observer in OBSERVERS:
            observer(method, path, headers, body, reply)
        return reply

    def get(self, path, headers=None):
        return self.request("GET", path, None, headers)

    def post(self, path, body, headers=None):
        return self.request("POST", path, body, headers)

    def put(self, path, body, headers=None):
        return self.request("PUT", path, body, headers)

    def delete(self, path, headers=None):
        return self.request("DELETE", path, None, headers)

    def ask(self, path, body):
        """POSTs a request that must succeed, and returns the decoded reply."""
        reply = self.post(path, body)
        assert reply.status == 200, reply.body[:500]
        return reply.json

    def close(self):
        self.connection.close()

    def _reconnect_if_closed(self):
        sock = self.connection.sock
        if sock is not None:
            poller = select.poll()
            poller.register(sock, select.POLLIN)
            if poller.poll(0):
                self.connection.close()


class Daemon:
    """A daemon on a free port. `prefix` is a command to run it under, such as prlimit."""

    def __init__(self, *flags, env=None, prefix=()):
        self.stderr = tempfile.NamedTemporaryFile()
        self.clients = []
        self.stopped = False
        self.process = subprocess.Popen(
            [*prefix, str(BINARY), "--port", "0", *map(str, flags)],
            stdout=subprocess.PIPE,
            stderr=self.stderr,
            env={**os.environ, **(env or {})},
            text=True,
        )
        started, _, _ = select.select([self.process.stdout], [], [], TIMEOUT)
        self.banner = self.process.stdout.readline() if started else ""
        address = re.search(r"https?://(\[[^]]+\]|[^:\s]+):(\d+)", self.banner)
        if not address:
            self.kill()
            pytest.fail(f"the daemon did not start: {self.banner}{self.log()}")
        self.url = address[0]
        self.host, self.port = address[1].strip("[]"), int(address[2])

    def client(self, headers=None):
        self.clients.append(Client(self.host, self.port, headers))
        return self.clients[-1]

    def connect(self):
        """A bare socket, for tests of HTTP itself."""
        return socket.create_connection((self.host, self.port), TIMEOUT)

    def log(self):
        return Path(self.stderr.name).read_text(errors="replace")

    def check(self):
        """Fails if a sanitizer has reported, or the daemon has ended without being asked to."""
        log = self.log()
        assert not SANITIZER_REPORT.search(log), log[-8000:]
        assert self.stopped or self.process.poll() is None, f"the daemon died: {log[-8000:]}"

    def kill(self):
        self._end(signal.SIGKILL)

    def stop(self):
        """Sends SIGTERM and expects a clean exit. Does nothing the second time."""
        if not self.stopped:
            status = self._end(signal.SIGTERM)
            assert status == 0, f"the daemon ended with {status}: {self.log()[-8000:]}"
        self.check()

    def _end(self, signal_number):
        self.stopped = True
        for client in self.clients:
            client.close()
        self.process.send_signal(signal_number)
        try:
            return self.process.wait(TIMEOUT)
        finally:
            self.process.kill()
            self.process.stdout.close()


def assert_contains(actual, expected, where=""):
    """Objects may have more members than expected; lists are whole; numbers agree to 1e-6."""
    context = f"at {where or '/'}: expected {expected!r}, got {actual!r}"
    if isinstance(expected, dict):
        assert isinstance(actual, dict) and expected.keys() <= actual.keys(), context
        for key, value in expected.items():
            assert_contains(actual[key], value, f"{where}/{key}")
    elif isinstance(expected, list):
        assert isinstance(actual, list) and len(actual) == len(expected), context
        for index, value in enumerate(expected):
            assert_contains(actual[index], value, f"{where}/{index}")
    elif type(expected) in (int, float):
        assert type(actual) in (int, float) and abs(actual - expected) <= 1e-6, context
    else:
        assert type(actual) is type(expected) and actual == expected, context
