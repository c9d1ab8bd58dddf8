"""Culling on whole maps, against densely sampled moves."""

import itertools
import math
import os
import random

import pytest

RANGE, RADIUS, MARGIN = 40, 0.4, 0.5
DIRECTIONS = 24
CROWDS = 6 if os.environ.get("SIGHTLINE_SLOW") == "1" else 1
PEOPLE = 20 if os.environ.get("SIGHTLINE_SANITIZER") else 60
MAP, WORLD = "/maps/culling", "/worlds/culling"


def crowd(client, rng, size):
    """Places that are clear of the walls, and mostly in range of each other."""
    left, bottom = (rng.uniform(0, size - 60) for _ in "xy")
    places = [[left + rng.uniform(0, 60), bottom + rng.uniform(0, 60)] for _ in range(20 * PEOPLE)]
    overlaps = client.ask(f"{MAP}/overlap", [
        {"shape": {"type": "circle", "center": place, "radius": RADIUS}} for place in places])
    return [place for place, overlap in zip(places, overlaps) if not overlap["walls"]][:PEOPLE]


def moves(client, place, radius):
    """As far as a body of this radius gets in each direction."""
    casts = [{"from": place, "direction": 360 * turn / DIRECTIONS, "range": MARGIN,
              "radius": radius, "channel": "motion"} for turn in range(DIRECTIONS)]
    yield place
    for cast, reply in zip(casts, client.ask(f"{MAP}/cast", casts)):
        distance = max((reply["hit"] or {"distance": MARGIN})["distance"] - 1e-9, 0)
        angle = math.radians(cast["direction"])
        yield [place[0] + distance * math.cos(angle), place[1] + distance * math.sin(angle)]


def first_tick(client, entities):
    client.put(WORLD, {"map": "culling", "entities": entities})
    return client.ask(f"{WORLD}/tick", {})


def revealed_pairs(client, places, moving_radius):
    """Each place's moves are one team, so its row has all that any of them sees."""
    entities = [{"position": moved, "radius": RADIUS, "range": RANGE, "team": index, "watch": True}
                for index, place in enumerate(places)
                for moved in moves(client, place, moving_radius)]
    return {(row["team"], entities[seen]["team"])
            for row in first_tick(client, entities)["sight"] if "team" in row
            for seen in row["entered"]}


def relevant_pairs(client, places):
    entities = [{"position": place, "radius": RADIUS, "range": RANGE, "fov": 1,
                 "cull": {"margin": MARGIN}} for place in places]
    return {(row["entity"], other)
            for row in first_tick(client, entities)["relevant"] for other in row["entered"]}


def check_culling(client, size, moving_radius):
    unrevealed = hidden = 0
    for seed in range(CROWDS):
        places = crowd(client, random.Random(seed), size)
        revealed = revealed_pairs(client, places, moving_radius)
        relevant = relevant_pairs(client, places)
        assert revealed and revealed <= relevant
        for pair in itertools.permutations(range(len(places)), 2):
            if pair not in revealed and math.dist(places[pair[0]], places[pair[1]]) <= RANGE:
                unrevealed += 1
                hidden += pair not in relevant
    print(f"{hidden} of {unrevealed} unrevealed pairs in range are hidden")
    assert hidden >= 0.9 * unrevealed > 0


@pytest.mark.parametrize("moving_radius", [0, RADIUS])
def test_on_berlin(client, shared, moving_radius):
    client.put(MAP, (shared / "data/grids/Berlin_1_256.map").read_bytes())
    check_culling(client, 256, moving_radius)


def test_among_blocks(client):
    rng = random.Random(1)
    rows = ["".join(rng.choices("#.", [1, 4], k=32)) for _ in range(32)]
    client.put(MAP, {"grid": {"rows": rows, "cell": 2, "merge": False}})
    check_culling(client, 64, RADIUS)


def test_among_thin_walls(client):
    rng = random.Random(1)
    walls = [[[x, y], [x + dx, y + dy]] for x in range(0, 64, 4) for y in range(0, 64, 4)
             for dx, dy in [(4, 0), (0, 4), (4, 4)] if rng.random() < 0.2]
    client.put(MAP, {"walls": walls})
    check_culling(client, 64, RADIUS)


def test_the_sets_do_not_depend_on_how_the_walls_are_indexed(client, start_daemon):
    rng = random.Random(2)
    walls = [{"id": f"{x},{y}", "type": "box", "min": [x, y], "max": [x + 1, y + 1]}
             for x in range(30) for y in range(30) if rng.random() < 0.15]
    body = {"type": "box", "min": [-0.4, -0.2], "max": [0.4, 0.2]}
    entities = [{"position": [rng.randrange(60) / 2, rng.randrange(60) / 2], "shape": body,
                 "cull": {"margin": rng.choice([0.5, 2])}} for _ in range(PEOPLE // 2)]

    def relevant(daemon, in_map):
        daemon.put(MAP, {"walls": walls[:in_map]})
        daemon.put(WORLD, {"map": "culling", "walls": walls[in_map:], "entities": entities})
        return daemon.ask(f"{WORLD}/tick", {})["relevant"]

    expected = relevant(client, len(walls))
    count = len(entities)
    assert 0 < sum(len(row["entered"]) for row in expected) < count * (count - 1)
    assert relevant(client, len(walls) // 3) == expected
    assert relevant(start_daemon("--no-simd").client(), len(walls)) == expected


def test_the_sets_follow_a_door_from_tick_to_tick(client):
    client.put(WORLD, {
        "walls": [{"id": "door", "type": "segment", "a": [5, -9], "b": [5, 9]}],
        "entities": [{"id": "viewer", "position": [0, 0], "cull": {"margin": MARGIN}},
                     {"id": "enemy", "position": [9, 0], "radius": RADIUS}]})
    for is_open in False, False, True, True, False, True:
        tick = {"upsert_walls": [{"id": "door", "open": is_open}], "full": True}
        [row] = client.ask(f"{WORLD}/tick", tick)["relevant"]
        assert row["seen"] == (["enemy"] if is_open else [])
