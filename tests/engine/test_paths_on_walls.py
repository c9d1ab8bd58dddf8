"""Paths and hearing that start or end on a wall."""

import math
import os
import random

import pytest
from lattice import box, point, wall

ROUNDS = 2000 if os.environ.get("SIGHTLINE_SLOW") == "1" else 150
WORLD = "/worlds/on-walls"
CORNER = {"type": "polyline", "points": [[0, 3], [1, 3], [1, 4]]}


def circle(x, y):
    return {"type": "circle", "center": [x, y], "radius": 0.5}


@pytest.mark.parametrize("start, goal, walls, length", [
    ([0, 3], [0.5, 3], [CORNER], 0.5),
    ([2, 2.5], [3, 1.5], [[[2, 2.5], [3, 1.5]]], math.sqrt(2)),
    ([7, 4], [4 - 1e-13, -1e-14], [[[0, 0], [4, 0]]], 5),
    ([7, 4], [4 - 2e-12, -1e-14], [[[0, 0], [4, 0]]], 5),
    ([-3, -4], [150, 1e-15], [[[0, 0], [100, 0], [200, 0]]], 155),
    ([-3, -4], [100.5, 0], [box([0, -9], [100, 0]), box([100, -9], [200, 0])], 105.5),
    ([3, 2.5], [3.5, 3], [circle(3, 3), [[3.5, 3], [4.5, 3]]], math.pi / 4),
    ([3.5, 2], [4, 1.5], [circle(3.5, 1.5), circle(4, 2)], 3 * math.pi / 4),
])
def test_the_way_along_a_wall_is_found_and_heard(client, start, goal, walls, length):
    reply = client.ask("/path", {"from": start, "to": goal, "walls": walls})
    assert length - 1e-6 < reply["length"] < 1.005 * length
    assert (reply["points"][0], reply["points"][-1]) == (start, goal)
    heard = client.ask("/path", {"from": start, "range": 200, "walls": walls, "entities": [goal]})
    assert heard["reached"][0]["length"] == pytest.approx(length, abs=1e-6)


@pytest.mark.parametrize("bend", [1e-5, 2e-6])
def test_the_step_into_a_narrow_wedge_counts(client, bend):
    def at(x, y):
        return [1e6 + x, 1e6 + y]

    walls = [[at(-10, 0), at(0, 0), at(10, bend)], [at(20, -5), at(20, 5)]]
    request = {"from": at(0, 0), "walls": walls}
    length = pytest.approx(math.hypot(20, 5) + math.hypot(10, 4), abs=1e-6)
    assert client.ask("/path", {**request, "to": at(30, 1)})["length"] == length
    request["entities"] = [at(30, 1)]
    assert client.ask("/path", {**request, "range": 99})["reached"][0]["length"] == length
    assert client.ask("/path", {**request, "range": 31.3})["reached"] == []


def one_way(a, b):
    return {"type": "segment", "a": a, "b": b, "one_way": True}


@pytest.mark.parametrize("start, goal, walls, length", [
    ([1, 0], [-3, -1], [circle(0, 0), one_way([0, 0], [2, 0])], math.pi / 2 + 3),
    ([0, 0], [-0.5, -2], [[[0, -0.5], [0, -3]], one_way([-1, 0], [1, 0])], math.pi / 4 + 1.5),
    ([1, 0], [-3, -1], [circle(0, 0), circle(2, 0), one_way([0, 0], [2, 0])], math.pi / 2 + 3),
    ([0, 0], [-0.5, -2], [[[0, -0.5], [0, -3]], one_way([-1, 0], [1, 0]), one_way([0, 0], [0, 2])],
     math.pi / 4 + 1.5),
], ids=["across the line", "along the line", "in a gap of its own width", "on two lines"])
def test_a_disc_on_a_one_way_wall_turns_at_once_round_what_it_touches(client, start, goal, walls,
                                                                      length):
    request = {"from": start, "radius": 0.5, "walls": walls}
    reply = client.ask("/path", {**request, "to": goal})
    assert length < reply["length"] < 1.005 * length
    for here, there in zip(reply["points"], reply["points"][1:]):
        assert client.ask("/cast", {**request, "from": here, "to": there})["hit"] is None
    heard = client.ask("/path", {**request, "range": 9, "entities": [goal]})
    assert heard["reached"][0]["length"] == pytest.approx(length)


