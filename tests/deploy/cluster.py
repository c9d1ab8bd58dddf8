"""Daemons on loopback, behind the real HAProxy."""

import json
import os
import socket
import subprocess
import time

from commands import find_program
from harness import ROOT, TIMEOUT, Client, Daemon

PROXY_CONFIG = ROOT / "deploy/haproxy.cfg"
ARENA = {"walls": [[[5, -1], [5, 1]]]}
BEHIND_THE_WALL = {"observer": [0, 0], "target": [10, 0]}


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


class Cluster:
    """Each daemon keeps its worlds on disk, so one that comes back brings stale copies along."""

    def __init__(self, folder):
        self.folder = folder
        self.proxy = None
        self.daemons = {}
        (folder / "maps").mkdir()
        (folder / "maps" / "arena.json").write_text(json.dumps(ARENA))

    def start_daemon(self, number):
        port = self.daemons[number].port if number in self.daemons else 0
        self.daemons[number] = Daemon("--port", port, "--maps", self.folder / "maps",
                                      "--data", self.folder / f"data-{number}",
                                      "--checkpoint", 0.2, "--stop-delay", 3, "--threads", 1)

    def start_proxy(self, config=PROXY_CONFIG, **variables):
        """The variables add to the daemons' addresses, or replace them."""
        addresses = {f"DAEMON_{number}": f"127.0.0.1:{daemon.port}"
                     for number, daemon in self.daemons.items()}
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
            self.proxy = subprocess.Popen(
                [find_program("haproxy"), "-db", "-n", "100", "-f", config],
                env={**os.environ, **addresses, **variables, "LISTEN": f"fd@{listener.fileno()}"},
                pass_fds=[listener.fileno()])

    def client(self):
        return Client("127.0.0.1", self.port)

    def holders(self, world):
        """The numbers of the running daemons that have a copy."""
        return [number for number, daemon in self.daemons.items()
                if not daemon.stopped and daemon.client().get(world).status == 200]

    def stop(self):
        if self.proxy:
            self.proxy.kill()
            self.proxy.wait()
        for daemon in self.daemons.values():
            daemon.kill()
            daemon.check()
