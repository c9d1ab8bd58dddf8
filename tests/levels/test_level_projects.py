"""A project's folder: Tiled worlds, the files that are no levels, and formats with no reader."""

import json
import shutil
import subprocess

import pytest

from harness import BINARY, TIMEOUT
from level_harness import LEVELS, boxes, object_layer, refusal, run_import, tile_layer, tmx, upload

ROOM = tmx(tile_layer([[1, 1]], "Collision") + object_layer(
    '<object id="3" x="4"><properties><property name="to" type="object" value="3"/></properties>'
    "</object>", "Exits"))


def world(folder, **members):
    path = folder / "land.world"
    path.write_text(json.dumps({"type": "world", **members}))
    return path


def test_a_worlds_maps_merge_and_its_objects_stay_distinct(tmp_path):
    (tmp_path / "room.tmx").write_text(ROOM)
    imported = run_import(world(tmp_path, maps=[{"fileName": "room.tmx", "x": x, "y": -16}
                                                for x in (0, 32)]))
    assert boxes(imported.walls) == [(0, -16, 64, 0)]
    assert [(each["id"], each["properties"]["to"], each["level"], each["position"])
            for each in json.loads(imported.output)["objects"]] == [
        ("0/3", "0/3", "room.tmx", [4, -16]), ("1/3", "1/3", "room.tmx", [36, -16])]


def test_a_pattern_places_maps_by_their_names(tmp_path):
    for name in "p01_2.tmx", "p-1_08.tmx", "other.tmx":
        (tmp_path / name).write_text(ROOM)
    pattern = {"regexp": r"p([-\d]+)_(\d+)\.tmx", "multiplierX": 100, "multiplierY": 50,
               "offsetY": -4}
    assert boxes(run_import(world(tmp_path, patterns=[pattern])).walls) == [
        (-100, 396, -68, 412), (100, 96, 132, 112)]


@pytest.mark.parametrize("members, words", [
    ({"maps": []}, "lists no maps"),
    ({"maps": [{"x": 0}]}, "has no fileName"),
    ({"maps": [{"fileName": "gone.tmx"}]}, 'the map "gone.tmx" is needed'),
    ({"maps": [{"fileName": "land.world"}]}, "must have a tilewidth"),
    ({"maps": [{"fileName": "room.tmx"}, {"fileName": "iso.tmx"}]}, "only to isometric maps"),
    ({"patterns": [{"regexp": r"room(\d)"}]}, "must capture two numbers"),
    ({"patterns": [{"regexp": "(("}]}, "regular expression"),
])
def test_a_bad_world_names_the_cause(tmp_path, members, words):
    (tmp_path / "room.tmx").write_text(ROOM)
    (tmp_path / "iso.tmx").write_text(ROOM.replace("orthogonal", "isometric"))
    assert words in run_import(world(tmp_path, **members)).error


@pytest.mark.parametrize("body, words", [
    ({"maps": [{"fileName": "a.tmx"}]}, "run `sightline import FILE`"),
    ({"patterns": [{"regexp": "(a)(b)"}]}, "run `sightline import FILE`"),
    ({"ogmoVersion": "3.4.0", "layers": []}, "an Ogmo Editor file"),
    ({"tilesetId": 1, "data": [], "events": []}, "an RPG Maker map"),
    ({"folders": ["."], "propertyTypes": []}, "a Tiled project"),
    ([{"name": "Orc", "members": []}], "Tiled's custom types"),
    ("<objecttypes/>", "Tiled's custom types"),
    ("[gd_scene format=3]", "a Godot scene"),
    ('return {\n  version = "1.5"\n}', "Lua"),
    ("// Game: Quake\n{\n}", "a Quake map"),
    ("type octile-corner\nheight 1\nwidth 1\nmap\n2\n", 'the type "octile-corner"'),
])
def test_what_cannot_be_read_is_refused_by_its_name(client, body, words):
    assert words in refusal(client, body)


@pytest.mark.parametrize("comment", ["// made by hand\n", "/* made by hand */", "# a note\n"])
def test_a_comment_before_json_is_located(client, comment):
    error = upload(client, "\n  " + comment + (LEVELS / "keep.tmj").read_text()).error
    assert (error["code"], error["line"], error["column"]) == ("syntax", 2, 3)
    assert "line 2, column 3: JSON has no comments" in error["message"]


