"""Sensors follow the bent path of a slide, and sweep the shorter way round when they turn."""

import math
import random

import pytest

SWORD = {"id": "sword", "position": [0, 0], "sensor": True,
         "shape": {"type": "segment", "a": [0.5, 0], "b": [2, 0]}}


def crossings(client, world, tick):
    """What entered each sensor and left it again, in the second tick."""
    client.put("/worlds/sweep", world)
    client.ask("/worlds/sweep/tick", {})
    rows = client.ask("/worlds/sweep/tick", tick)["sensors"]
    return {row["entity"]: [id for id in row["entered"] if id in row["left"]] for row in rows}


@pytest.mark.parametrize("mover_senses", [False, True])
def test_a_slide_is_followed_round_its_corner(client, mover_senses):
    spots = [{"id": "corner", "position": [4.5, 4.5]}, {"id": "shortcut", "position": [2.25, 5]}]
    world = {"walls": [[[5, -20], [5, 20]]], "entities": [
        {"id": "runner", "position": [0, 0], "radius": 0.5, "sensor": mover_senses},
        *({**spot, "radius": 0.2, "sensor": not mover_senses} for spot in spots)]}
    found = crossings(client, world, {"slide": [{"id": "runner", "by": [10, 10]}]})
    assert found == ({"runner": ["corner"]} if mover_senses else {"corner": ["runner"]})


def test_several_slides_make_one_path(client):
    world = {"entities": [{"id": "runner", "position": [0, 0]},
                          {"id": "pad", "position": [3, 0], "radius": 1, "sensor": True}]}
    there_and_back = [{"id": "runner", "by": [6, 0]}, {"id": "runner", "by": [-6, 0]}]
    assert crossings(client, world, {"slide": there_and_back}) == {"pad": ["runner"]}


@pytest.mark.parametrize("viewer_count", [0, 8])
@pytest.mark.parametrize("other_sensor, others", [
    ({"layers": ["layer 19"]}, [19]), ({"layers": ["unused"]}, []), (True, list(range(20)))])
def test_each_sensor_meets_its_own_layers(client, viewer_count, other_sensor, others):
    """With many viewers, the first sixteen layers are tested by bits."""
    world = {"entities": [
        *({"id": i, "position": [0, 0], "layers": [f"layer {i}"]} for i in range(20)),
        *({"id": f"viewer {i}", "position": [0, 9], "watch": True} for i in range(viewer_count)),
        {"id": "pad", "position": [3, 0], "radius": 1, "sensor": {"layers": ["layer 2"]}},
        {"id": "other", "position": [6, 0], "radius": 1, "sensor": other_sensor}]}
    found = crossings(client, world, {"slide": [{"id": i, "by": [9, 0]} for i in range(20)]})
    assert (found["pad"], found.get("other", [])) == ([2], others)


def at(degrees, distance):
    return [distance * math.cos(math.radians(degrees)), distance * math.sin(math.radians(degrees))]


@pytest.mark.parametrize("shape", [
    {"radius": 0.01}, {"shape": {"type": "box", "center": [0, 0], "size": [0.02, 0.02]}}, {}])
def test_a_swung_sword_goes_the_shorter_way(client, shape):
    places = {"ahead": at(180, 1.9), "behind": at(0, 1.9),
              "far": at(180, 2.02), "near": at(180, 0.4)}
    targets = [{"id": name, "position": place, **shape} for name, place in places.items()]
    world = {"entities": [{**SWORD, "angle": 100}, *targets]}
    swing = {"id": "sword", "angle": -100}
    assert crossings(client, world, {"upsert": [swing]}) == {"sword": ["ahead"]}
    assert crossings(client, world, {"upsert": [{**swing, "teleport": True}]}) == {}


def least_gap(turn, move, start, end):
    """Between the sword and a target's centre, by finely sampled time."""
    gaps = []
    for time in (step / 2000 for step in range(2001)):
        x, y = (a + (b - a - shift) * time for a, b, shift in zip(start, end, move))
        cos, sin = at(turn * time, 1)
        along, across = x * cos + y * sin, y * cos - x * sin
        gaps.append(math.hypot(along - min(max(along, 0.5), 2), across))
    return min(gaps), min(gaps[0], gaps[-1])


def test_a_sword_that_turns_and_moves_matches_sampled_time(client):
    rng = random.Random(5)
    hits = 0
    for _ in range(120):
        turn = rng.uniform(-179, 179)
        move, start, end = ([rng.uniform(-2, 2), rng.uniform(-2, 2)] for _ in range(3))
        gap, gap_at_ends = least_gap(turn, move, start, end)
        if abs(gap - 0.1) < 0.005 or gap_at_ends < 0.105:
            continue
        world = {"entities": [SWORD, {"id": "foe", "position": start, "radius": 0.1}]}
        tick = {"upsert": [{"id": "sword", "position": move, "angle": turn},
                           {"id": "foe", "position": end}]}
        assert crossings(client, world, tick) == ({"sword": ["foe"]} if gap < 0.1 else {})
        hits += gap < 0.1
    assert hits > 10
