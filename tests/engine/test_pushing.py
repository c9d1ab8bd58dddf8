"""Slides with `push`: doors, lifts, crushers and rows of crates."""

import numpy as np
import pytest

from harness import assert_contains

PATH = "/worlds/push"
LOOSE = {"layers": ["loose"]}
UP = {"up": [0, 1]}
FLOOR = {"id": "floor", "type": "box", "min": [-50, -1], "max": [50, 0]}
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 20))]


def box(width, height):
    return {"shape": {"type": "box", "center": [0, 0], "size": [width, height]}}


# Each is 1 high, and centred on its position.
BODIES = {"box": box(1, 1), "disc": {"radius": 0.5},
          "capsule": {"shape": {"type": "capsule", "a": [0, -0.2], "b": [0, 0.2], "radius": 0.3}}}


def pusher(x, y, width, height):
    return {"id": "pusher", "position": [x, y], "layers": ["solid"], **box(width, height)}


def loose(name, x, y, body=BODIES["box"]):
    return {"id": name, "position": [x, y], **LOOSE, **body}


def slide(client, *slides):
    return client.ask(f"{PATH}/tick", {"slide": list(slides)})["slid"]


def push(by, **fields):
    return {"id": "pusher", "by": by, "push": LOOSE, **fields}


def push_once(client, entities, by, walls=(), **fields):
    """Returns (x, y, stuck) for each entity that was pushed."""
    client.put(PATH, {"entities": entities, "walls": list(walls)})
    [result] = slide(client, push(by, **fields))
    return {each["id"]: (*np.round(each["position"], 6).tolist(), each.get("stuck", False))
            for each in result["pushed"]}


@pytest.mark.parametrize("body", [*BODIES.values(), {}], ids=[*BODIES, "point"])
def test_a_door_shoves_only_what_it_reaches_however_fast_it_goes(client, body):
    entities = [pusher(0, 0, 0.01, 4), loose("ahead", 5, 0, body), loose("behind", -1, 0, body),
                loose("beside", 5, 2.5, body), {"id": "ghost", "position": [3, 0], "radius": 1}]
    [(name, (x, y, stuck))] = push_once(client, entities, [100, 0]).items()
    assert (name, y, stuck) == ("ahead", 0, False) and 100.005 <= x <= 100.505
    for step in range(1, 20):
        [result] = slide(client, push([0.1, 0]))
        assert_contains(result["pushed"], [{"id": "ahead", "position": [x + step / 10, 0]}])
    assert slide(client, push([-5, 0]))[0]["pushed"] == []
    assert "pushed" not in slide(client, {"id": "pusher", "by": [1, 0]})[0]


def test_what_it_pushes_does_not_stop_it_and_the_rest_does(client):
    rock = {"id": "rock", "position": [6, 2], "layers": ["solid"], **box(1, 1)}
    client.put(PATH, {"entities": [pusher(0, 0, 1, 4), loose("crate", 2, 0), rock]})
    assert_contains(slide(client, push([9, 0], layers=["solid", "loose"])), [
        {"position": [5, 0], "contacts": [{"entity": "rock"}],
         "pushed": [{"id": "crate", "position": [6, 0]}]}])


def test_it_pushes_along_every_leg_of_its_path(client):
    entities = [pusher(0, 0, 1, 1), loose("crate", 2, 6)]
    wall = [[2.5, -9], [2.5, 20]]
    assert push_once(client, entities, [8, 8], [wall]) == {"crate": (2, 9, False)}


def test_a_crusher_holds_a_body_on_the_floor_and_lets_it_go(client):
    client.put(PATH, {"walls": [FLOOR], "entities": [pusher(0, 4, 4, 4), loose("you", 0, 0.8)]})
    results = [slide(client, push([0, -0.25], **UP))[0]["pushed"] for _ in range(7)]
    assert_contains(results, [[], [], [{"position": [0, 0.75]}], [{"position": [0, 0.5]}],
                              *[[{"position": [0, 0.5], "stuck": True}]] * 3])
    assert "stuck" not in results[3][0]
    assert slide(client, push([0, 3], **UP))[0]["pushed"] == []


