"""Ticks, queries, and the replacing and deleting of maps and worlds, all at once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

pytestmark = pytest.mark.concurrent

ROUNDS = 150
COUNT = 300
DOOR = {"id": "door", "type": "segment", "a": [-1, -9], "b": [-1, 9]}
ARENA = {"walls": [DOOR]}
WORLD = {"map": "arena", "history": 5, "entities": [
    {"position": [0, index], "range": 3, "watch": True, "cull": {"margin": 0.5}, "team": index % 2}
    for index in range(COUNT)]}


def run_together(daemon, *jobs):
    """Calls each job(client, round) for every round, on a thread of its own."""
    def repeat(job, client):
        return [job(client, number) for number in range(ROUNDS)]

    with ThreadPoolExecutor(len(jobs)) as pool:
        futures = [pool.submit(repeat, job, daemon.client()) for job in jobs]
        return [future.result() for future in futures]


def tick(client, number):
    """Everything stands at one x, and the door is open just when that is odd."""
    reply = client.post("/worlds/w/tick", {
        "time": 1e6, "upsert_walls": [{"id": "door", "open": number % 2 == 1}],
        "place": {"ids": list(range(COUNT)),
                  "positions": [n for index in range(COUNT) for n in (number, index)]}})
    assert reply.status in (200, 404), reply.body


def look(client, _):
    reply = client.post("/worlds/w/nearest", [
        {"point": [0, 0], "k": COUNT}, {"point": [0, 0], "of": "walls"},
        {"point": [0, 0], "at": 0}])
    if reply.status != 404:
        entities, walls, _ = (result["nearest"] for result in reply.json)
        (x,) = {near["point"][0] for near in entities}
        assert len(entities) == COUNT and len(walls) == 1 - x % 2


def read(client, _):
    reply = client.get("/worlds/w")
    if reply.status != 404:
        assert len({entity["position"][0] for entity in reply.json["entities"]}) == 1
    assert client.get("/worlds").status == 200


def churn_world(client, number):
    reply = client.delete("/worlds/w") if number % 4 == 3 else client.put("/worlds/w", WORLD)
    assert reply.status in (200, 201, 404), reply.body
    assert client.put(f"/worlds/brief{number % 5}", {"ttl": 0.001}).status in (200, 201)


def churn_map(client, number):
    reply = client.delete("/maps/arena") if number % 4 == 2 else client.put("/maps/arena", ARENA)
    assert reply.status in (200, 201), reply.body


def test_readers_see_whole_ticks_while_everything_changes(start_daemon):
    daemon = start_daemon("--threads", 4)
    daemon.client().put("/maps/arena", ARENA)
    assert daemon.client().put("/worlds/w", WORLD).status == 201
    run_together(daemon, tick, tick, look, look, read, churn_world, churn_map)


def test_racing_retries_step_once(start_daemon):
    daemon = start_daemon("--threads", 4)
    daemon.client().put("/worlds/w", {"entities": [[0, 0]]})

    def step(client, number):
        reply = client.post("/worlds/w/tick",
                            {"tick": number + 1, "slide": [{"id": 0, "by": [1, 0]}]})
        if reply.status == 409:
            assert reply.error["tick"] > number + 1
        else:
            assert reply.json["slid"][0]["position"] == [number + 1, 0]

    run_together(daemon, step, step, step, step)
    assert daemon.client().get("/worlds/w").json["entities"][0]["position"] == [ROUNDS, 0]
