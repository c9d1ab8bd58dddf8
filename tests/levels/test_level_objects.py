"""A map's objects: from each editor, through every route, and on disk."""

import json

import pytest

from level_harness import (LEVELS, geometry, object_layer, properties, run_import, tile_layer, tmx,
                           upload)

SOLID = tile_layer([[1]], "Collision")
HOSTILE = 'a"b\\c\n</script>\u2028é\U0001F6AA'


def objects_of(client, body, *rules, level=None):
    reply = upload(client, body, *rules, level=level)
    assert reply.status in (200, 201), reply.body
    return client.get("/maps/level").json["objects"]


def test_tiled_objects_are_placed_and_name_their_walls(client):
    door, pillar, route, spawn = objects_of(client, (LEVELS / "keep.tmx").read_bytes(),
                                            "class:Door")
    assert door == {
        "id": 1, "name": "porte d'entrée", "class": "Door", "layer": "Collision",
        "position": [100, 0.5], "wall": "porte d'entrée", "properties": {},
        "shape": {"type": "polygon", "points": [[100, 0.5], [104, 0.5], [104, 21], [100, 21]]}}
    assert pillar["shape"] == {"type": "circle", "center": [125, 5.5], "radius": 5}
    assert "wall" not in pillar
    assert route["shape"]["points"] == [[140, 0.5], [140, 10.5], [145, 10.5]]
    assert route["angle"] == 90
    assert spawn["position"] == [160, 0.5] and "shape" not in spawn


def test_an_object_of_several_walls_lists_them(client):
    body = tmx(object_layer('<object id="7"><polyline points="0,0 9,0 9,5 20,8"/></object>'
                            '<object id="8" y="30" name="b" width="4" height="4"/>'))
    steps, block = objects_of(client, body, "layer:Collision;one_way")
    assert (steps["wall"], steps["walls"], block["wall"]) == (0, [0, 1], "b")


def test_properties_keep_their_types_in_both_of_tileds_formats(client):
    xml = """<properties>
        <property name="hp" type="int" value="3"/><property name="speed" type="float" value=".5"/>
        <property name="boss" type="bool" value="false"/><property name="code" value="007"/>
        <property name="next" type="object" value="4"/><property name="no" type="object" value="0"/>
        <property name="speech">one\ntwo</property>
        <property name="loot" type="class"><properties>
            <property name="gold" type="int" value="9"/></properties></property>
        <property name="keys" type="list"><item type="int" value="1"/><item value="b"/></property>
    </properties>"""
    expected = {"hp": 3, "speed": 0.5, "boss": False, "code": "007", "next": 4, "no": None,
                "speech": "one\ntwo", "loot": {"gold": 9}, "keys": [1, "b"]}
    from_xml, = objects_of(client, tmx(SOLID + object_layer(f"<object>{xml}</object>", "A")))
    assert from_xml["properties"] == expected

    listed = [{"name": name, "value": value} for name, value in expected.items()]
    listed += [{"name": "no", "type": "object", "value": 0},
               {"name": "keys", "type": "list", "value": [{"value": 1}, {"value": "b"}]}]
    for given in listed, expected:  # The second is the form before Tiled 1.2.
        layer = {"type": "objectgroup", "name": "Collision",
                 "objects": [{"width": 1, "height": 1, "properties": given}]}
        from_json, = objects_of(client, {"tilewidth": 16, "tileheight": 16, "layers": [layer]})
        assert from_json["properties"] == expected


def test_an_object_inherits_from_its_template_and_its_tile(tmp_path):
    (tmp_path / "t.tsx").write_text('<tileset tilewidth="8" tileheight="8"><tile id="0" type="Orc">'
                                    f'{properties(a="tile", b="tile", c="tile")}</tile></tileset>')
    (tmp_path / "orc.tx").write_text(
        '<template><tileset firstgid="5" source="t.tsx"/><object name="orc" gid="5">'
        f'{properties(b="template", c="template")}</object></template>')
    level = tmp_path / "level.tmx"
    level.write_text(tmx(SOLID + object_layer(
        f'<object id="2" template="orc.tx" x="40" y="40">{properties(c="own")}</object>', "Foes")))
    for rules in [], ["layer:Collision"]:
        orc, = json.loads(run_import(level, *rules).output)["objects"]
        assert (orc["name"], orc["class"]) == ("orc", "Orc")
        assert orc["properties"] == {"a": "tile", "b": "template", "c": "own"}
        assert geometry(orc["shape"]).bounds == (40, 32, 48, 40)

    (tmp_path / "orc.tx").write_text("<template")
    malformed = run_import(level, "layer:Collision")
    assert len(malformed.walls) == 1 and "object is left out" in malformed.messages
    (tmp_path / "orc.tx").unlink()
    missing = run_import(level, "layer:Collision")
    assert len(missing.walls) == 1 and '"orc.tx" was not read' in missing.messages