def paths_however_the_walls_came(client, walls, request):
    """Each reply is from a world that got some of the walls at first, and the rest in a tick."""
    walls = [{"id": str(i), **each} for i, each in enumerate(walls)]
    for first in range(len(walls)):
        client.put(WORLD, {"walls": walls[:first]})
        tick = {"upsert_walls": walls[first:], "queries": [{"path": request}]}
        yield client.ask(f"{WORLD}/tick", tick)["results"][0]


def test_overlapping_one_way_walls_give_one_path(client):
    walls = [one_way([3.5, 2], [5.5, 2]), one_way([3.5, 2], [5, 2])]
    request = {"from": [2.5, 2.5], "to": [4.5, 2], "radius": 0.25}
    first, second = paths_however_the_walls_came(client, walls, request)
    assert first["found"] and first == second


def test_of_the_nearest_places_among_one_way_walls_the_quickest_is_chosen(client):
    walls = [one_way([4, 4], [2, 2]), box([0.5, 4], [2, 5]),
             {"type": "segment", "a": [2, 2.5], "b": [3, 1.5]}, one_way([2, 3], [2, 1]),
             {"type": "segment", "a": [2.5, 0.5], "b": [3.5, -0.5]}]
    request = {"from": [2.001, 1], "to": [2, 2.5], "radius": 0.25, "partial": True}
    for reply in paths_however_the_walls_came(client, walls, request):
        assert reply["points"][-1] == pytest.approx([2 - math.sqrt(2) / 8, 2.5 - math.sqrt(2) / 8])


def ask_all(client, name, requests):
    tick = {"queries": [{name: request} for request in requests]}
    return client.ask(f"{WORLD}/tick", tick)["results"]


def free_places_around(client, center):
    turns = [(i + 0.37) * math.tau / 8 for i in range(8)]
    places = [[center[0] + 1e-7 * math.cos(turn), center[1] + 1e-7 * math.sin(turn)]
              for turn in turns]
    gaps = [reply["nearest"][0]["distance"] for reply in ask_all(
        client, "nearest", [{"point": place, "of": "walls"} for place in [center, *places]])]
    return [center] if gaps[0] > 0 else [
        place for place, gap in zip(places, gaps[1:]) if gap > 1e-9]


def length_of(reply):
    return reply["length"] if reply["found"] else math.inf


def test_no_free_place_beside_the_ends_has_a_shorter_way(client):
    rng = random.Random(1)
    on_walls = 0
    for _ in range(ROUNDS):
        start, goal = point(rng), point(rng)
        walls = [wall(rng, i) for i in range(rng.randint(3, 8))]
        client.put(WORLD, {"walls": walls, "entities": [goal]})
        own = client.ask(f"{WORLD}/path", {"from": start, "to": goal, "partial": True})
        if own["points"][0] != start:
            continue  # it was pushed out, to a side that /move chose
        pairs = [{"from": here, "to": there} for here in free_places_around(client, start)
                 for there in free_places_around(client, goal)]
        on_walls += len(pairs) > 1
        best = min(map(length_of, ask_all(client, "path", pairs)), default=math.inf)
        assert length_of(own) <= 1.005 * best + 1e-6, (start, goal, walls)

        heard = client.ask(f"{WORLD}/path", {"from": start, "range": 99})["reached"]
        assert (heard[0]["length"] if heard else math.inf) == pytest.approx(
            length_of(own), rel=0.005, abs=1e-6), (start, goal, walls)

        legs = zip(own["points"], own["points"][1:-1])
        casts = ask_all(client, "cast", [{"from": here, "to": there} for here, there in legs])
        assert all(cast["hit"] is None for cast in casts), (start, goal, walls)
    assert on_walls > ROUNDS / 10
