"""A TCP relay that delays both directions, and records the WebSocket messages that come down."""

import contextlib
import json
import queue
import socket
import threading
import time


class SlowLink:
    """Listens at `url`, and adds `round_trip` seconds to every exchange with `port` on loopback."""

    def __init__(self, port, round_trip):
        self.messages = []
        self._port, self._delay = port, round_trip / 2
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = [self._listener]
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        _spawn(self._accept)

    def close(self):
        for each in self._sockets:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self):
        while True:
            player, _ = self._listener.accept()
            server = socket.create_connection(("127.0.0.1", self._port))
            self._sockets += [player, server]
            for source, sink in (player, server), (server, player):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                in_flight = queue.SimpleQueue()
                _spawn(self._read, source, in_flight)
                _spawn(self._write, sink, in_flight)

    def _read(self, source, in_flight):
        chunk = source.recv(65536)
        is_websocket = chunk.startswith(b"HTTP/1.1 101")
        unread = chunk.partition(b"\r\n\r\n")[2]
        while True:
            if is_websocket:
                unread = self._record(unread)
            in_flight.put((time.monotonic() + self._delay, chunk))
            if not chunk:
                return
            chunk = source.recv(65536)
            unread = unread + chunk if is_websocket else b""

    def _write(self, sink, in_flight):
        while True:
            due, chunk = in_flight.get()
            time.sleep(max(0, due - time.monotonic()))
            if not chunk:
                return sink.shutdown(socket.SHUT_WR)
            sink.sendall(chunk)

    def _record(self, data):
        """Takes the whole frames from the front of `data`, and returns the rest."""
        while len(data) >= 2:
            start = 2 + {126: 2, 127: 8}.get(data[1], 0)
            end = start + (int.from_bytes(data[2:start], "big") if start > 2 else data[1])
            if len(data) < end:
                break
            if data[0] == 0x81:
                self.messages.append(json.loads(data[start:end]))
            data = data[end:]
        return data


def _spawn(function, *arguments):
    def run():
        with contextlib.suppress(OSError):
            function(*arguments)

    threading.Thread(target=run, daemon=True).start()
