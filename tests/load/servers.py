"""Servers as child processes, and a connection to one."""

import contextlib
import http.client
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BINARY = os.environ.get("SIGHTLINE_BINARY", ROOT / "build" / "sightline")


def encode(value):
    return json.dumps(value, separators=(",", ":")).encode()


class Server:
    """One keep-alive connection to a server. Any status but 2xx ends the program."""

    def __init__(self, url, headers=None, pid=None):
        self.url = url.rstrip("/")
        self.headers = headers or {}
        self.pid = pid
        address = urlsplit(self.url)
        secure = address.scheme == "https"
        kind = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        self.connection = kind(address.netloc, timeout=300)
        self.prefix = address.path

    def send(self, method, path, body=None, headers=None):
        """Returns the reply's bytes."""
        if body is not None and not isinstance(body, bytes):
            body = encode(body)
        headers = {**self.headers, **(headers or {})}
        try:
            self.connection.request(method, self.prefix + path, body, headers)
            reply = self.connection.getresponse()
            content = reply.read()
        except OSError as error:
            sys.exit(f"{method} {self.url}{path} failed: {error}")
        if reply.status // 100 != 2:
            sys.exit(f"{method} {self.url}{path} gave {reply.status}: {content[:400]!r}")
        return content

    def ask(self, path, body):
        return json.loads(self.send("POST", path, body))

    def rest(self):
        """Closes the connection, before a pause in which the server might. It reopens on use."""
        self.connection.close()


@contextlib.contextmanager
def running(*command):
    """Starts a server that prints its URL on its first line, and stops it afterwards."""
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://[\w.]+:\d+", process.stdout.readline())
            if not url:
                sys.exit(f"{command[0]} did not start")
            server = Server(url[0], pid=process.pid)
            yield server
            server.rest()
        finally:
            process.terminate()


def daemon(*flags):
    return running(BINARY, "--port", "0", "--log-level", "warning", *flags)


def node_server():
    return running("node", HERE / "node_server.mjs")
