"""Characters on the same courses here and in Rapier. docs/movement.md explains each difference."""

import json
import math
import subprocess
from pathlib import Path

import pytest
from harness import ROOT

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
SKIN = 0.01
CLOSE = 0.03  # Rapier's gap from a wall varies by about its skin
BODIES = {"disc": {"radius": 0.5},
          "box": {"shape": {"type": "box", "center": [0, 0], "size": [1, 1]}}}
RUN = [[0.1, 0]] * 60
WALK = [[0.1, -0.02]] * 60  # with gravity
each_body = pytest.mark.parametrize("body", BODIES)


def ground(*tops):
    """Solid ground under each line, given as (x0, y0, x1, y1)."""
    return [{"type": "polygon", "points": [[x0, -50], [x1, -50], [x1, y1], [x0, y0]]}
            for x0, y0, x1, y1 in tops]


def ramp(degrees):
    return ground((-9, 0, 2, 0), (2, 0, 14, 12 * math.tan(math.radians(degrees))))


def ledge(height):
    return ground((-9, 0, 2, 0), (2, height, 14, height))


@pytest.fixture(scope="module")
def rapier():
    subprocess.run([ROOT / "tests" / "npm-install", ROOT / "tests" / "tools"], check=True)
    with subprocess.Popen(["node", HERE / "walk.mjs"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as walker:

        def walk(course):
            print(json.dumps(course), file=walker.stdin, flush=True)
            return json.loads(walker.stdout.readline())

        yield walk


@pytest.fixture
def both(client, rapier):
    """Returns our replies to the moves, and Rapier's."""

    def walk(body, walls, moves, position=(0, 0.5 + SKIN), **options):
        course = {**BODIES[body], "walls": walls, "skin": SKIN, "up": [0, 1], "max_slope": 45,
                  **options}
        ours = [{"position": position}]
        for by in moves:
            ours.append(client.ask("/move", {**course, "position": ours[-1]["position"], "by": by}))
        return ours[1:], rapier({**course, "position": position, "moves": moves})

    return walk


def end(replies):
    return replies[-1]["position"]


def grounded(replies):
    return [reply["grounded"] for reply in replies]


@each_body
@pytest.mark.parametrize("degrees", [0, 20, 40, 50, 70])
def test_both_climb_the_same_slopes_at_the_same_pace(both, body, degrees):
    ours, theirs = both(body, ramp(degrees), RUN)
    assert math.dist(end(ours), end(theirs)) < CLOSE
    assert (end(ours)[1] > 1) == (0 < degrees < 45)


@each_body
@pytest.mark.parametrize("degrees", [30, 60])
def test_both_stand_on_a_floor_and_slide_down_a_steeper_face(both, body, degrees):
    rise = 9 * math.tan(math.radians(degrees))
    ours, theirs = both(body, ground((-9, -rise, 9, rise)), [[0, -0.1]] * 40, position=(0, 2))
    assert math.dist(end(ours), end(theirs)) < CLOSE
    assert (abs(end(ours)[0]) < CLOSE) == (degrees < 45)
    # The difference: to Rapier a steep face is ground too.
    assert grounded(ours)[-1] == (degrees < 45) and grounded(theirs)[-1]


@each_body
@pytest.mark.parametrize("height", [0.1, 0.25, 0.35, 0.6])
def test_both_step_onto_the_same_ledges(both, body, height):
    ours, theirs = both(body, ledge(height), WALK, step=0.3)
    assert end(ours)[1] == pytest.approx(0.5 + SKIN + (height if height < 0.3 else 0))
    assert end(theirs)[1] == pytest.approx(end(ours)[1], abs=CLOSE)


@each_body
@pytest.mark.parametrize("snap", [0, 0.3])
def test_both_keep_to_a_falling_slope_only_with_snap(both, body, snap):
    for replies in both(body, ramp(-30), WALK, snap=snap):
        assert all(grounded(replies)) == (snap > 0)


@each_body
@pytest.mark.parametrize("depth", [0.2, 1])
def test_both_snap_down_the_same_drops(both, body, depth):
    for replies in both(body, ledge(-depth), WALK[:40], snap=0.3):
        assert (end(replies)[1] == pytest.approx(0.5 + SKIN - depth, abs=CLOSE)) == (depth < 0.3)


@each_body
def test_both_stand_on_a_ceiling_when_up_is_down(both, body):
    ceiling = [{"type": "polygon", "points": [[-9, 2], [9, 2], [9, 3], [-9, 3]]}]
    ours, theirs = both(body, ceiling, [[0, 0.1]] * 20, up=[0, -1])
    assert math.dist(end(ours), end(theirs)) < CLOSE
    assert grounded(ours)[-1] and grounded(theirs)[-1]


@each_body
def test_only_rapier_loses_moves_when_pressed_on_level_ground(both, body):
    ours, theirs = both(body, ledge(0), WALK)
    assert end(ours)[0] == pytest.approx(6) and end(theirs)[0] < 6 - CLOSE


@each_body
def test_only_rapier_is_grounded_as_a_jump_begins(both, body):
    ours, theirs = both(body, ledge(0), [[0.1, 0.05]] * 3, snap=0.3)
    assert math.dist(end(ours), end(theirs)) < CLOSE
    assert (grounded(ours), grounded(theirs)) == ([False] * 3, [True, False, False])


def test_only_rapier_needs_a_downward_move_to_snap(both):
    ours, theirs = both("box", ledge(-0.2), RUN, snap=0.3)
    assert [end(ours)[1], end(theirs)[1]] == pytest.approx([0.31, 0.51], abs=CLOSE)


def test_only_rapier_steps_up_from_the_air(both):
    ours, theirs = both("box", ledge(1), RUN[:30], position=(1, 1.3), step=0.3)
    assert [end(ours)[1], end(theirs)[1]] == pytest.approx([1.3, 1.51], abs=CLOSE)
