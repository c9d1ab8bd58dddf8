"""When memory runs short, history gives way, and ticks and other requests go on."""

import contextlib
import itertools
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from wire import request

CROWD = 2000


def segment(number):
    x, y = number % 100 * 3, number // 100 * 3
    return {"id": number, "type": "segment", "a": [x, y], "b": [x + 2, y + 1]}


def memory_in_use(client):
    text = client.get("/metrics").body.decode()
    return int(re.search(r"^sightline_memory_bytes (\d+)", text, re.M)[1])


def seconds_held(client, world, now):
    return now - client.ask(f"{world}/cast", {"from": [0, 0], "to": [1, 0], "at": -1})["at"]


def make_crowd(client, world):
    crowd = [[index, 0] for index in range(CROWD)]
    assert client.put(world, {"history": 1e6, "entities": crowd}).status == 201


def move_crowd(client, world, time):
    """Moves someone on every page of the world's history, so that frames share no poses."""
    ids = list(range(0, CROWD, 50))
    client.ask(f"{world}/tick", {"time": time, "place": {
        "ids": ids, "positions": [number for index in ids for number in (index, time)]}})


def test_worlds_that_add_a_wall_each_tick_keep_all_their_history(start_daemon):
    client = start_daemon("--max-memory", "64M").client()
    client.put("/maps/level", {"walls": [{**segment(0), "id": "fixed"}]})
    worlds = [f"/worlds/builders-{index}" for index in range(8)]
    for world in worlds:
        client.put(world, {"map": "level", "history": 1, "walls": list(map(segment, range(2000)))})
    for tick in range(1, 91):
        for world in worlds:
            client.ask(f"{world}/tick", {"time": tick / 60, "upsert_walls": [segment(2000 + tick)]})
    assert [seconds_held(client, world, 1.5) for world in worlds] == [1] * 8


@pytest.mark.concurrent
def test_no_tick_is_refused_while_histories_outgrow_the_budget(start_daemon):
    daemon = start_daemon("--max-memory", "24M")
    client = daemon.client()
    client.put("/worlds/modest", {"history": 1e6, "entities": [[0, 0]]})

    def play(index):
        own, world = daemon.client(), f"/worlds/greedy-{index}"
        make_crowd(own, world)
        for time in range(1, 151):
            move_crowd(own, world, time)
        return seconds_held(own, world, 150)

    with ThreadPoolExecutor(4) as threads:
        held = threads.map(play, range(4))
        for time in range(1, 151):
            client.ask("/worlds/modest/tick", {"time": time})
        assert all(0 < seconds < 150 for seconds in held)
    assert seconds_held(client, "/worlds/modest", 150) == 150


@pytest.mark.parametrize("request_kind", ["large body", "large map"])
def test_an_idle_worlds_history_makes_room_for_a_large_request(start_daemon, request_kind):
    client = start_daemon("--max-memory", "32M").client()
    make_crowd(client, "/worlds/idle")
    for time in range(1, 301):
        move_crowd(client, "/worlds/idle", time)
    held = seconds_held(client, "/worlds/idle", 300)
    assert memory_in_use(client) > 21 << 20

    if request_kind == "large body":
        client.ask("/cast", json.dumps({"from": [0, 0], "to": [1, 0]}) + " " * (11 << 20))
    else:
        assert client.put("/maps/large", {"walls": list(map(segment, range(15000)))}).status == 201
    assert seconds_held(client, "/worlds/idle", 300) < held
    move_crowd(client, "/worlds/idle", 301)


@pytest.mark.concurrent
def test_a_request_that_can_never_fit_is_refused_beside_running_matches(start_daemon):
    daemon = start_daemon("--max-memory", "32M")
    client = daemon.client()
    make_crowd(client, "/worlds/match")
    too_large = json.dumps({"walls": list(map(segment, range(40_000)))})
    with ThreadPoolExecutor(1) as thread:
        upload = thread.submit(daemon.client().put, "/maps/large", too_large)
        for time in itertools.count(1):
            client.post("/worlds/match/tick", {"time": time})
            if upload.done() or time == 50_000:
                break
        assert upload.done() and upload.result().status == 503


def test_large_maps_leave_room_for_ticks(start_daemon):
    client = start_daemon("--max-memory", "32M").client()
    client.put("/worlds/match", {})
    # The padding makes each a large request.
    level = json.dumps({"walls": list(map(segment, range(400)))}).ljust(400_000)
    for number in itertools.count():
        if client.put(f"/maps/{number}", level).status == 503:
            break
    assert memory_in_use(client) > 28 << 20
    crowd = [{"id": index, "position": [index, 0]} for index in range(1200)]
    client.ask("/worlds/match/tick", {"upsert": crowd})


@pytest.mark.slow
def test_long_queries_that_hold_history_do_not_starve_ticks(start_daemon):
    """Each query keeps the history that the world had when it began."""
    daemon = start_daemon("--max-memory", "64M", "--heavy-threads", 36, "--max-work", 10**12)
    client = daemon.client()
    make_crowd(client, "/worlds/match")
    fruitless_searches = json.dumps([{"point": [0, 0], "layers": ["none"]}] * 10_000).encode()
    clock = itertools.count(1)
    with contextlib.ExitStack() as readers:
        for ticks in [600] + [150] * 3 + [50] * 12:
            for time in itertools.islice(clock, ticks):
                move_crowd(client, "/worlds/match", time)
            reader = readers.enter_context(daemon.connect())
            reader.sendall(request(fruitless_searches, target="POST /worlds/match/nearest"))
        arrivals = [{"id": f"new-{index}", "position": [index, 9]} for index in range(500)]
        client.ask("/worlds/match/tick", {"time": next(clock), "upsert": arrivals})
        daemon.kill()


def test_a_large_worlds_spare_memory_gives_way(start_daemon):
    """Each thread keeps some working memory, so with more of them the counts would vary."""
    client = start_daemon("--max-memory", "64M", "--threads", "1", "--heavy-threads", "1").client()

    def worlds_that_fit():
        filler = {"entities": [[0, 0]] * 1000}
        count = 0
        while client.put(f"/worlds/filler-{count}", filler).status == 201:
            count += 1
        for index in range(count):
            client.delete(f"/worlds/filler-{index}")
        return count

    crowd = [[index, 0] for index in range(40000)]
    assert client.put("/worlds/large", {"entities": crowd}).status == 201
    count_before = worlds_that_fit()
    bytes_before = memory_in_use(client)
    for time in (1, 2):
        client.ask("/worlds/large/tick", {"time": time})
    assert memory_in_use(client) > bytes_before + 4 * 2**20
    assert worlds_that_fit() >= count_before > 0
    assert client.ask("/worlds/large/tick", {"time": 3})["tick"] == 3
