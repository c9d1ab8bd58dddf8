"""A number that must be whole is taken exactly as it is written, or else refused."""

import json
from fractions import Fraction

import pytest

from level_harness import LEVELS, boxes, load, refusal, tile_layer, tmx

SPELLINGS = [
    "9007199254740992", "9.007199254740992e15", "90071992547409920e-1", "9007199254740992.000",
    "9007199254740993", "9.007199254740993e15", "90071992547409930E-1", "0.9007199254740993e+16",
    "9007199254740992.5", "9007199254740991.5", "4503599627370496.5", "999999999999999.99",
    "7", "7.0", "0.07e2", "700e-2", "7.000000000000000000", "7.000000000000000001",
    "6.99999999999999999999999", "1e3", "1000.0000000000000001", "0", "-0", "0e400", "0.0e-400",
    "1e-400", "-1e-400",
]
NEARLY_ONE = "1.00000000000000000001"


def is_id(spelling):
    exact = Fraction(spelling)
    return exact.denominator == 1 and 0 <= exact <= 2**53


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_id_is_the_number_written_or_is_refused(client, spelling):
    wall = f'{{"id": {spelling}, "type": "segment", "a": [0, 0], "b": [1, 0]}}'
    reply = client.put("/maps/ids", f'{{"walls": [{wall}]}}'.encode())
    if is_id(spelling):
        assert client.get("/maps/ids").json["walls"][0]["id"] == Fraction(spelling)
    else:
        assert reply.error["path"] == "/walls/0/id"
        assert "an integer from 0 to 2^53" in reply.error["message"]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_count_is_the_number_written_or_is_refused(client, spelling):
    reply = client.put("/worlds/counted", f'{{"tick": {spelling}}}'.encode())
    if is_id(spelling):
        assert client.get("/worlds/counted").json["tick"] == Fraction(spelling)
    else:
        assert "tick must be a whole number" in reply.error["message"]


def test_a_coordinate_is_still_rounded_to_the_nearest(client):
    client.put("/maps/near", f'{{"walls": [[[1e-400, 0], [{NEARLY_ONE}, 0]]]}}'.encode())
    wall = client.get("/maps/near").json["walls"][0]
    assert (wall["a"], wall["b"]) == ([0, 0], [1, 0])


def tiled_json(layer, tileset=""):
    return (f'{{"tilewidth": 16, "tileheight": 16, "tilesets": [{tileset}], '
            f'"layers": [{{"name": "Collision", {layer}}}]}}')


CELL = '"type": "tilelayer", "width": 1, "height": 1, "data": [1]'
TILESET = '"tilewidth": 16, "tileheight": 16'
WHOLE_IN_LEVELS = {
    "width": tiled_json(CELL.replace('"width": 1', '"width": ?')),
    "cell": tiled_json(CELL.replace("[1]", "[?]")),
    "chunk": tiled_json('"type": "tilelayer", "chunks": [{"x": ?, "width": 1, "height": 1, '
                        '"data": [1]}]'),
    "gid": tiled_json('"type": "objectgroup", "objects": [{"gid": ?, "width": 4, "height": 4}]'),
    "firstgid": tiled_json(CELL, f'{{"firstgid": ?, {TILESET}}}'),
    "tile": tiled_json(CELL, f'{{{TILESET}, "tiles": [{{"id": ?}}]}}'),
    "keyed tile": tiled_json(CELL, f'{{{TILESET}, "tiles": {{"?": {{}}}}}}'),
    "xml width": tmx(tile_layer([[1]], "Collision")).replace('width="1"', 'width="?"'),
    "xml cell": tmx(tile_layer([["?"]], "Collision")),
    "moving ai": "type octile\nheight ?\nwidth 1\nmap\n@\n",
}


@pytest.mark.parametrize("place", WHOLE_IN_LEVELS)
def test_whole_numbers_in_levels_are_exact(client, place):
    text = WHOLE_IN_LEVELS[place]
    assert load(client, text.replace("?", "10.0e-1")) == load(client, text.replace("?", "1"))
    for spelling in (NEARLY_ONE, "1.5"):
        assert "whole number" in refusal(client, text.replace("?", spelling))


def test_a_keyed_tile_does_not_wrap_round_to_another(client):
    text = WHOLE_IN_LEVELS["keyed tile"].replace("?", str(2**32))
    assert "a tile's id must be a whole number" in refusal(client, text)


def test_an_ldtk_uid_is_exact(client):
    project = json.loads((LEVELS / "caves.ldtk").read_text(encoding="utf-8"))
    project["levels"][0]["layerInstances"][0]["layerDefUid"] = "?"
    text = json.dumps(project).replace('"?"', NEARLY_ONE)
    assert "layerDefUid must be a whole number" in refusal(client, text)


def test_a_number_in_place_of_a_list_is_not_a_place_in_the_file(client):
    start = '{"other": [1], "things": [{"width": 4, "height": 4}], '
    cells = tiled_json(CELL.replace("[1]", str(start.index("[1]"))))
    assert "data must be a list" in refusal(client, start + cells[1:])
    objects = tiled_json(f'"type": "objectgroup", "objects": {start.index("[{")}')
    assert "objects must be a list" in refusal(client, start + objects[1:])


def test_a_property_named_image_keeps_its_value(client):
    tileset = f'{{{TILESET}, "tileproperties": {{"0": {{"image": "rock"}}}}}}'
    walls = load(client, tiled_json(CELL, tileset), "property:image=rock").walls
    assert boxes(walls) == [(0, 0, 16, 16)]
