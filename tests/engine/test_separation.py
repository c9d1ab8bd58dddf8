"""A tick's `separate`: who moves how far, and that piles settle without entering walls."""

import itertools

import numpy as np
import pytest

from harness import assert_contains

BOX = {"type": "box", "center": [0, 0], "size": [0.8, 0.8]}
BODIES = {"disc": {"radius": 0.4}, "box": {"shape": BOX},
          "capsule": {"shape": {"type": "capsule", "a": [-0.1, 0], "b": [0.1, 0], "radius": 0.4}}}


def separated(client, entities, separate=True, walls=()):
    client.put("/worlds/apart", {"entities": entities, "walls": list(walls)})
    return client.ask("/worlds/apart/tick", {"separate": separate})["separated"]


def disc(name, x, **fields):
    return {"id": name, "position": [x, 0], "radius": 0.5, **fields}


def at(**places):
    return [{"id": name, "position": [x, 0]} for name, x in places.items()]


def test_the_lighter_gives_way_more(client):
    assert_contains(separated(client, [disc("a", 0), disc("b", 0.6)]), at(a=-0.2, b=0.8))
    assert_contains(separated(client, [disc("a", 0, mass=3), disc("b", 0.6)]), at(a=-0.1, b=0.9))
    assert client.ask("/worlds/apart/tick", {"separate": {}})["separated"] == []
    assert "separated" not in client.ask("/worlds/apart/tick", {})


def test_limits_filters_and_walls(client):
    pair = [disc("a", 0, layers=["unit"]), disc("b", 0.6, layers=["unit"])]
    assert_contains(separated(client, pair, {"limit": 0.05}), at(a=-0.05, b=0.65))
    assert separated(client, pair, {"exclude": ["b"]}) == []
    others = [disc("c", 0.3), disc("d", 0.2, sensor=True)]
    assert_contains(separated(client, pair + others, {"layers": ["unit"]}), at(a=-0.2, b=0.8))
    wall = [[-0.6, -5], [-0.6, 5]]
    assert_contains(separated(client, pair, walls=[wall]), at(a=-0.1, b=0.9))
    assert separated(client, [disc("a", 0), disc("b", 1)]) == []


def test_the_default_limit_is_half_the_least_width(client):
    bent = {"type": "polygon", "points": [[-9, 0], [0, 1], [9, 0], [0, 3]]}
    entities = [{"id": "a", "position": [0, 0], "shape": bent},
                {"id": "b", "position": [0, -1], "radius": 50, "mass": 1e15}]
    moved = separated(client, entities)[0]
    assert np.hypot(*moved["position"]) == pytest.approx(1.5)


@pytest.mark.parametrize("origin", [pytest.param(0, marks=pytest.mark.slow), 1e7])
@pytest.mark.parametrize("body", BODIES)
def test_a_stack_in_a_corner_settles_with_nobody_in_a_wall(client, body, origin):
    corner = (np.array([[0, 40], [0, 0], [40, 0]]) + origin).tolist()
    positions = np.full((100, 2), origin + 0.5)
    entities = [{"position": place, **BODIES[body]} for place in positions.tolist()]
    client.put("/worlds/stack", {"entities": entities, "walls": [corner]})
    for _ in range(150):
        moves = client.ask("/worlds/stack/tick", {"separate": True})["separated"]
        for move in moves:
            assert np.hypot(*(move["position"] - positions[move["id"]])) <= 0.4 + 1e-5
            positions[move["id"]] = move["position"]
        assert positions.min() >= origin + 0.4 - 1e-6
        if not moves:
            break
    assert not moves
    assert positions.max() < origin + 20
    for one, other in itertools.combinations(positions, 2):
        assert np.hypot(*(one - other)) >= 0.8 - 1e-5


def test_a_crowd_that_presses_inwards_neither_jumps_nor_jitters(client):
    rng = np.random.default_rng(3)
    positions = rng.uniform(-8, 8, (150, 2))
    client.put("/worlds/press", {"entities": [
        {"position": place, "radius": 0.4} for place in positions.tolist()]})
    steps = []
    for _ in range(300):
        goals = positions * (1 - 0.05 / np.maximum(np.hypot(*positions.T), 0.5))[:, None]
        place = {"ids": list(range(len(goals))), "positions": goals.ravel().tolist()}
        for move in client.ask("/worlds/press/tick", {"place": place, "separate": {}})["separated"]:
            goals[move["id"]] = move["position"]
        steps.append(goals - positions)
        positions = goals
    steps = np.array(steps)
    assert np.hypot(*steps.T).max() <= 0.45 + 1e-9
    assert np.hypot(*(steps[-50:] - steps[-51:-1]).T).mean() < 0.05 / 100


def test_a_bad_mass_or_limit_is_refused(client):
    client.put("/worlds/apart", {})
    bad_mass = client.post("/worlds/apart/tick", {"upsert": [disc("a", 0, mass=0)]})
    assert bad_mass.error["path"] == "/upsert/0/mass"
    bad_limit = client.post("/worlds/apart/tick", {"separate": {"limit": -1}})
    assert bad_limit.error["path"] == "/separate/limit"
