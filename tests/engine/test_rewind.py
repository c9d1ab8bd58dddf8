"""Queries about a world's past."""

import random

import pytest

WORLD, TICK = "/worlds/rewind", "/worlds/rewind/tick"
DOOR = {"id": "door", "type": "segment", "a": [5, -9], "b": [5, 9]}


def at(name, x, y=0, **fields):
    return {"id": name, "position": [x, y], **fields}


def places(client, time):
    reply = client.ask(f"{WORLD}/nearest", {"point": [0, 0], "k": 9, "at": time})
    return reply["at"], {near["id"]: near["point"] for near in reply["nearest"]}


def test_entities_are_interpolated_and_each_change_counts_from_its_tick(client):
    client.put(WORLD, {"history": 9, "entities": [at("gone", 1), at("runs", 0), at("jumps", 2)]})
    client.ask(TICK, {"time": 2, "remove": ["gone"],
                      "upsert": [at("runs", 8), at("jumps", 30, teleport=True), at("new", 3)]})
    client.ask(TICK, {"time": 3, "remove": ["new"], "upsert": [at("jumps", 40), at("new", 5)]})
    assert places(client, 0.5) == (0.5, {"gone": [1, 0], "runs": [2, 0], "jumps": [2, 0]})
    assert places(client, 2) == (2, {"runs": [8, 0], "jumps": [30, 0], "new": [3, 0]})
    assert places(client, 2.5) == (2.5, {"runs": [8, 0], "jumps": [35, 0], "new": [3, 0]})


@pytest.mark.parametrize("history, oldest", [(0, 9), (2.5, 6.5), (99, 0)])
def test_the_time_is_clamped_to_the_history(client, history, oldest):
    client.put(WORLD, {"history": history, "entities": [at("a", 0)]})
    for time in range(10):
        for _ in range(3):
            client.ask(TICK, {"time": time, "upsert": [at("a", time)]})
    assert places(client, -5) == (oldest, {"a": [oldest, 0]})
    assert places(client, 99) == (9, {"a": [9, 0]})


def test_a_shot_leaves_from_the_present_and_meets_the_doors_of_the_past(client):
    client.put(WORLD, {"history": 9, "walls": [{**DOOR, "open": True}],
                       "entities": [at("shooter", 0, 50), at("target", 9, radius=1)]})
    client.ask(TICK, {"time": 1})
    shots = [{"cast": {"from": "shooter", "to": [20, 0], "at": time}} for time in (1, 1.9, 2)]
    results = client.ask(TICK, {
        "time": 2, "upsert": [at("shooter", 0), at("target", 9, 5)],
        "upsert_walls": [{"id": "door", "open": False}], "queries": shots})["results"]
    assert (results[0]["hit"]["entity"], results[0]["hit"]["point"]) == ("target", [8, 0])
    assert results[1] == {"hit": None, "at": 1.9}
    assert results[2]["hit"]["wall"] == "door"


def test_a_shape_turns_the_short_way_round(client):
    arm = {"type": "segment", "a": [0, 0], "b": [4, 0]}
    client.put(WORLD, {"history": 1, "entities": [at("a", 0, shape=arm, angle=350)]})
    client.ask(TICK, {"time": 1, "upsert": [{"id": "a", "angle": 10}]})
    near = client.ask(f"{WORLD}/nearest", {"point": [9, 0], "at": 0.5})["nearest"]
    assert near[0]["point"] == pytest.approx([4, 0])


@pytest.mark.parametrize("query, body", [
    ("visible", {"observer": [0, 0]}),
    ("reflect", {"position": [0, 0], "velocity": [9, 0], "dt": 1, "layers": ["body"]}),
    ("nearest", {"point": [5, 0], "of": "walls"}),
    ("overlap", {"shape": [[0, 0], [9, 0]]}),
    ("home", {"missile": {"position": [0, 0], "heading": 0, "speed": 9}, "dt": 1}),
    ("cast", {"rays": [0, 0, 9, 0]}),
    ("move", {"position": [0, 0], "by": [9, 0], "radius": 1}),
    ("view", {"observer": {"position": [0, 0], "range": 9}}),
])
def test_every_query_gives_the_answer_that_it_gave_then(client, query, body):
    client.put(WORLD, {"history": 9, "walls": [DOOR],
                       "entities": [at("a", 3, radius=1, layers=["body"])]})
    then = client.ask(f"{WORLD}/{query}", body)
    client.ask(TICK, {"time": 1, "remove": ["a"], "remove_walls": ["door"]})
    assert client.ask(f"{WORLD}/{query}", {**body, "at": 0}) == {**then, "at": 0}
    assert client.ask(f"{WORLD}/{query}", body) != then


def test_history_is_cut_short_at_its_memory_limit(start_daemon):
    client = start_daemon("--max-history", "1M").client()
    client.put(WORLD, {"history": 1000, "entities": [[index, 0] for index in range(2000)]})
    for time in range(100):
        client.ask(TICK, {"time": time,
                          "place": {"ids": list(range(2000)), "positions": [time] * 4000}})
    assert 80 < places(client, 0)[0] < 95


def every_kind_of_query(rng):
    here, there = ([rng.randrange(40), rng.randrange(40)] for _ in range(2))
    off_centre = {"type": "box", "min": [3, 1], "max": [5, 2]}
    solid = {"layers": ["solid"]}
    return [
        {"cast": {"from": here, "to": there, "all": True}},
        {"cast": {"from": here, "to": rng.randrange(300), "shape": off_centre, "all": True}},
        {"visible": {"observer": {"position": here, "range": 4}}},
        {"visible": {"observer": here, "target": rng.randrange(300)}},
        {"overlap": {"shape": rng.randrange(300)}},
        {"overlap": {"pairs": True}},
        {"nearest": {"point": here, "k": 5}},
        {"nearest": {"point": here, "k": 50, "range": 3}},
        {"move": {"position": here, "by": [3, 1], "radius": 0.25, **solid}},
        {"reflect": {"position": here, "velocity": [9, 2], "dt": 1, **solid}},
        {"home": {"missile": {"position": here, "heading": 0, "speed": 5}, "dt": 1}},
    ]


def test_a_rewound_query_gets_the_answer_that_it_got_at_the_time(client):
    rng = random.Random(1)
    arm = {"type": "capsule", "a": [0, 0], "b": [2, 0], "radius": 0.25}
    client.put(WORLD, {"history": 99, "entities": [
        {"position": [0, 0], "layers": ["solid"],
         **({"radius": 0.5} if index % 9 else {"shape": arm, "angle": index})}
        for index in range(300)]})
    asked = []
    for time in range(1, 9):
        place = {"ids": list(range(300)), "positions": [rng.randrange(40) for _ in range(600)]}
        queries = every_kind_of_query(rng)
        reply = client.ask(TICK, {"time": time, "place": place, "queries": queries})
        assert not any("error" in result for result in reply["results"])
        asked.append((time, queries, reply["results"]))
    for time, queries, results in asked:
        rewound = [{name: {**body, "at": time} for name, body in query.items()}
                   for query in queries]
        reply = client.ask(TICK, {"time": 9, "queries": rewound})
        assert reply["results"] == [{**result, "at": time} for result in results]
