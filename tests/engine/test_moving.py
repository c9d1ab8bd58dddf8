"""Pushes, stuck bodies and characters, as /move and a tick's slides give them."""

import math

import pytest
from harness import assert_contains

SQUARE = {"type": "box", "center": [0, 0], "size": [1, 1]}
FLOOR = {"id": "floor", "type": "box", "min": [-50, -1], "max": [50, 0]}
PRESS = {"id": "press", "type": "box", "min": [-5, 0.7], "max": [5, 5]}
KERB = {"id": "kerb", "type": "box", "min": [1, 0], "max": [5, 0.3]}


@pytest.mark.parametrize("walls, options, expected", [
    ([FLOOR], {}, {"position": [2, 0.5]}),
    ([FLOOR, PRESS], {}, {"position": [2, 0.5], "stuck": True}),
    ([FLOOR, KERB], {"up": 90}, {"position": [0.5, 0.5], "ground": {"wall": "floor"}}),
    ([FLOOR, KERB], {"up": [0, 3], "step": 0.3},
     {"position": [2, 0.8], "ground": {"wall": "kerb"}}),
    ([], {"up": [0, 1], "snap": 1}, {"position": [2, 0.4], "grounded": False}),
])
def test_a_slide_answers_as_move_does(client, walls, options, expected):
    body = {"position": [0, 0.5], "shape": SQUARE}
    moved = client.ask("/move", {**body, "by": [2, -0.1], "walls": walls, **options})
    assert_contains(moved, expected)
    assert ("grounded" in moved, "stuck" in moved) == ("up" in options, "stuck" in expected)
    client.put("/worlds/moving", {"walls": walls, "entities": [{"id": "a", **body}]})
    reply = client.ask("/worlds/moving/tick", {"slide": [{"id": "a", "by": [2, -0.1], **options}]})
    assert reply["slid"] == [{"id": "a", **moved}]


@pytest.mark.parametrize("options, cause", [
    ({"step": 0.3}, "need up"), ({"snap": 0.3}, "need up"), ({"max_slope": 30}, "need up"),
    ({"up": 90, "max_slope": 91}, "from 0 to 90"), ({"up": [0, 0]}, "up"),
    ({"max_push": -1}, "max_push"), ({"up": 90, "step": -1}, "step"),
])
def test_a_bad_option_is_named(client, options, cause):
    client.put("/worlds/moving", {"entities": [{"id": "a", "position": [0, 0]}]})
    move = {"by": [1, 0], **options}
    for path, request in (("/move", {"position": [0, 0], **move}),
                          ("/worlds/moving/tick", {"slide": [{"id": "a", **move}]})):
        reply = client.post(path, request)
        assert reply.status == 400 and cause in reply.body.decode()


@pytest.mark.parametrize("max_push, height", [(0.29, 0.2), (0.3, 0.5)])
def test_walls_push_as_far_as_max_push(client, max_push, height):
    body = {"position": [0, 0.2], "radius": 0.5, "by": [0, 0], "walls": [FLOOR]}
    moved = client.ask("/move", {**body, "max_push": max_push})
    assert moved["position"] == pytest.approx([0, height])
    assert moved.get("stuck", False) == (height < 0.5)


def test_a_turned_box_stays_in_a_room_of_one_way_walls(client):
    room = {"type": "polyline", "points": [[0, 0], [5, 0], [5, 5], [0, 5], [0, 0]], "one_way": True}
    shape = {"type": "box", "center": [0, 0], "size": [1, 3], "angle": 45}
    moved = client.ask("/move", {"position": [4.75, 0.75], "by": [3, 2], "shape": shape,
                                 "walls": [room]})
    assert all(0 < coordinate < 5 for coordinate in moved["position"])


def test_two_hundred_units_on_one_point_all_get_their_slide(client):
    units = [{"id": i, "position": [0, 0], "radius": 0.4, "layers": ["u"]} for i in range(200)]
    client.put("/worlds/moving", {"entities": units})
    slides = [{"id": i, "by": [0.1 * math.cos(i), 0.1 * math.sin(i)], "layers": ["u"]}
              for i in range(200)]
    slid = client.ask("/worlds/moving/tick", {"slide": slides})["slid"]
    assert len(slid) == 200
    assert max(math.hypot(*each["position"]) for each in slid) <= 0.1 + 2 * 0.8 + 1e-6
