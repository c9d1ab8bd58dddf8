"""Requests that run to the limit on work hold up nobody. tests/bench/fairness has the timings."""

import json
from pathlib import Path

import pytest

from wire import is_readable, metrics, read_reply, request, wait_until

pytestmark = pytest.mark.concurrent

# From inside the cell nobody is visible, so this search has to try the whole crowd.
CELL = [[[-2, -2], [-1, -2]], [[-1, -2], [-1, -1]], [[-1, -1], [-2, -1]], [[-2, -1], [-2, -2]]]
SEARCH = {"point": [-1.5, -1.5], "visible": True}
CROWD = [{"id": number, "position": [3 * (number % 50), 3 * (number // 50)], "radius": 0.4}
         for number in range(2000)]
WATCHERS = [{**entity, "range": 30, "watch": True} for entity in CROWD[:1000]]
UNLIMITED = ("--max-work", 10**12)


def searches(count):
    return json.dumps([SEARCH] * count).encode()


def tick_of_searches(count):
    return json.dumps({"queries": [{"nearest": SEARCH}] * count}).encode()


def put_crowd(client, name):
    assert client.put(f"/worlds/{name}", {"walls": CELL, "entities": CROWD}).status == 201


def wait_for_long_lane_queue(daemon, client, length):
    """A request also queues for a moment between its trials, so those must have ended."""
    def are_trials_over():
        threads = Path(f"/proc/{daemon.process.pid}/task").glob("*/stat")
        states = [thread.read_text() for thread in threads]
        return not any("(ticks) R" in state or "(trials) R" in state for state in states)

    def is_queue_that_long():
        return metrics(client)["queued_requests"] == length

    wait_until(lambda: is_queue_that_long() and are_trials_over() and is_queue_that_long())


def occupy_long_lane(daemon, client, connect):
    """For a daemon with one thread in each lane."""
    put_crowd(client, "runaway")
    socks = connect(daemon, 2)
    for sock in socks:
        sock.sendall(request(searches(50_000), target="POST /worlds/runaway/nearest"))
    wait_for_long_lane_queue(daemon, client, 1)
    return socks


@pytest.mark.parametrize("world_count, route, body", [
    (12, "tick", tick_of_searches(15_000)),
    (1, "tick", tick_of_searches(15_000)),
    (1, "nearest", searches(15_000)),
    (1, "nearest", searches(50_000)),
], ids=["ticks of many worlds", "ticks of one world", "batches", "bulk batches"])
def test_a_match_starts_and_plays_while_runaways_run(start_daemon, connect, world_count, route,
                                                     body):
    daemon = start_daemon("--threads", 2, *UNLIMITED)
    client = daemon.client()
    for number in range(world_count):
        put_crowd(client, number)
    runaways = connect(daemon, 12)
    for number, sock in enumerate(runaways):
        sock.sendall(request(body, target=f"POST /worlds/{number % world_count}/{route}"))
    wait_until(lambda: metrics(client)["queued_requests"] >= 6)

    assert client.put("/maps/m", {"walls": CELL}).status == 201
    assert client.put("/worlds/match", {"map": "m", "entities": WATCHERS}).status == 201
    for number in range(1, 6):
        assert client.ask("/worlds/match/tick", {})["tick"] == number
    assert client.ask("/worlds/0/nearest", searches(20)) == [{"nearest": []}] * 20
    assert not any(map(is_readable, runaways))
    daemon.kill()


def test_a_request_that_starts_again_gets_the_same_answer(start_daemon, connect):
    def play(client):
        # This much work is too much for the first trial, and fits the second.
        put_crowd(client, "w")
        replies = [client.post("/worlds/w/nearest", searches(60)),
                   client.post("/worlds/w/tick", tick_of_searches(60)),
                   client.post("/worlds/w/tick", {})]
        return [(reply.status, reply.body) for reply in replies]

    expected = play(start_daemon(*UNLIMITED).client())
    daemon = start_daemon("--threads", 1, "--heavy-threads", 3, *UNLIMITED)
    client = daemon.client()
    runaways = occupy_long_lane(daemon, client, connect)
    assert play(client) == expected
    assert not any(map(is_readable, runaways))
    daemon.kill()


def test_ticks_that_wait_for_one_world_all_apply(start_daemon, connect):
    daemon = start_daemon("--threads", 2)
    put_crowd(daemon.client(), "w")
    socks = connect(daemon, 20)
    for sock in socks:
        sock.sendall(request(tick_of_searches(50), target="POST /worlds/w/tick"))
    assert sorted(read_reply(sock).json["tick"] for sock in socks) == list(range(1, 21))


@pytest.mark.parametrize("route, body", [
    ("tick", tick_of_searches(10).ljust(900_000)), ("nearest", searches(15_000)),
], ids=["for their world", "for a thread"])
def test_requests_that_wait_give_their_memory_to_ticks(start_daemon, connect, route, body):
    daemon = start_daemon("--threads", 1, "--heavy-threads", 3, "--max-memory", "48M", *UNLIMITED)
    client = daemon.client()
    assert client.put("/worlds/match", {"entities": WATCHERS[:100]}).status == 201
    put_crowd(client, "w")
    occupy_long_lane(daemon, client, connect)
    first, *waiting = connect(daemon, 81)
    first.sendall(request(tick_of_searches(5000), target="POST /worlds/w/tick"))
    wait_for_long_lane_queue(daemon, client, 2)
    for sock in waiting:
        sock.sendall(request(body, target=f"POST /worlds/w/{route}"))
    wait_until(lambda: sum(map(is_readable, waiting)) >= 40)

    assert client.post("/worlds/match/tick", b"{}".ljust(600_000)).status == 200
    assert read_reply(first).status == 503
    daemon.kill()