def test_ldtk_fields_points_and_references(client):
    caves = json.loads((LEVELS / "caves.ldtk").read_bytes())
    caves["levels"][0]["layerInstances"][0]["entityInstances"][0]["fieldInstances"] += [
        {"__identifier": "patrol", "__value": [{"cx": 0, "cy": 1}, {"cx": 2, "cy": 0}]},
        {"__identifier": "twin", "__value": {"entityIid": "d2", "levelIid": "w"}},
        {"__identifier": "blocks", "__value": ["Motion", "Shots"]},
        {"__identifier": "loot", "__value": None}]
    gate, twin = objects_of(client, caves, "class:Door")
    assert gate == {
        "id": "d1", "name": "gate", "class": "Door", "layer": "Things", "level": "West",
        "position": [-20, 8], "wall": "gate",
        "shape": {"type": "polygon", "points": [[-21, 0], [-19, 0], [-19, 8], [-21, 8]]},
        "properties": {"Name": "gate", "locked": True, "patrol": [[-20, 12], [-4, 4]],
                       "twin": "d2", "blocks": ["Motion", "Shots"], "loot": None}}
    assert (twin["id"], twin["name"], twin["wall"]) == ("d2", "", "d2")
    assert client.get("/maps/level").json["walls"][0]["blocks"] == ["motion", "shots"]


@pytest.mark.parametrize("name", ["keep.tmx", "caves.ldtk", "hut.json"])
def test_every_way_in_and_out_gives_the_same_objects(start_daemon, tmp_path, name):
    daemon = start_daemon("--data", tmp_path)
    client = daemon.client()
    body = (LEVELS / name).read_bytes()
    objects = objects_of(client, body)
    document = client.get("/maps/level").body
    assert objects and client.post("/import", body).json["map"] == json.loads(document)
    assert json.loads(run_import(LEVELS / name).output)["objects"] == objects
    client.put("/maps/copy", document)
    client.put("/worlds/w", {"map": "copy"})
    daemon.kill()

    client = start_daemon("--data", tmp_path).client()
    assert client.get("/maps/level").body == client.get("/maps/copy").body == document
    assert client.get("/worlds/w").json["map"] == "copy"


def test_only_a_map_with_objects_needs_format_2(start_daemon, tmp_path):
    client = start_daemon("--data", tmp_path).client()
    client.put("/maps/plain", {"walls": [], "objects": []})
    client.put("/maps/rich", {"walls": [], "objects": [{}]})
    assert client.get("/maps/plain").json == {"walls": []}
    assert (tmp_path / "maps/plain.stored").read_bytes().startswith(b"sightline 1 ")
    assert (tmp_path / "maps/rich.stored").read_bytes().startswith(b"sightline 2 ")


def test_a_map_document_fills_in_defaults_and_keeps_text_as_text(client):
    own = {"name": HOSTILE, "class": "\0", "properties": {HOSTILE: [HOSTILE, {"Max_HP": None}]}}
    body = {"grid": {"rows": ["#"]}, "objects": [{"shape": [[0, 0], [1, 1]]}, own]}
    assert objects_of(client, body) == [
        {"id": 0, "name": "", "class": "", "layer": "", "position": [0, 0], "properties": {},
         "shape": {"type": "segment", "a": [0, 0], "b": [1, 1]}},
        {"id": 1, "layer": "", "position": [0, 0], **own}]


@pytest.mark.parametrize("objects, path", [
    ({}, "/objects"), ([{"name": 1}], "/objects/0/name"), ([{"nmae": ""}], "/objects/0/nmae"),
    ([{"properties": []}], "/objects/0/properties"), ([{"shape": {}}], "/objects/0/shape"),
    ([{"wall": 1, "walls": [2]}], "/objects/0/walls"),
])
def test_a_bad_object_is_pointed_at(client, objects, path):
    error = client.put("/maps/level", {"walls": [], "objects": objects}).error
    assert error["code"] == "invalid" and error["path"].startswith(path)


def test_objects_count_against_the_limits(start_daemon):
    client = start_daemon("--max-request-memory", "4M", "--max-edges", "50").client()
    tileset = ('<tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="0">'
               f'{properties(story="x" * 500_000)}</tile></tileset>')
    copies = tmx(tileset + SOLID + object_layer('<object gid="1"/>' * 12, "A"))
    assert "memory" in upload(client, copies).error["message"]
    long_name = tmx(SOLID + object_layer("<object/>" * 50, "x" * 200_000))
    assert "the objects need more than" in upload(client, long_name).error["message"]
    zones = tmx(SOLID + object_layer('<object width="1" height="1"/>' * 13, "A"))
    assert "the objects have at least 52 edges" in upload(client, zones).error["message"]


def test_a_class_of_objects_becomes_a_worlds_sensors(client):
    zones = ('<object id="1" type="Trigger" x="50" y="50">'
             '<polygon points="0,0 30,0 30,9 9,9 9,30 0,30"/></object>'
             '<object id="2" type="Trigger" x="99" width="9" height="9"><ellipse/></object>')
    objects = objects_of(client, tmx(SOLID + object_layer(zones, "A")))
    sensors = [{"id": f"zone-{each['id']}", "position": [0, 0], "shape": each["shape"],
                "sensor": True} for each in objects]
    hero = {"id": "hero", "position": [70, 70], "radius": 1}
    client.put("/worlds/zones", {"map": "level", "entities": [hero, *sensors]})
    assert client.ask("/worlds/zones/tick", {})["sensors"] == []
    step = client.ask("/worlds/zones/tick", {"upsert": [{"id": "hero", "position": [70, 55]}]})
    assert step["sensors"] == [{"entity": "zone-1", "entered": ["hero"], "left": []}]
