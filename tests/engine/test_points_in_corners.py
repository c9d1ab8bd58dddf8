"""Bodies of no size that start exactly on a surface, or meet two at the same moment."""

import random

import pytest
from lattice import box, point, wall

BLOCK = box([-1, -2], [1, 0])
BALL = {"type": "circle", "center": [3, -4], "radius": 5}
POST = {"type": "segment", "a": [0, -5], "b": [0, 5]}


def among(*shapes, velocity=(0, 0)):
    entities = [{"position": [0, 0], "velocity": velocity, "shape": shape, "layers": ["solid"]}
                for shape in shapes]
    return {"entities": entities, "layers": ["solid"]}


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


@pytest.mark.parametrize("walls, scene, start, by, moved, flown", [
    # A thin wall lies along a crate's face, or ends on a wall's face from inside.
    ([[[-5, 0], [5, 0]]], among(BLOCK), [0, 0], [0.5, -1], [0.5, 0], [0.5, 1]),
    ([[[0, 0], [1, 0]], box([0, -2], [4, 2])], {}, [0, 0], [1, 1], [0, 1], [-1, 1]),
    # The point starts on a crate's face, or at the corner where a crate stands on a floor.
    ([], among(box([1, 1], [5, 5])), [3, 1], [1, 1], [4, 1], [4, 0]),
    ([box([0, 0], [9, 1])], among(box([3, 1], [5, 5])), [3, 1], [1, 1], [3, 2], [2, 2]),
    # It reaches a wall and a crate together, or rests on both, where the wall ends.
    ([[[9, 4], [0, 4]]], among(box([4, 0], [6, 4])), [3, 3], [2, 2], [4, 4], [3, 3]),
    ([[[0, 4], [0, 0]]], among(box([0, 4], [4, 6])), [2**-45, 4], [-2, 2], [0, 4], [2, 2]),
])
def test_a_point_stays_outside(client, walls, scene, start, by, moved, flown):
    expected = pytest.approx(moved, abs=1e-9), pytest.approx(flown, abs=1e-9)
    assert ends_of(client, "", [(start, by)], walls=walls, **scene) == [expected]
    reply = client.ask("/move", {"position": start, "by": by, "walls": walls, **scene})
    assert "stuck" not in reply


@pytest.mark.parametrize("velocity, x", [([0, 1], 3), ([-1, 0], 2), ([1, 0], 4)])
def test_a_ball_bounces_off_a_wall_and_a_moving_paddle_at_once(client, velocity, x):
    paddle = among(box([4 - velocity[0] / 2, -9], [6, 14]), velocity=velocity)
    flown = client.ask("/reflect", {"position": [3, 3], "velocity": [2, 2], "dt": 1,
                                    "walls": [[[9, 4], [0, 4]]], **paddle})
    assert flown["position"] == pytest.approx([x, 3], abs=1e-9)


def test_no_point_leaves_a_room_of_walls_and_entities(client):
    rng = random.Random(1)
    sides = [box([0, -2], [4, 0]), box([4, 0], [6, 4]), box([0, 4], [4, 6]), box([-2, 0], [0, 4])]
    lines = [[[-1, 0], [5, 0]], [[4, -1], [4, 5]], [[5, 4], [-1, 4]], [[0, 5], [0, -1]]]
    for _ in range(20):
        kinds = [rng.choice(["box", "line", "entity"]) for _ in sides]
        walls = [side if kind == "box" else line
                 for side, line, kind in zip(sides, lines, kinds) if kind != "entity"]
        scene = among(*(side for side, kind in zip(sides, kinds) if kind == "entity"))
        places = [[rng.randint(1, 3), rng.randint(1, 3)] for _ in range(40)]
        for _ in range(4):
            steps = [(place, [rng.randint(-2, 2), rng.randint(-2, 2)]) for place in places]
            ends = ends_of(client, "", steps, walls=walls, **scene)
            for step, (moved, flown) in zip(steps, ends):
                assert all(0 <= value <= 4 for value in moved + flown), (kinds, step)
            places = [rng.choice(pair) for pair in ends]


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
