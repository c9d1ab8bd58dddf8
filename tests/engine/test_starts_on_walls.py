"""Points that start exactly on a wall, where a push could send them to the wrong side."""

import random

import pytest
from lattice import point, wall

BLOCK = {"type": "box", "min": [-1, -2], "max": [1, 0]}
BALL = {"type": "circle", "center": [3, -4], "radius": 5}
POST = {"type": "segment", "a": [0, -5], "b": [0, 5]}


def ends_of(client, path, starts_and_steps, **scene):
    """Where a move and a ball end, for each start and step."""
    moves = [{"position": start, "by": by, **scene} for start, by in starts_and_steps]
    balls = [{"position": start, "velocity": by, "dt": 1, **scene}
             for start, by in starts_and_steps]
    return [(moved["position"], flown["position"]) for moved, flown in
            zip(client.ask(f"{path}/move", moves), client.ask(f"{path}/reflect", balls))]


@pytest.mark.parametrize("walls, start, by", [
    ([BLOCK, POST], [0, 0], [-1, 1]),
    ([BLOCK, POST], [0, 0], [1, 1]),
    ([BALL, POST], [0, 0], [1, 1]),
    ([BALL, {**POST, "one_way": True}], [0, 0], [1, 1]),
    ([BLOCK], [-1, 0], [-1, -2]),
    ([BLOCK], [-1, 0], [2, 1]),
])
def test_a_point_leaves_the_way_that_it_heads(client, walls, start, by):
    goal = pytest.approx([start[0] + by[0], start[1] + by[1]], abs=1e-9)
    assert ends_of(client, "", [(start, by)], walls=walls) == [(goal, goal)]


@pytest.mark.parametrize("x", [-1, 1])
def test_a_point_leaves_two_touching_circles_to_either_side(client, x):
    """A push goes a few millionths along such a cusp before there is room."""
    walls = [{**BALL, "center": [0, 5]}, {**BALL, "center": [0, -5]}]
    goal = pytest.approx([x, 0], abs=1e-5)
    assert ends_of(client, "", [([0, 0], [x, 0])], walls=walls) == [(goal, goal)]


@pytest.mark.parametrize("x", [-1, 1])
def test_a_point_at_the_foot_of_a_post_slides_to_either_side(client, x):
    [(moved, flown)] = ends_of(client, "", [([0, 0], [x, -0.5])], walls=[BLOCK, POST])
    assert moved == pytest.approx([x, 0], abs=1e-9)
    assert flown == pytest.approx([x, 0.5], abs=1e-9)


def test_stepping_off_one_wall_never_crosses_the_next(client):
    close = {"type": "segment", "a": [1e-14, -5], "b": [1e-14, 5]}
    for walls in ([BLOCK, POST, close], [{**BLOCK, "max": [0, 0]}, close]):
        [(moved, flown)] = ends_of(client, "", [([0, 0], [1, -0.5])], walls=walls)
        assert moved[0] < 1e-14 and flown[0] < 1e-14


def test_a_step_that_a_cast_finds_clear_is_taken_whole(client):
    rng = random.Random(1)
    for _ in range(100):
        walls = [wall(rng, name) for name in range(5)]
        for each in walls:
            if each["type"] == "segment":
                each["one_way"] = rng.random() < 0.5
        client.put("/maps/starts", {"walls": walls})
        lines = [(point(rng), point(rng)) for _ in range(100)]
        casts = client.ask("/maps/starts/cast",
                           [{"from": start, "to": goal, "channel": "motion"}
                            for start, goal in lines])
        clear = [line for line, cast in zip(lines, casts) if not cast["hit"]]
        steps = [(start, [goal[0] - start[0], goal[1] - start[1]]) for start, goal in clear]
        assert clear
        for (start, goal), ends in zip(clear, ends_of(client, "/maps/starts", steps)):
            assert ends == (pytest.approx(goal, abs=1e-9),) * 2, (walls, start)