@pytest.mark.parametrize("slope, expected", [(1, [3, 3]), (2, [3, 6]), (9, None)])
def test_a_slanted_wall_lets_a_body_escape_unless_it_is_nearly_square_on(client, slope, expected):
    wall = [[0.5 - 2, -0.5 - 2 * slope], [0.5 + 9, -0.5 + 9 * slope]]
    entities = [pusher(-1, 20, 1, 100), loose("you", 0, 0)]
    *position, stuck = push_once(client, entities, [3, 0], [wall], exclude_walls=[0])["you"]
    assert (None if stuck else position) == expected


def test_a_row_of_crates_moves_as_one_and_jams_as_one(client):
    entities = [pusher(0, 0, 1, 1), loose("c", 5, 0), loose("a", 1.5, 0), loose("b", 3, 0)]
    assert push_once(client, entities, [4, 0]) == {
        "a": (5, 0, False), "b": (6, 0, False), "c": (7, 0, False)}
    assert push_once(client, entities, [4, 0], [[[7, -9], [7, 9]]]) == {
        "a": (4.5, 0, True), "b": (5.5, 0, False), "c": (6.5, 0, False)}


@pytest.mark.parametrize("by", [[3, 0], [0, 40], [0, -40], [-2, 5], [2, -5]])
def test_a_lift_carries_its_riders_and_theirs(client, by):
    places = {"left": (-1, 0.6), "right": (0, 0.6), "top": (0, 1.6)}
    entities = [pusher(0, 0, 4, 0.2), *(loose(name, *place) for name, place in places.items())]
    assert push_once(client, entities[::-1], by, **UP) == {
        name: (round(x + by[0], 6), round(y + by[1], 6), False) for name, (x, y) in places.items()}


def test_without_up_or_without_standing_nobody_is_carried(client):
    assert push_once(client, [pusher(0, 0, 4, 0.2), loose("on", 0, 0.6)], [1, 0]) == {}
    others = [loose("jumping", 0, 0.7), loose("under", 0, -0.6), loose("beside", -2.5, 0)]
    assert push_once(client, [pusher(0, 0, 4, 0.2), *others], [1, 0], **UP) == {}


def test_a_wall_sweeps_a_rider_off_and_a_ceiling_crushes_it(client):
    entities = [pusher(0, 0, 4, 0.2), loose("crate", 0, 0.6), loose("you", 0, 1.6)]
    assert push_once(client, entities, [3, 0], [[[1, 0.3], [1, 0.9]]], **UP) == {
        "crate": (0.5, 0.6, False), "you": (0.5, 1.6, False)}
    assert push_once(client, entities, [0, 1.5], [[[-9, 3.1], [9, 3.1]]], **UP) == {
        "crate": (0, 1.6, True), "you": (0, 2.6, False)}


def test_a_lift_that_sinks_through_the_floor_leaves_its_rider_there(client):
    entities = [pusher(0, 1, 4, 0.2), loose("you", 0, 1.6)]
    assert push_once(client, entities, [0, -5], [FLOOR], exclude_walls=["floor"], **UP) == {
        "you": (0, 0.5, False)}


def test_a_pushed_entity_keeps_the_settings_of_its_own_slide(client):
    gate = {"id": "gate", "type": "segment", "a": [3, -0.4], "b": [3, 0.4]}
    client.put(PATH, {"walls": [gate], "entities": [pusher(0, 1, 1, 1.1), loose("you", 2, 0)]})
    own = {"id": "you", "by": [0, 0], "skin": 0.1, "exclude_walls": ["gate"]}
    assert_contains(slide(client, push([5, 0]), own),
                    [{"pushed": [{"position": [6.1, 0]}]}, {"position": [6.1, 0]}])


