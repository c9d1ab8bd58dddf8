"""Universal VTT files."""

import json

import pytest

from level_harness import LEVELS, load, refusal


@pytest.fixture
def inn():
    return json.loads((LEVELS / "inn.dd2vtt").read_bytes())


def test_walls_are_lines_in_grid_squares_and_portals_are_doors(client, inn):
    loaded = load(client, inn)
    west, _, table, front, back = loaded.walls
    assert west["points"] == [[2, 1], [1, 1], [1, 4], [2, 4]]
    assert table["type"] == "polyline" and len(table["points"]) == 4
    assert (front["id"], front.get("open", False)) == ("door-0", False)
    assert (back["id"], back["open"]) == ("door-1", True)
    assert 'block nothing: "door-1"' in loaded.warnings and "gap" not in loaded.warnings

    looks = [{"observer": [2.5, 2], "target": [2.5, y]} for y in (0, 5)]
    blocked, seen = client.ask("/maps/level/visible", looks)
    assert blocked["blocked_by"] == "door-0" and seen["visible"]


def test_its_lists_can_be_chosen_as_layers(client, inn):
    assert len(load(client, inn, "layer:line_of_sight", "layer:portals").walls) == 4


def test_a_door_that_misses_its_frame_gets_a_warning(client, inn):
    inn["portals"][1]["bounds"][0]["x"] = 2.01
    assert "a gap of 0.01 between (2, 4) and (2.01, 4)" in load(client, inn).warnings


def test_a_list_takes_options_and_a_file_with_no_walls_is_an_empty_map(client, inn):
    windows = load(client, inn, "layer:portals;open=false;blocks=motion").walls
    assert [(wall["blocks"], wall.get("open")) for wall in windows] == [(["motion"], None)] * 2
    empty = load(client, {**inn, "line_of_sight": [], "objects_line_of_sight": None, "portals": []})
    assert empty.walls == [] and "has no walls" in empty.warnings


def test_the_picture_takes_no_memory(start_daemon, inn):
    client = start_daemon("--max-request-memory", "4M").client()
    assert load(client, {**inn, "image": "AB+/" * (8 << 20)}) == load(client, inn)


@pytest.mark.parametrize("change, words", [
    ({"line_of_sight": {}}, 'layer "line_of_sight": this must be a list'),
    ({"line_of_sight": [[{"x": 1}]]}, "points must be a list"),
    ({"portals": [{"closed": True}]}, 'object "door-0": points must be'),
])
def test_a_bad_file_names_the_cause(client, inn, change, words):
    assert words in refusal(client, {**inn, **change})
