"""A world's own walls: they keep the shape that they were given, however they were changed."""

import random

import pytest

WORLD = "/worlds/own-walls"
TICK = f"{WORLD}/tick"
SQUARE = [[0, 0], [8, 0], [8, 8], [0, 8]]
HOLE = [[2, 2], [2, 4], [4, 4], [4, 2]]

# A wall, a change that collapses it, and a change that gives it size again.
COLLAPSES = [
    ({"type": "segment", "a": [1, 2], "b": [5, 2]}, {"b": [1, 2]}, {"b": [1, 7]}),
    ({"type": "circle", "center": [1, 2], "radius": 3}, {"radius": 0}, {"radius": 2}),
    ({"type": "capsule", "a": [1, 2], "b": [5, 2], "radius": 1}, {"b": [1, 2]}, {"b": [4, 4]}),
    ({"type": "capsule", "a": [1, 2], "b": [5, 2], "radius": 1}, {"radius": 0}, {"radius": 2}),
    ({"type": "capsule", "a": [1, 2], "b": [5, 2], "radius": 1},
     {"b": [1, 2], "radius": 0}, {"a": [0, 0], "radius": 1}),
    ({"type": "box", "min": [1, 2], "max": [5, 6]}, {"max": [1, 6]}, {"max": [3, 6]}),
    ({"type": "box", "min": [1, 2], "max": [5, 6]}, {"max": [1, 2]}, {"min": [0, 0]}),
    ({"type": "box", "center": [1, 2], "size": [4, 2]}, {"size": [0, 2]}, {"size": [1, 2]}),
    ({"type": "box", "center": [1, 2], "size": [4, 2], "angle": 30},
     {"center": [1, 2], "size": [4, 0], "angle": 30}, {"size": [4, 1]}),
    ({"type": "polyline", "points": SQUARE}, {"points": [[0, 0], [8, 0]]}, {"points": HOLE}),
    ({"type": "polyline", "points": SQUARE}, {"points": [[3, 3], [3, 3]]}, {"points": HOLE}),
    ({"type": "polygon", "points": SQUARE, "holes": [HOLE]},
     {"points": [[0, 0], [4, 0], [8, 0]]}, {"points": SQUARE}),
]


def walls_of(client, path=WORLD):
    return client.get(path).json["walls"]


def change(client, fields):
    client.ask(TICK, {"upsert_walls": [{"id": "w", **fields}]})


def as_stored(client, wall):
    client.put("/worlds/own-walls-expected", {"walls": [{"id": "w", **wall}]})
    return walls_of(client, "/worlds/own-walls-expected")


@pytest.mark.parametrize("wall, collapse, regrow", COLLAPSES)
def test_a_wall_that_passes_through_no_size_keeps_its_type(client, wall, collapse, regrow):
    client.put(WORLD, {"walls": [{"id": "w", **wall}]})
    change(client, collapse)
    assert walls_of(client) == [{"id": "w", **wall, **collapse}]
    change(client, {"open": True})
    client.put(WORLD, client.get(WORLD).json)
    change(client, {**regrow, "open": False})
    assert walls_of(client) == as_stored(client, {**wall, **collapse, **regrow})


def test_collapsed_walls_keep_their_types_over_a_restart(start_daemon, tmp_path):
    walls = [{"id": index, **wall, **collapse}
             for index, (wall, collapse, _) in enumerate(COLLAPSES)]
    first = start_daemon("--data", tmp_path)
    client = first.client()
    client.put("/maps/flat", {"walls": walls[::2]})
    client.put(WORLD, {"map": "flat"})
    client.ask(TICK, {"upsert_walls": walls[1::2]})
    first.stop()

    client = start_daemon("--data", tmp_path).client()
    assert walls_of(client, "/maps/flat") == walls[::2]
    assert walls_of(client) == walls[1::2]
    client.ask(TICK, {"upsert_walls": [{"id": index, **regrow}
                                       for index, (_, _, regrow) in enumerate(COLLAPSES)]})


@pytest.mark.parametrize("wall, fields, result", [
    ([[1, 2], [1, 2]], {"b": [3, 3]}, {"type": "segment", "a": [1, 2], "b": [3, 3]}),
    ({"type": "segment", "a": [1, 2], "b": [1, 2]}, {"at": [3, 3]},
     {"type": "point", "at": [3, 3]}),
    ({"type": "polyline", "points": [[0, 0], [1, 0]]}, {"b": [3, 3]},
     {"type": "segment", "a": [0, 0], "b": [3, 3]}),
    ({"type": "box", "min": [0, 0], "max": [4, 0]}, {"size": [4, 2]},
     {"type": "box", "min": [0, -1], "max": [4, 1]}),
])
def test_a_collapsed_wall_also_takes_the_fields_of_its_other_forms(client, wall, fields, result):
    client.put(WORLD, {"walls": [wall]})
    client.ask(TICK, {"upsert_walls": [{"id": 0, **fields}]})
    assert walls_of(client) == [{**as_stored(client, result)[0], "id": 0}]


def lattice_point(rng):
    return [rng.randrange(24), rng.randrange(24)]


def random_wall(rng, name):
    x, y = lattice_point(rng)
    shape = rng.choice([
        {"type": "segment", "a": [x, y], "b": [x + rng.randint(-2, 2), y + rng.randint(1, 2)]},
        {"type": "box", "min": [x, y], "max": [x + 1, y + 1]},
        {"type": "circle", "center": [x, y], "radius": 0.5}])
    return {"id": name, **shape, "open": rng.random() < 0.2}


def random_queries(rng):
    here, there = lattice_point(rng), lattice_point(rng)
    step = [rng.randint(-3, 3), rng.randint(-3, 3)]
    eye = {"position": here, "range": 9}
    return [
        {"cast": {"from": here, "to": there, "all": True}},
        {"cast": {"from": here, "to": there, "radius": 0.5}},
        {"cast": {"rays": here + there}},
        {"move": {"position": here, "by": step, "radius": 0.5}},
        {"reflect": {"position": here, "velocity": step, "dt": 4, "radius": 0.25}},
        {"nearest": {"point": here, "of": "walls", "k": 4}},
        {"overlap": {"shape": {"type": "circle", "center": here, "radius": 2}}},
        {"visible": {"observer": eye}},
        {"visible": {"observer": here, "target": {"position": there, "radius": 0.5}}},
        {"view": {"observer": eye}},
    ]


@pytest.mark.parametrize("seed", range(3))
def test_a_much_changed_world_answers_as_one_made_in_one_go(client, seed):
    rng = random.Random(seed)
    client.put("/maps/own-walls", {"walls": [random_wall(rng, name) for name in range(20)]})
    crowd = [{"position": lattice_point(rng), "radius": 0.25} for _ in range(60)]
    client.put(WORLD, {"map": "own-walls", "entities": crowd,
                       "walls": [random_wall(rng, name) for name in range(10, 260)]})
    for _ in range(12):
        for _ in range(7):
            client.ask(TICK, {
                "remove_walls": rng.sample(range(300), rng.randrange(4)),
                "upsert_walls": [random_wall(rng, name)
                                 for name in rng.sample(range(300), rng.randrange(4))]})
        client.put("/worlds/own-walls-copy", client.get(WORLD).json)
        tick = {"queries": [query for _ in range(10) for query in random_queries(rng)]}
        results = client.ask(TICK, tick)["results"]
        assert results == client.ask("/worlds/own-walls-copy/tick", tick)["results"]
        assert not any("error" in result for result in results)
