"""What walls block, one-way platforms, and the warnings about meaning that would be lost."""

import json

import pytest

from level_harness import (LEVELS, boxes, geometry, load, object_layer, properties, refusal,
                           run_import, tile_layer, tmx)

BOX = 'width="16" height="16"'


def tileset(*tiles):
    listed = "".join(f'<tile id="{index}">{tile}</tile>' for index, tile in enumerate(tiles))
    return f'<tileset firstgid="1" tilewidth="16" tileheight="16">{listed}</tileset>'


def shapes(*objects):
    return f"<objectgroup>{''.join(objects)}</objectgroup>"


def options(wall):
    return {key: wall[key] for key in ("blocks", "one_way", "open", "restitution") if key in wall}


def lines(walls):
    assert all(wall["one_way"] for wall in walls)
    return sorted(wall.get("points") or [wall["a"], wall["b"]] for wall in walls)


@pytest.mark.parametrize("suffix, expected", [
    (";blocks=motion", {"blocks": ["motion"]}),
    ("; Blocks = shots, motion", {"blocks": ["motion", "shots"]}),
    (";blocks=none", {"blocks": []}),
    (";open;restitution=0.5", {"open": True, "restitution": 0.5}),
    (";open;open=false", {}),
])
def test_options_on_a_rule(client, suffix, expected):
    body = tmx(tile_layer([[1]]) + tile_layer([[0, 0, 1]], "Water;deep"))
    rock, water = load(client, body, "layer:Walls", "layer:Water;deep" + suffix).walls
    assert options(rock) == {} and options(water) == expected


@pytest.mark.parametrize("rule, words", [
    ("layer:Walls;blocks=light", "blocks must be a list of sight, motion and shots"),
    ("layer:Walls;restitution=-1", "restitution must be a number"),
    ("layer:Walls;one_way=up", "one_way must be true or false"),
    ("layer:Walls;oneway", "the options are blocks, one_way"),
    ("shapes;oneway", "the options are blocks, one_way"),
    ("refine;open", "has no options"),
])
def test_a_bad_option_is_named(client, rule, words):
    assert words in refusal(client, tmx(tile_layer([[1]])), rule)


def test_what_is_said_of_an_item_overrides_what_is_said_of_its_layer(client):
    objects = (f'<object {BOX}/><object x="32" {BOX}>{properties(blocks="sight")}</object>'
               f'<object x="64" type="Window" {BOX}>{properties(blocks="sight", open=1)}</object>')
    body = tmx(object_layer(properties(blocks="shots", restitution=2) + objects, "Things"))
    walls = load(client, body, "class:Window;blocks=motion,shots",
                 "layer:Things;blocks=motion").walls
    assert [options(wall) for wall in walls] == [
        {"blocks": ["motion"], "restitution": 2}, {"blocks": ["sight"], "restitution": 2},
        {"blocks": ["motion", "shots"], "open": True, "restitution": 2}]


def test_one_way_tiles_are_a_platform_that_a_jump_passes_through(client):
    body = tmx(tileset("", properties(one_way="true")) + tile_layer([[0] * 4, [2, 2, 2, 1]]))
    loaded = load(client, body, "layer:Walls")
    block, ledge = loaded.walls
    assert boxes([block]) == [(48, 16, 64, 32)] and lines([ledge]) == [[[48, 16], [0, 16]]]
    assert not loaded.warnings
    fall, jump = client.ask("/maps/level/cast", [{"from": [16, 0], "to": [16, 40], "radius": 2},
                                                 {"from": [16, 40], "to": [16, 0], "radius": 2}])
    assert fall["hit"] and not jump["hit"]


@pytest.mark.parametrize("shape, expected", [
    ('<polyline points="0,0 20,0"/>', [[[20, 0], [0, 0]]]),
    ('<polyline points="20,0 0,0"/>', [[[20, 0], [0, 0]]]),
    ('<polyline points="0,0 9,0 9,5 20,8"/>', [[[9, 0], [0, 0]], [[20, 8], [9, 5]]]),
    ('<polygon points="10,0 20,9 0,9"/>', [[[20, 9], [10, 0], [0, 9]]]),
    ('<polygon points="10,0 0,9 20,9"/>', [[[20, 9], [10, 0], [0, 9]]]),
])
def test_a_one_way_shape_is_its_top_edges(client, shape, expected):
    body = tmx(object_layer(f"<object>{shape}</object>", "Ledges"))
    assert lines(load(client, body, "layer:Ledges;one_way").walls) == expected


def test_a_one_way_circle_is_its_upper_half_and_a_room_keeps_its_floor(client):
    dome = tmx(object_layer(f"<object {BOX}><ellipse/></object>", "Ledges"))
    assert boxes(load(client, dome, "layer:Ledges;one_way").walls) == [(0, 0, 16, 8)]
    room = tmx(tile_layer([[1, 1, 1], [1, 0, 1], [1, 1, 1]]))
    assert lines(load(client, room, "layer:Walls;one_way").walls) == [
        [[32, 32], [16, 32]], [[48, 0], [0, 0]]]


