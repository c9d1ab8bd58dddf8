"""deploy/haproxy.cfg, run by the real HAProxy in front of three daemons on loopback."""

import http.client
import json
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cluster import ARENA, BEHIND_THE_WALL, Cluster, wait_until

# docs/deploying.md promises a second daemon to a request of this size, headers included.
RETRIED_BYTES = 14 * 1024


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


class FailingDaemon(BaseHTTPRequestHandler):
    """Passes the health check, then answers every query with 503 or with nothing."""

    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.failures += 1
        if self.server.failure == "busy":
            self.wfile.write(b"HTTP/1.0 503 Service Unavailable\r\nRetry-After: 1\r\n"
                             b"Content-Type: application/json\r\n\r\n"
                             b'{"error": {"code": "busy", "message": "full", "path": ""}}')


@pytest.fixture(params=["busy", "breaks off"])
def failing(request, tmp_path):
    """A cluster whose third daemon fails, and that daemon."""
    cluster = Cluster(tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), FailingDaemon) as third:
        third.failure, third.failures = request.param, 0
        threading.Thread(target=third.serve_forever, args=[0.02], daemon=True).start()
        try:
            cluster.start_daemon(1)
            cluster.start_daemon(2)
            cluster.start_proxy(DAEMON_3=f"127.0.0.1:{third.server_port}")
            yield cluster, third
        finally:
            cluster.stop()
            third.shutdown()


def send_queries(cluster, size):
    """The replies to enough queries, each padded to this size, for every daemon to get some."""
    body = json.dumps(BEHIND_THE_WALL).ljust(size)
    return [cluster.client().post("/maps/arena/visible", body) for _ in range(12)]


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


def test_a_small_query_that_a_daemon_fails_goes_to_another(failing):
    cluster, third = failing
    replies = send_queries(cluster, RETRIED_BYTES)
    assert third.failures > 0
    assert [reply.json.get("reason") for reply in replies] == ["wall"] * len(replies)


def test_a_large_query_that_a_daemon_fails_is_answered_with_a_request_to_resend(failing):
    cluster, third = failing
    failed = [reply for reply in send_queries(cluster, 100_000) if reply.status != 200]
    assert len(failed) == third.failures > 0
    for reply in failed:
        assert reply.status == {"busy": 503, "breaks off": 502}[third.failure]
        assert reply.error["code"] == "busy" and reply.headers["Retry-After"]


def test_a_query_of_any_size_passes_over_a_daemon_that_has_just_died(cluster):
    send_queries(cluster, 0)
    cluster.daemons[2].kill()
    replies = send_queries(cluster, 1_000_000)
    assert [reply.json.get("reason") for reply in replies] == ["wall"] * len(replies)
