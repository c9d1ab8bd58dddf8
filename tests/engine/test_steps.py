"""A character's steps where a ledge and a ramp meet."""

import pytest

# Each is 1 high, and centred on its position.
BODIES = {"box": {"shape": {"type": "box", "center": [0, 0], "size": [1, 1]}},
          "disc": {"radius": 0.5},
          "capsule": {"shape": {"type": "capsule", "a": [0, -0.1], "b": [0, 0.1], "radius": 0.4}}}
COURSES = {"ramp, then ledge": lambda ledge: [[1, 0], [2, 1], [2, 1 + ledge]],
           "ledge, then ramp": lambda ledge: [[1, 0], [1, ledge], [2, 1 + ledge]]}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
@pytest.mark.parametrize("course", COURSES.values(), ids=COURSES)
@pytest.mark.parametrize("speed", [0.1, 0.3, 0.5])
@pytest.mark.parametrize("ledge", [0.25, 0.35])
def test_a_ledge_by_a_ramp_is_climbed_only_if_it_is_low_enough(client, body, course, speed, ledge):
    outline = [[-5, -1], [-5, 0], *course(ledge), [9, 1 + ledge], [9, -1]]
    move = {**body, "by": [speed, -0.02], "up": [0, 1], "step": 0.3, "snap": 0.3,
            "walls": [{"type": "polygon", "points": outline}]}
    position = [0, 0.5]
    for _ in range(round(4 / speed)):
        moved = client.ask("/move", {**move, "position": position})
        assert moved["grounded"]
        position = moved["position"]
    assert (position[0] > 2) == (ledge <= 0.3)
