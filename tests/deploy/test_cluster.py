"""deploy/haproxy.cfg, run by the real HAProxy in front of three daemons on loopback."""

import http.client
import json
import os
import socket
import subprocess
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from commands import find_program
from support import ROOT, TIMEOUT, Client, Daemon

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

    def start_proxy(self):
        addresses = {f"DAEMON_{number}": f"127.0.0.1:{daemon.port}"
                     for number, daemon in self.daemons.items()}
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
            self.proxy = subprocess.Popen(
                [find_program("haproxy"), "-db", "-n", "100", "-f", ROOT / "deploy/haproxy.cfg"],
                env={**os.environ, **addresses, "LISTEN": f"fd@{listener.fileno()}"},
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


class Match:
    """A game server's side of one world, recovering as docs/deploying.md says."""

    def __init__(self, cluster, name):
        self.client = cluster.client()
        self.path = f"/worlds/{name}"
        self.tick = 0
        self.failures = []
        assert self.rebuild()

    def rebuild(self):
        self.epoch = uuid.uuid4().hex
        # The entity says which copy this is, and how far it has got.
        runner = {"id": self.epoch, "position": [self.tick, 7]}
        return self.client.put(self.path, {"map": "arena", "epoch": self.epoch, "tick": self.tick,
                                           "entities": [runner]}).status in (200, 201)

    def step(self):
        try:
            self._send_tick()
        except (ConnectionError, http.client.IncompleteRead):
            self.failures.append("closed")
            self.client.close()

    def _send_tick(self):
        reply = self.client.post(f"{self.path}/tick", {
            "epoch": self.epoch, "tick": self.tick + 1, "slide": [{"id": self.epoch, "by": [1, 0]}],
            "queries": [{"visible": BEHIND_THE_WALL}]})
        if reply.status == 200:
            self.tick += 1
            assert reply.json["slid"][0]["position"] == pytest.approx([self.tick, 7])
            assert reply.json["results"][0]["reason"] == "wall"
            return
        self.failures.append(reply.error["code"])
        if reply.status in (404, 409):
            self.rebuild()
        else:
            assert reply.status in (502, 503) and reply.headers["Retry-After"], reply.body


class Traffic:
    """Ticks every match, and sends queries that need no world, from threads of its own."""

    def __init__(self, cluster, matches):
        self.matches = matches
        self.ended = threading.Event()
        client = cluster.client()

        def query():
            assert client.ask("/maps/arena/visible", BEHIND_THE_WALL)["reason"] == "wall"

        actions = [query, *(match.step for match in matches)]
        self.pool = ThreadPoolExecutor(len(actions))
        self.loops = [self.pool.submit(self._repeat, action) for action in actions]

    def _repeat(self, action):
        while not self.ended.wait(0.005):
            action()

    def wait_until(self, condition):
        """Then waits for every match to advance."""
        def holds(test):
            return lambda: any(loop.done() and loop.result() for loop in self.loops) or test()

        wait_until(holds(condition))
        goals = [match.tick + 10 for match in self.matches]
        wait_until(holds(lambda: all(m.tick >= goal for m, goal in zip(self.matches, goals))))

    def end(self):
        self.ended.set()
        for loop in self.loops:
            loop.result()


@pytest.fixture
def cluster(tmp_path):
    started = Cluster(tmp_path)
    try:
        for number in (1, 2, 3):
            started.start_daemon(number)
        started.start_proxy()
        yield started
    finally:
        started.stop()


@pytest.fixture
def traffic(cluster):
    running = Traffic(cluster, [Match(cluster, f"match-{index}") for index in range(12)])
    running.wait_until(lambda: True)
    yield running
    running.end()


def split_by_home(cluster, matches, number):
    """The matches on this daemon, and the others."""
    here = [match for match in matches if cluster.holders(match.path) == [number]]
    assert 0 < len(here) < len(matches)
    return here, [match for match in matches if match not in here]


def all_met(matches, code, times=1):
    return lambda: all(match.failures.count(code) >= times for match in matches)


def test_each_world_has_one_home_however_its_url_is_spelled(cluster):
    client, homes = cluster.client(), set()
    for index in range(30):
        assert client.put(f"/worlds/w{index}", {"map": "arena"}).status == 201
        (home,) = cluster.holders(f"/worlds/w{index}")
        homes.add(home)
        assert client.get(f"/worlds/w{index}?unknown=ignore").status == 200
        assert client.ask(f"/worlds/%77{index}/visible", BEHIND_THE_WALL)["reason"] == "wall"
    assert homes == {1, 2, 3}


@pytest.mark.parametrize("method", ["PUT", "DELETE"])
def test_a_map_cannot_be_changed_on_one_daemon_alone(cluster, method):
    reply = cluster.client().request(method, "/maps/other", ARENA)
    assert reply.status == 405 and "--maps" in reply.error["message"]


def test_worlds_outlive_their_daemon_and_no_stale_copy_is_taken_for_current(cluster, traffic):
    moved, others = split_by_home(cluster, traffic.matches, 2)

    cluster.daemons[2].kill()
    traffic.wait_until(all_met(moved, "not_found"))
    assert all(cluster.holders(match.path) in ([1], [3]) for match in moved)

    cluster.start_daemon(2)
    traffic.wait_until(all_met(moved, "conflict"))
    assert all(len(cluster.holders(match.path)) == 2 for match in moved)

    # Now the stale copies are those left behind on the other two.
    cluster.daemons[2].kill()
    traffic.wait_until(all_met(moved, "conflict", times=2))

    assert [match.failures for match in others] == [[]] * len(others)


def test_a_daemon_that_stops_cleanly_costs_its_worlds_one_rebuild(cluster, traffic):
    moved, others = split_by_home(cluster, traffic.matches, 1)
    cluster.daemons[1].stop()
    traffic.wait_until(all_met(moved, "not_found"))
    assert [match.failures for match in moved] == [["not_found"]] * len(moved)
    assert [match.failures for match in others] == [[]] * len(others)