def test_the_daemon_starts_on_a_projects_folder(start_daemon, tmp_path):
    (tmp_path / "room.tmx").write_text(ROOM)
    shutil.copy(LEVELS / "hut.json", tmp_path)
    world(tmp_path, maps=[{"fileName": "room.tmx"}])
    for name, content in {
        "title.tmx": tmx(tile_layer([[1]], "Art")),
        "objecttypes.xml": '<?xml version="1.0"?>\n<objecttypes><objecttype/></objecttypes>',
        "propertytypes.json": '[{"id": 1, "name": "Side", "storageType": "string"}]',
        "PropertyTypes.JSON": "[\n]\n",
        "sprites.json": '{"frames": {}, "meta": {}}',
        "game.tiled-project": '{"folders": ["."]}',
    }.items():
        (tmp_path / name).write_text(content)
    daemon = start_daemon("--maps", tmp_path)
    client = daemon.client()
    assert sorted(each["name"] for each in client.get("/maps").json["maps"]) == ["hut", "room"]
    assert client.get("/maps/room").json["objects"][0]["id"] == 3
    skipped, = [json.loads(line) for line in daemon.log().splitlines() if "map_skipped" in line]
    assert skipped["map"] == "title" and "nothing is solid" in skipped["message"]


def maps_of(daemon):
    client = daemon.client()
    return {each["name"]: client.get(f"/maps/{each['name']}").json["walls"]
            for each in client.get("/maps").json["maps"]}


def test_a_tiled_map_is_preferred_to_its_exports(start_daemon, tmp_path):
    for name in "room.TMX", "room.old.tmx":
        (tmp_path / name).write_text(ROOM)
    (tmp_path / "hall.tmx").write_text(tmx(tile_layer([[1]], "Art")))
    for name in "room.json", "room.tmj", "keep.tmj", "keep.json", "hall.json":
        shutil.copy(LEVELS / "keep.tmj", tmp_path / name)
    daemon = start_daemon("--maps", tmp_path)
    room, keep = run_import(tmp_path / "room.TMX").walls, run_import(LEVELS / "keep.tmj").walls
    assert {name: boxes(walls) for name, walls in maps_of(daemon).items()} == {
        "room": boxes(room), "room.old": boxes(room), "keep": boxes(keep), "hall": boxes(keep)}
    skipped = [json.loads(line) for line in daemon.log().splitlines() if "map_skipped" in line]
    assert [each["file"] for each in skipped] == [
        str(tmp_path / name) for name in ("hall.tmx", "keep.json", "room.tmj", "room.json")]


def test_unrelated_files_of_one_name_stop_the_start(tmp_path):
    (tmp_path / "room.tmx").write_text(ROOM)
    (tmp_path / "room.json").write_text('{"walls": []}')
    command = [BINARY, "--port", "0", "--maps", tmp_path]
    run = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    assert run.returncode == 1
    assert "room.json: another file gives a map the same name" in run.stderr


def test_levels_that_make_no_single_map_are_a_map_each(start_daemon, tmp_path):
    caves = json.loads((LEVELS / "caves.ldtk").read_text())
    west, east = caves["levels"]
    projects = {
        "whole": {},
        "linear": {"worldLayout": "LinearHorizontal"},
        "chosen": {"worldLayout": "LinearHorizontal"},
        "floors": {"levels": [west, {**east, "worldX": west["worldX"], "worldDepth": 1}]},
        "eras": {"levels": [], "worlds": [
            {"identifier": era, "worldLayout": "Free", "levels": [{**west, "iid": era + "-west"}]}
            for era in ("Past", "Future")]},
    }
    for name, changes in projects.items():
        (tmp_path / f"{name}.ldtk").write_text(json.dumps({**caves, **changes}))
    (tmp_path / "linear.rules").write_text("solid = value:1")
    (tmp_path / "chosen.rules").write_text("level = East")
    maps = maps_of(start_daemon("--maps", tmp_path))
    assert sorted(maps) == ["chosen", "eras.Future.West", "eras.Past.West", "floors.East",
                            "floors.West", "linear.East", "linear.West", "whole"]
    assert boxes(maps["linear.West"]) == [(0, 8, 24, 16)]
    assert boxes(maps["linear.East"]) == [(0, 8, 16, 16)]
