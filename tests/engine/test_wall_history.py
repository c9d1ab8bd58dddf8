"""A world answers by the walls that it has, however they came to be there. On a lattice most
answers involve a tie, which the order of the walls must settle."""

import os
import random

import pytest
from lattice import point, wall

ROUNDS = 400 if os.environ.get("SIGHTLINE_SLOW") == "1" else 50
LIVE, FRESH = "/worlds/history-live", "/worlds/history-fresh"
BODIES = [{}, {"radius": 0.5}, {"shape": {"type": "box", "center": [0, 0], "size": [1, 1]}}]


def step(rng):
    return [rng.choice([-1, -0.5, 0.5, 2]), rng.choice([-1, 0, 0.5])]


def queries(rng):
    here, there, body = point(rng), point(rng), rng.choice(BODIES)
    options = rng.choice([{}, {"max_push": 0}, {"up": [0, 1], "step": 0.5, "snap": 0.5}])
    radius = rng.choice([0, 0.5])
    return [
        {"move": {"position": here, "by": step(rng), **body, **options}},
        {"reflect": {"position": here, "velocity": step(rng), "dt": 3, "radius": radius}},
        {"cast": {"from": here, "to": there, "all": rng.random() < 0.5, **body}},
        {"home": {"missile": {"position": here, "heading": 0, "speed": 4, "hit_radius": radius},
                  "target": there, "dt": 1}},
        {"visible": {"observer": here, "target": {"position": there, "radius": radius}}},
        {"view": {"observer": {"position": here, "range": 3}}},
        {"nearest": {"point": here, "of": "walls", "k": 3}},
        {"overlap": {"shape": {"type": "circle", "center": here, "radius": 1}}},
        {"path": {"from": here, "to": there, "radius": radius / 2, "partial": True}},
    ]


def change_walls(client, rng, walls):
    """Changes the world and the dictionary alike. A wall that is replaced keeps its place."""
    for _ in range(3):
        removed = rng.sample(sorted(walls), rng.randint(0, 1))
        for name in removed:
            del walls[name]
        changed = [{**walls[name], "restitution": rng.choice([0.5, 1])}
                   for name in rng.sample(sorted(walls), 2)]
        added = wall(rng, f"added {rng.getrandbits(32)}")
        walls.update({each["id"]: each for each in [*changed, added]})
        client.ask(f"{LIVE}/tick", {"remove_walls": removed, "upsert_walls": [*changed, added]})


@pytest.mark.parametrize("on_a_map", [False, True])
def test_a_changed_world_answers_as_a_fresh_one(client, on_a_map):
    rng = random.Random(1)
    for _ in range(ROUNDS):
        walls = {f"first {i}": wall(rng, f"first {i}") for i in range(rng.randint(3, 8))}
        document = {"walls": list(walls.values())}
        client.put("/maps/history", document)
        client.put(LIVE, {"map": "history"} if on_a_map else document)
        change_walls(client, rng, walls)
        client.put(FRESH, {"walls": list(walls.values())})

        asked = [query for _ in range(12) for query in queries(rng)]
        live, fresh = (client.ask(f"{world}/tick", {"queries": asked})["results"]
                       for world in (LIVE, FRESH))
        for query, first, second in zip(asked, live, fresh, strict=True):
            assert "error" not in first
            assert first == second, (query, list(walls.values()))
