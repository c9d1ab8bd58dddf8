"""A daemon that can be restarted, and a relay in front of it that can be told to misbehave."""

import http.client
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import Daemon


class Service:
    """A daemon whose Unix socket stays the same across restarts."""

    def __init__(self, unix, *flags):
        self.unix = unix
        self.flags = ("--unix", unix, *flags)
        self.daemon = Daemon(*self.flags)

    def kill_and_restart(self):
        self.daemon.kill()
        self.daemon = Daemon(*self.flags)

    def stop_and_restart(self):
        self.daemon.stop()
        self.daemon = Daemon(*self.flags)


class Relay(ThreadingHTTPServer):
    """Passes requests to `service`, and keeps them in `seen`.

    Each of `faults` handles one request in the relay's place. `get_fault` handles every GET.
    """

    def __init__(self, service):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.service = service
        self.faults = []
        self.get_fault = None
        self.seen = []
        self.connections = 0
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        super().setup()
        self.server.connections += 1

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.command, self.body, time.monotonic()))
        fault = self.server.faults.pop(0) if self.server.faults else None
        if self.command == "GET":
            fault = fault or self.server.get_fault
        if fault:
            fault(self)
            return
        try:
            self.answer(*self.forward())
        except ConnectionError:  # A test may kill the daemon while a snapshot is on its way.
            hang_up(self)

    do_GET = do_PUT = do_DELETE = do_POST

    def forward(self):
        daemon = self.server.service.daemon
        connection = http.client.HTTPConnection(daemon.host, daemon.port)
        connection.request(self.command, self.path, self.body, dict(self.headers))
        reply = connection.getresponse()
        content = reply.read()
        connection.close()
        return reply.status, content, {"Content-Type": reply.getheader("Content-Type", "")}

    def answer(self, status, content, headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def hang_up(exchange):
    exchange.close_connection = True


def lose_reply(exchange):
    exchange.forward()
    hang_up(exchange)


def cut_reply(exchange):
    status, content, _ = exchange.forward()
    exchange.answer(status, content[:5], {"Content-Length": len(content)})
    hang_up(exchange)


def stall(exchange):
    exchange.forward()


def busy_for(seconds):
    problem = b'{"error": {"code": "busy", "message": "full"}}'
    return lambda exchange: exchange.answer(503, problem, {"Retry-After": seconds})