@pytest.mark.parametrize("origin, skin", [(0, 0), (0, 0.01), (1e6, 0)])
@pytest.mark.parametrize("order", [1, -1], ids=["lift first", "rider first"])
@pytest.mark.parametrize("body", BODIES)
def test_a_walker_never_loses_a_wild_lift(client, body, order, origin, skin):
    rng = np.random.default_rng(1)
    client.put(PATH, {"entities": [pusher(origin, origin, 6, 0.2),
                                   loose("you", origin, origin + 0.6 + skin, BODIES[body])]})
    offset = 0
    for _ in range(30):
        walk = rng.uniform(-0.3, 0.3) - offset / 5
        offset += walk
        own = {"id": "you", "by": [walk, -0.05], "layers": ["solid"], "skin": skin, **UP}
        by = (rng.uniform(-2, 2, 2) * rng.integers(0, 2, 2)).tolist()
        lift, you = slide(client, *[push(by, **UP), own][::order])[::order]
        assert you["ground"]["entity"] == "pusher"
        assert not any("stuck" in each for each in (you, *lift["pushed"]))
        end = lift["pushed"][0] if order < 0 and lift["pushed"] else you
        assert np.subtract(end["position"], lift["position"]) == pytest.approx(
            [offset, 0.6 + skin], abs=1e-5)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bulldozer_puts_nobody_through_a_wall_or_into_a_neighbour(client, seed):
    rng = np.random.default_rng(seed)
    positions = np.array([[x, y] for x in range(4, 16) for y in range(1, 10)], float)
    positions += rng.uniform(-0.09, 0.09, positions.shape)
    room = [[-9, 0], [16, 0], [16, 10], [-9, 10], [-9, 0]]
    crowd = [loose(number, *place, {"radius": 0.4}) for number, place in enumerate(positions)]
    client.put(PATH, {"walls": [room], "entities": [*crowd, pusher(1, 5, 4, 6)]})
    crushed = set()
    for step in range(18):
        [result] = slide(client, push([0.4, rng.uniform(-0.2, 0.2)]))
        for each in result["pushed"]:
            assert np.hypot(*(each["position"] - positions[each["id"]])) <= 4 * np.hypot(0.4, 0.2)
            positions[each["id"]] = each["position"]
            crushed |= {each["id"]} if each.get("stuck") else set()
        assert (abs(positions - [3.5, 5]) <= np.add([12.1, 4.6], 1e-9)).all()
        gaps = np.hypot(*(positions[:, None] - positions).T) + np.eye(len(positions))
        assert gaps.min() > 0.8 - 1e-6
        outside = np.maximum(abs(positions - result["position"]) - [2, 3], 0)
        assert set(np.flatnonzero(np.hypot(*outside.T) < 0.4 - 1e-6)) <= crushed
        assert step >= 8 or not crushed, "even a straight row of 12 still fits"
    assert crushed
    stored = client.get(PATH).json["entities"][:-1]
    assert [each["position"] for each in stored] == positions.tolist()


def test_later_slides_and_sensors_find_a_pushed_entity_where_it_went(client):
    gate = {"id": "gate", "position": [30, 0], "radius": 0.1, "sensor": LOOSE}
    runner = {"id": "runner", "position": [51, 9], "radius": 0.5}
    client.put(PATH, {"entities": [pusher(0, 0, 1, 1), loose("crate", 2, 0), gate, runner]})
    reply = client.ask(f"{PATH}/tick", {
        "slide": [push([50, 0]), {"id": "runner", "by": [0, -20], **LOOSE}]})
    assert_contains(reply["slid"][1], {"position": [51, 1], "contacts": [{"entity": "crate"}]})
    assert reply["sensors"] == [{"entity": "gate", "entered": ["crate"], "left": ["crate"]}]


@pytest.mark.parametrize("skin", [0, 0.01])
@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
@pytest.mark.parametrize("walls, entities, is_stuck", [
    ([], [pusher(0, 1.37, 8, 1)], True),
    ([{"id": "press", "type": "box", "min": [-4, 0.87], "max": [4, 2]}], [], True),
    ([{"id": "press", "type": "box", "min": [0.1, 0.87], "max": [4, 2]}], [], False),
], ids=["entity", "wall", "wall's edge"])
def test_a_one_way_floor_holds_a_crushed_character(client, body, skin, walls, entities, is_stuck):
    ledge = {"id": "ledge", "type": "segment", "a": [-9, 0], "b": [9, 0], "one_way": True}
    client.put(PATH, {"walls": [ledge, *walls],
                      "entities": [*entities, loose("hero", 0, 0.5 + skin, body)]})
    [hero] = slide(client, {"id": "hero", "by": [0, -0.1], "layers": ["solid"], "skin": skin,
                            "max_push": 0.5, **UP})
    assert hero["position"][1] == pytest.approx(0.5 + skin)
    assert hero["grounded"]
    assert hero.get("stuck", False) == is_stuck
