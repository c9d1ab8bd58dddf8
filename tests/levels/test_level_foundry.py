"""Foundry VTT scenes."""

import json

import pytest

from level_harness import LEVELS, load, refusal


def scene(**fields):
    return {"walls": [{"_id": "w", "c": [0, 0, 100, 0], **fields}]}


def test_walls_block_what_the_scene_says(client):
    loaded = load(client, (LEVELS / "hut.json").read_bytes())
    assert {wall["id"]: (wall.get("blocks"), wall.get("open")) for wall in loaded.walls} == {
        "north": (None, None), "window": (["motion", "shots"], None), "front": (None, True),
        "hatch": (None, None), "curtain": (["sight"], None), "hedge": (["motion", "shots"], None)}
    assert loaded.warnings.endswith('1 of the walls block no sight: "hedge"')
    doors = {door["wall"]: door["properties"] for door in client.get("/maps/level").json["objects"]}
    assert doors == {"front": {"secret": False, "locked": False},
                     "hatch": {"secret": True, "locked": True}}


@pytest.mark.parametrize("direction, from_left, from_right", [
    (0, False, False), (1, False, True), (2, True, False)])
def test_a_directed_wall_stops_what_strikes_the_named_side(client, direction, from_left,
                                                           from_right):
    """The wall runs east, so on screen its left side is the one with the lesser y."""
    load(client, scene(dir=direction))
    looks = [{"observer": [50, y], "target": [50, -y]} for y in (-9, 9)]
    seen = [reply["visible"] for reply in client.ask("/maps/level/visible", looks)]
    assert seen == [from_left, from_right]


@pytest.mark.parametrize("fields, blocks", [
    ({"move": 1, "sense": 1}, None), ({"move": 0, "sense": 2}, []), ({"move": 0, "sight": 30}, []),
    ({"move": 0, "sight": 40}, []),
])
def test_older_scenes_and_partial_sight(client, fields, blocks):
    loaded = load(client, {**scene(**fields), "grid": 70})
    assert loaded.walls[0].get("blocks") == blocks
    assert ("block no sight" in loaded.warnings) == (blocks == [])


def test_a_scene_without_walls_is_an_empty_map(client):
    loaded = load(client, {**json.loads((LEVELS / "hut.json").read_bytes()), "walls": []})
    assert loaded.walls == [] and "has no walls" in loaded.warnings


@pytest.mark.parametrize("fields", [{"tokenVision": True}, {"walls": [], "padding": 0}])
def test_a_scene_is_known_without_a_wall(client, fields):
    assert "has no walls" in load(client, {"grid": {"size": 100}, **fields}).warnings


@pytest.mark.parametrize("body", [
    {"walls": [{"c": "red", "_id": "w", "type": "segment", "a": [0, 0], "b": [1, 0]}]},
    {"walls": [], "padding": 1, "gridType": "square", "grid": {"rows": ["#"]}},
])
def test_a_map_with_keys_to_ignore_is_no_scene(client, body):
    assert client.put("/maps/level?unknown=ignore", body).json["walls"] == 1


@pytest.mark.parametrize("body, rules, words", [
    ({"walls": [{"_id": "w"}], "tokenVision": True}, [], 'object "w": c must be a list'),
    (scene(c=[1, 2, 3]), [], 'object "w": c must be a list of four numbers'),
    (scene(dir=3), [], "dir must be 0, 1 or 2"),
    (scene(), ["shapes"], "leave the solid rules out"),
])
def test_a_bad_scene_names_the_cause(client, body, rules, words):
    assert words in refusal(client, body, *rules)
