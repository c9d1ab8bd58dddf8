"""The default properties of Tiled's custom classes, which are kept outside the map."""

import json

import pytest

from level_harness import object_layer, properties, run_import, tile_layer, tmx

MEMBERS = [{"name": "health", "type": "int", "value": 10},
           {"name": "cry", "type": "string", "value": "Grüß"},
           {"name": "flies", "type": "bool", "value": False}]
CLASSES = [{"name": "Side", "type": "enum", "storageType": "string", "values": ["left"]},
           {"name": "Orc", "type": "class", "members": MEMBERS}]
OBJECT_TYPES = """<?xml version="1.0" encoding="UTF-8"?>
<objecttypes><objecttype name="Orc" color="#a0a0a4">
 <property name="health" type="int" default="10"/>
 <property name="cry" type="string" default="Grüß"/>
 <property name="flies" type="bool" default="false"/>
</objecttype></objecttypes>"""
DEFAULTS = {"health": 10, "cry": "Grüß", "flies": False}

TILESET = ('<tileset firstgid="1" tilewidth="16" tileheight="16">'
           f'<tile id="1" type="Orc">{properties(cry="tile")}</tile></tileset>')
FLOOR = tile_layer([[1]], "Collision")
CAMP = tmx(TILESET + FLOOR + object_layer(
    f'<object type="Orc"/><object type="Orc">{properties(cry="own")}</object>'
    '<object gid="2"/><object type="Elf"/>', "Things"))


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))


def properties_of(imported):
    assert imported.status == 0, imported.messages
    return [each["properties"] for each in json.loads(imported.output)["objects"]]


@pytest.mark.parametrize("files", [
    {"game.tiled-project": {"propertyTypes": CLASSES}},
    {"game.tiled-project": {"objectTypesFile": "data/kinds.xml"}, "data/kinds.xml": OBJECT_TYPES},
    {"maps/PropertyTypes.JSON": CLASSES},
    {"maps/objecttypes.xml": OBJECT_TYPES},
    {"objecttypes.json": [{"name": "Orc", "color": "#a0a0a4", "properties": MEMBERS}]},
    {"game.tiled-project": {"propertyTypes": CLASSES},
     "objecttypes.xml": OBJECT_TYPES.replace("10", "99")},
    {"maps/objecttypes.xml": OBJECT_TYPES, "objecttypes.xml": OBJECT_TYPES.replace("10", "99")},
])
def test_an_object_inherits_from_its_class_last(tmp_path, files):
    write_files(tmp_path, {"maps/camp.tmx": CAMP, **files})
    assert properties_of(run_import(tmp_path / "maps/camp.tmx")) == [
        DEFAULTS, {**DEFAULTS, "cry": "own"}, {**DEFAULTS, "cry": "tile"}, {}]


def test_a_folder_of_maps_has_its_projects_defaults(start_daemon, tmp_path):
    write_files(tmp_path, {"maps/camp.tmx": CAMP, "a.tiled-project": {"propertyTypes": CLASSES}})
    client = start_daemon("--maps", tmp_path / "maps").client()
    assert client.get("/maps/camp").json["objects"][0]["properties"] == DEFAULTS


@pytest.mark.parametrize("files", [
    {"objecttypes.xml": "<objecttypes>"}, {"propertytypes.json": "[{"}, {"a.tiled-project": ""},
    {"a.tiled-project": {"objectTypesFile": "gone.xml"}},
])
def test_a_faulty_file_of_types_is_only_a_warning(tmp_path, files):
    write_files(tmp_path, {"camp.tmx": CAMP, **files})
    imported = run_import(tmp_path / "camp.tmx")
    assert properties_of(imported)[0] == {}
    assert "the defaults of its classes are left out" in imported.messages


def rock(layer, **own):
    return object_layer(
        f'<object type="Orc" x="32" width="8" height="8">{properties(**own)}</object>', layer)


@pytest.mark.parametrize("default, content, rules, warns", [
    ({"solid": True}, rock("Things"), [], True),
    ({"solid": True}, tile_layer([[0, 0, 2]], "Art"), [], True),
    ({"solid": True}, tile_layer([[0, 0, 1]], "Art", 'class="Orc"'), [], True),
    ({"solid": True}, rock("Things", solid="false"), [], False),
    ({"solid": True}, rock("Things"), ["layer:Collision", "class:Orc"], False),
    ({"solid": False}, rock("Things"), [], False),
    ({"solid": False}, rock("Collision"), [], True),
    ({"solid": False}, rock("Things", solid="true"), [], False),
    ({"blocks": "motion"}, rock("Things"), ["class:Orc"], True),
    ({"blocks": "motion"}, rock("Things"), ["class:Orc;blocks=motion"], False),
    ({"open": False, "health": 3}, rock("Things"), ["class:Orc"], False),
    ({"ladder": True}, rock("Collision"), [], True),
])
def test_walls_do_not_inherit_but_warn(tmp_path, default, content, rules, warns):
    write_files(tmp_path, {"camp.tmx": tmx(TILESET + FLOOR + content)})
    alone = run_import(tmp_path / "camp.tmx", *rules)
    members = [{"name": name, "value": value} for name, value in default.items()]
    write_files(tmp_path, {"propertytypes.json": [{"name": "Orc", "members": members}]})
    in_project = run_import(tmp_path / "camp.tmx", *rules)
    assert in_project.walls == alone.walls
    assert ("take it with class:Orc" in in_project.messages) == warns
