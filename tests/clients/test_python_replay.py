"""Tests the snapshots and recorded ticks from which the Python client rebuilds a world."""

import multiprocessing
import threading

import pytest
from relay import busy_for
from sightline import SightlineError, _journal

FENCE = {"id": "fence", "type": "segment", "a": [5, -9], "b": [5, 9]}
SQUARE = [[0, 0], [9, 0], [9, 9], [0, 9]]
HOLE = [[3, 3], [6, 3], [6, 6], [3, 6]]
RUNNER = {"id": "runner", "position": [0, 0], "radius": 0.25}
STEP = {"slide": [{"id": "runner", "by": [1, 0]}]}
PATIENCE = 30

# A world with no clock takes a snapshot this often.
INTERVAL = 128


def test_a_rebuild_stays_short_when_the_two_ends_of_a_wall_move_in_turn(connect, relay):
    client = connect(relay.url)
    world = client.create_world("match", {"walls": [FENCE]})
    for number in range(4 * INTERVAL):
        world.tick({"upsert_walls": [{"id": "fence", "ab"[number % 2]: [number, 1]}]})
    before = client.get_world("match")["walls"]
    relay.service.kill_and_restart()
    relay.seen.clear()
    world.tick()
    assert len(relay.seen) < 2 * INTERVAL + 10
    assert client.get_world("match")["walls"] == before


@pytest.mark.parametrize("later_ticks", [1, 2 * INTERVAL])
def test_a_polygon_that_lost_its_hole_is_rebuilt_without_it(connect, service, later_ticks):
    world = connect(unix=service.unix).create_world("match")
    for shape in {"type": "polygon", "holes": [HOLE]}, {"type": "polyline"}, {"type": "polygon"}:
        world.tick({"upsert_walls": [{"id": "keep", "points": SQUARE, **shape}]})
    for _ in range(later_ticks):
        world.tick()
    in_the_hole = {"shape": {"type": "circle", "center": [4.5, 4.5], "radius": 1}}
    assert world.overlap(in_the_hole)["walls"] == ["keep"]
    service.kill_and_restart()
    assert world.overlap(in_the_hole)["walls"] == ["keep"]


def test_what_the_daemon_moves_crosses_each_sensor_exactly_once(connect, service):
    length = 3 * INTERVAL
    # The runner stops inside each even gate for a tick, and passes right through each odd one.
    gates = [{"id": x, "position": [x - x % 2 / 2, 0], "radius": 0.1, "sensor": True}
             for x in range(1, length, 3)]
    rebuilds = []
    world = connect(unix=service.unix).create_world(
        "match", {"entities": [RUNNER, *gates]}, on_rebuild=lambda: rebuilds.append(1))
    crashes = {5, INTERVAL, INTERVAL + 1, INTERVAL + 2, INTERVAL + 3, 2 * INTERVAL + 40}
    entered, left = [], []
    for x in range(1, length + 1):
        if x in crashes:
            service.kill_and_restart()
        reply = world.tick(STEP)
        assert reply["slid"][0]["position"] == [x, 0]
        entered += [row["entity"] for row in reply["sensors"] if row["entered"]]
        left += [row["entity"] for row in reply["sensors"] if row["left"]]
    assert entered == left == [gate["id"] for gate in gates]
    assert len(rebuilds) == len(crashes)


def test_a_snapshot_is_restored_in_the_clients_plane(connect, service):
    client = connect(unix=service.unix, plane="xz")
    world = client.create_world("match", {"entities": [{"id": "runner", "position": [0, 7, 0]}]})
    for x in range(1, 2 * INTERVAL + 5):
        if x == 2 * INTERVAL + 4:
            service.kill_and_restart()
        reply = world.tick({"slide": [{"id": "runner", "by": [1, 7, 2]}]})
        assert reply["slid"][0]["position"] == [x, 2 * x]


@pytest.fixture
def held_snapshot(connect, relay):
    """A world whose first snapshot the relay holds back until the test ends."""
    arrived, released = threading.Event(), threading.Event()

    def hold(exchange):
        relay.get_fault = None
        arrived.set()
        released.wait()
        exchange.close_connection = True

    relay.get_fault = hold
    world = connect(relay.url, timeout=None).create_world("match", {"entities": [RUNNER]})
    for _ in range(INTERVAL):
        world.tick(STEP)
    assert arrived.wait(PATIENCE)
    yield world
    released.set()


def test_ticks_and_a_rebuild_go_on_while_a_snapshot_hangs(held_snapshot, relay):
    for _ in range(INTERVAL + 1):
        held_snapshot.tick(STEP)
    relay.service.kill_and_restart()
    assert held_snapshot.tick(STEP)["slid"][0]["position"] == [2 * INTERVAL + 2, 0]


def test_a_child_forked_during_a_download_takes_its_own_snapshots(held_snapshot, relay):
    def play():
        for _ in range(2 * INTERVAL):
            held_snapshot.tick(STEP)

    relay.seen.clear()
    child = multiprocessing.get_context("fork").Process(target=play)
    child.start()
    child.join(PATIENCE)
    assert child.exitcode == 0
    assert "GET" in [method for method, _, _ in relay.seen]


def test_the_journal_is_bounded_while_snapshots_fail(connect, relay, monkeypatch):
    monkeypatch.setattr(_journal, "_MAX_BACKLOG_TICKS", INTERVAL)
    relay.get_fault = busy_for(0)
    world = connect(relay.url).create_world("match")
    for _ in range(2 * INTERVAL):
        world.tick()
    relay.service.kill_and_restart()
    with pytest.raises(SightlineError, match="GET kept failing: full") as raised:
        world.tick()
    assert raised.value.code == "lost"
