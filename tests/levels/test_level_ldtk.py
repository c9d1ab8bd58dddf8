"""LDtk projects."""

import json

import pytest

from level_harness import LEVELS, boxes, geometry, load, refusal, run_import

FLOOR = (-24, 8, 16, 16)


@pytest.fixture
def caves():
    return json.loads((LEVELS / "caves.ldtk").read_bytes())


@pytest.mark.parametrize("rules, level, expected", [
    (["layer:Collisions", "value:1"], None, [FLOOR]),
    (["value:rock"], None, [FLOOR]),
    (["value:2"], None, [(-8, 0, 0, 8)]),
    (["value:1"], "West", [(-24, 8, 0, 16)]),
    (["value:1"], "e", [(0, 8, 16, 16)]),
    (["layer:Crates"], None, [(1, 2, 9, 6)]),
    (["layer:Things"], None, [(-21, 0, -19, 8), (-14, 0, -12, 8)]),
    (["property:locked"], None, [(-21, 0, -19, 8)]),
])
def test_levels_stand_at_their_places_and_merge(client, caves, rules, level, expected):
    assert boxes(load(client, caves, *rules, level=level).walls) == expected


def test_the_convention_takes_every_value_and_says_so(client, caves):
    loaded = load(client, caves)
    assert geometry(loaded.walls[0]).area == 6 * 64
    assert loaded.warnings.count('"1: rock", "2: ladder"') == 1


def test_an_entity_is_known_by_its_name_field_or_its_iid(client, caves):
    assert [wall["id"] for wall in load(client, caves, "class:Door").walls] == ["gate", "d2"]


def test_a_failure_lists_the_values(client, caves):
    assert 'values are "2: ladder", "1: rock"' in refusal(client, caves, "value:3")


def test_a_linear_layout_needs_a_level_and_puts_it_at_the_origin(client, caves):
    caves["worldLayout"] = "LinearVertical"
    for level in caves["levels"]:
        level.update(worldX=-1, worldY=-1)
    assert 'one of "West", "East"' in refusal(client, caves)
    assert 'no level "North". Levels: "West", "East"' in refusal(client, caves, level="North")
    assert boxes(load(client, caves, "value:1", level="West").walls) == [(0, 8, 24, 16)]


def test_depths_matter_only_where_levels_overlap(client, caves):
    caves["levels"][1]["worldDepth"] = -1
    assert boxes(load(client, caves, "value:1").walls) == [FLOOR]
    caves["levels"][1]["worldX"] = -8
    assert '"depth:0", "depth:-1"' in refusal(client, caves)
    assert boxes(load(client, caves, level="depth:-1").walls) == [(-8, 8, 8, 16)]


def test_several_worlds_need_a_choice(client, caves):
    worlds = [{"identifier": name, "worldLayout": "GridVania", "levels": caves["levels"]}
              for name in ("Past", "Future")]
    caves.update(levels=[], worldLayout=None, worlds=worlds)
    assert 'a world ("Past", "Future")' in refusal(client, caves)
    assert boxes(load(client, caves, "value:1", level="Future").walls) == [FLOOR]


def test_levels_in_their_own_files(client, caves, tmp_path):
    for level in caves["levels"]:
        (tmp_path / f"{level['identifier']}.ldtkl").write_text(json.dumps(level))
        level.update(externalRelPath=f"{level['identifier']}.ldtkl", layerInstances=None)
    project = tmp_path / "caves.ldtk"
    project.write_text(json.dumps(caves))
    assert run_import(project).walls == run_import(LEVELS / "caves.ldtk").walls

    message = refusal(client, caves)
    assert '"West.ldtkl"' in message and "sightline import" in message
    assert boxes(load(client, (tmp_path / "East.ldtkl").read_bytes()).walls) == [(0, 8, 16, 16)]

    (tmp_path / "West.ldtkl").unlink()
    assert "West.ldtkl" in run_import(project).error
    assert len(run_import(project, level="East").walls) == 1


@pytest.mark.parametrize("change, words", [
    ({"intGridCsv": None}, "LDtk 0.8"),
    ({"intGridCsv": [1, 1, 1]}, "3 cells, but the width and height make 4"),
    ({"__cWid": 4e9, "__cHei": 4e9}, "4 cells, but"),
    ({"__gridSize": 0}, "size must be above 0"),
])
def test_a_bad_layer_is_named(client, caves, change, words):
    caves["levels"][1]["layerInstances"][1].update(change)
    message = refusal(client, caves)
    assert message.startswith('level "East": layer "Collisions": ') and words in message