def test_a_vertical_one_way_line_keeps_its_direction(client):
    body = tmx(object_layer('<object><polyline points="0,0 0,9"/></object>'))
    loaded = load(client, body, "layer:Collision;one_way")
    assert lines(loaded.walls) == [[[0, 0], [0, 9]]] and "has no top" in loaded.warnings


def test_a_tiles_shapes_have_properties_of_their_own(client):
    sensor = f'<object {BOX}>{properties(sensor="true")}</object>'
    ledge = f'<object y="4" width="16" height="4">{properties(one_way="true")}</object>'
    body = tmx(tileset(shapes(ledge, sensor), shapes(sensor)) + tile_layer([[1, 1, 2]]))
    for rules in [], ["shapes"], ["layer:Walls", "refine"]:
        assert lines(load(client, body, *rules).walls) == [[[32, 4], [0, 4]]]


@pytest.mark.parametrize("marked", [properties(collides="false"), properties(Solid=0),
                                    properties(sensor="true")])
def test_the_conventions_yield_to_a_property_and_a_rule_warns_of_it(client, marked):
    for layer in (object_layer(f'<object {BOX}/><object x="32" {BOX}>{marked}</object>'),
                  tile_layer([[1, 0, 2]], "Collision")):
        body = tmx(tileset("", marked) + layer)
        assert boxes(load(client, body).walls) == [(0, 0, 16, 16)]
        ruled = load(client, body, "layer:Collision")
        assert len(ruled.walls) == 2 and "were not used" in ruled.warnings


@pytest.mark.parametrize("layer, words, cure", [
    (object_layer(f'<object type="fence" {BOX}/><object type="event" x="32" {BOX}/>', "Walls"),
     'mixes the classes "fence", "event"', ["class:event;blocks=none"]),
    (tile_layer([[3, 0, 4]]), 'all of the values "3", "4"', ["value:3", "value:4;one_way"]),
    (tile_layer([[1, 0, 1]]), 'were not used: "oneWay"', ["property:oneWay;one_way"]),
    (tile_layer([[2]]), 'were not used: "blocks"', ["property:blocks=7"]),
])
def test_a_warning_names_the_rule_that_tells_things_apart(client, layer, words, cure):
    body = tmx(tileset(properties(oneWay="true"), properties(blocks=7)) + layer)
    warnings = load(client, body, "layer:Walls").warnings
    assert words in warnings and cure[0].split(":")[0] + ":N" in warnings
    assert not load(client, body, "layer:Walls", *cure).warnings


def test_a_tileset_that_no_rule_needs_may_be_missing_or_malformed(tmp_path):
    level = tmp_path / "level.tmx"
    level.write_text(tmx('<tileset firstgid="1" source="t.tsx"/>' + tile_layer([[1, 0, 1]])))
    for content, words in (None, "there is no such file"), ("<tileset", "bad XML"):
        if content:
            (tmp_path / "t.tsx").write_text(content)
        imported = run_import(level, "layer:Walls")
        assert len(imported.walls) == 2 and words in imported.messages
        assert words in run_import(level, "layer:Walls", "refine").error


def test_a_keyhole_is_filled_but_a_spike_is_not_lost(client):
    frame = "0,0 48,0 48,48 0,48 0,8 8,8 8,40 40,40 40,8 8,8 0,8"
    body = tmx(object_layer(f'<object><polygon points="{frame}"/></object>'))
    assert geometry(load(client, body).walls[0]).area == 48 * 48 - 32 * 32
    spiked = load(client, body.replace("48,0 ", "48,0 60,0 48,0 "))
    assert boxes(spiked.walls) == [(0, 0, 60, 48)] and "not filled" in spiked.warnings


def test_an_isometric_tileset_has_its_shapes_in_the_plane(client):
    body = ('<map orientation="isometric" tilewidth="58" tileheight="22">'
            '<tileset firstgid="1" tilewidth="58" tileheight="70">'
            '<grid orientation="isometric" width="58" height="22"/><tile id="0">'
            + shapes('<object><polygon points="0,0 22,0 22,7 0,7"/></object>')
            + "</tile></tileset>" + tile_layer([[0, 1, 1]]) + "</map>")
    assert boxes(load(client, body).walls) == [(22, 0, 44, 7), (44, 0, 66, 7)]


def test_ldtk_values_tags_and_tiles_off_the_grid(client):
    caves = json.loads((LEVELS / "caves.ldtk").read_bytes())
    walls = load(client, caves, "value:rock", "value:ladder;one_way").walls
    assert lines(walls[1:]) == [[[0, 0], [-8, 0]]] and not options(walls[0])

    caves["defs"]["tilesets"] = [{"uid": 9, "enumTags": [{"enumValueId": "Moss", "tileIds": [7]}]}]
    caves["levels"][0]["layerInstances"][1].update(
        __tilesetDefUid=9, autoLayerTiles=[{"px": [7, 15], "t": 7}, {"px": [0, 0], "t": 6}])
    moss, = load(client, caves, "tag:Moss;blocks=sight").walls
    assert boxes([moss]) == [(-17, 15, -9, 23)] and moss["blocks"] == ["sight"]
    assert 'the tags are "Moss"' in refusal(client, caves, "tag:moss")
