"""Tiled maps: cells, objects and tiles land where Tiled draws them."""

import base64
import gzip
import json
import math
import struct
import zlib

import pytest
import zstandard
from shapely import affinity
from shapely.geometry import Point, Polygon, box

from level_harness import (LEVELS, assert_covers_exactly, boxes, geometry, load, object_layer,
                           refusal, tile_layer, tmx, upload)

FLIP_X, FLIP_Y, DIAGONAL, HEXAGONAL = 1 << 31, 1 << 30, 1 << 29, 1 << 28
GIDS = [1, 0, FLIP_X | FLIP_Y | 7, 1, HEXAGONAL, 0]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
WEDGE = '<object x="0" y="0"><polygon points="0,0 8,0 0,4"/></object>'


def packed(gids, compression):
    return base64.b64encode(PACKERS[compression](struct.pack(f"<{len(gids)}I", *gids))).decode()


def packed_map(text, compression, size='width="3" height="2"'):
    data = f'<data encoding="base64" compression="{compression}">\n  {text}\n</data>'
    return tmx(f'<layer name="Collision" {size}>{data}</layer>')


def json_map(*layers, **fields):
    return {"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16, "layers": layers,
            **fields}


def json_cells(**fields):
    return {"name": "Collision", "type": "tilelayer", "width": 3, "height": 2, **fields}


def tileset(shapes, size=(16, 16), extra="", inside=""):
    return (f'<tileset firstgid="1" tilewidth="{size[0]}" tileheight="{size[1]}" {extra}>{inside}'
            f'<tile id="0"><objectgroup>{shapes}</objectgroup></tile></tileset>')


def corners(wall):
    return sorted(map(tuple, wall["points"]))


def test_both_formats_give_the_same_known_walls(client):
    loaded = load(client, (LEVELS / "keep.tmx").read_bytes())
    assert load(client, (LEVELS / "keep.tmj").read_bytes()) == loaded
    slope, door, circle, line, rock = loaded.walls
    assert corners(slope) == [(32, 32), (48, 16), (48, 32)]
    assert door["id"] == "porte d'entrée" and geometry(door).bounds == (100, 0.5, 104, 21)
    assert (circle["center"], circle["radius"]) == ([125, 5.5], 5)
    assert line["points"] == [[140, 0.5], [140, 10.5], [145, 10.5]]
    assert len(rock["points"]) == 8 and geometry(rock).area == 7 * 256


@pytest.mark.parametrize("body", [
    tmx(tile_layer([GIDS[:3], GIDS[3:]], "Collision")),
    tmx('<layer name="Collision" width="3" height="2"><data>'
        + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS)
        + "</data></layer>"),
    *(packed_map(packed(GIDS, compression), compression) for compression in PACKERS),
    json_map(json_cells(data=GIDS)),
    json_map(json_cells(data=[float(gid) for gid in GIDS])),
    *(json_map(json_cells(data=packed(GIDS, compression), encoding="base64",
                          compression=compression)) for compression in PACKERS),
], ids=lambda body: type(body).__name__)
def test_every_cell_encoding(client, body):
    assert boxes(load(client, body).walls) == [(0, 0, 16, 32), (32, 0, 48, 16)]


@pytest.mark.parametrize("compression", PACKERS)
@pytest.mark.parametrize("gids", [GIDS[:5], GIDS + [0], [0] * 300_000], ids=len)
def test_data_must_unpack_to_exactly_its_size(client, compression, gids):
    message = refusal(client, packed_map(packed(gids, compression), compression))
    assert 'layer "Collision"' in message and "6 cells" in message


def test_a_small_file_cannot_claim_a_vast_layer(client):
    body = packed_map(packed(GIDS, "zlib"), "zlib", 'width="4000000000" height="4000000000"')
    assert upload(client, body).error["code"] == "too_large"


def test_chunks_merge_across_their_borders_and_may_lie_far_apart(client):
    chunks = [{"x": x, "y": y, "width": 2, "height": 1, "data": [1, 1]}
              for x, y in [(0, -1), (10**8, 10**8), (-2, -1)]]
    body = json_map(json_cells(chunks=chunks), json_cells(), infinite=True)
    assert boxes(load(client, body).walls) == [
        (-32, -16, 32, 0), (16e8, 16e8, 16e8 + 32, 16e8 + 16)]


@pytest.mark.parametrize("value", [5, 0, -1, 1e9, True, {"0": 1}])
def test_a_list_of_another_type_is_refused_and_not_skipped(client, value):
    cells = json_cells(data=GIDS)
    objects = {"name": "Collision", "type": "objectgroup", "objects": value}
    chunk = {"x": 0, "y": 0, "width": 1, "height": 1, "data": value}
    assert "data must be a list" in refusal(client, json_map(cells, json_cells(data=value)))
    assert "data must be a list" in refusal(client, json_map(cells, json_cells(chunks=[chunk])))
    assert "objects must be a list" in refusal(client, json_map(cells, objects))


@pytest.mark.parametrize("empty", [[], {}, None])
def test_an_object_layer_may_be_empty(client, empty):
    cells = json_cells(data=GIDS)
    objects = {"name": "Notes", "type": "objectgroup", "objects": empty}
    assert load(client, json_map(cells, objects)) == load(client, json_map(cells))


def test_a_key_may_be_spelled_with_escapes(client):
    text = json.dumps(json_map(json_cells(data=GIDS)))
    assert load(client, text.replace('"data"', r'"d\u0061ta"')) == load(client, text)


def test_packed_chunks_with_scaled_shapes(client):
    walls = load(client, (LEVELS / "endless.tmx").read_bytes(), "shapes").walls
    assert [wall.get("radius") for wall in walls] == [4] * 6 + [None] * 4
    assert boxes(walls[7:]) == [(-32, y + 1, -16, y + 17) for y in (0, 100, 200)]


def test_layers_merge_when_their_offsets_line_up(client):
    shifted = tile_layer([[1]], extra='offsetx="6" offsety="-3"')
    body = tmx(tile_layer([[1]]) + f'<group offsetx="4"><group offsetx="6" offsety="3">{shifted}'
               + "</group></group>" + shifted)
    assert boxes(load(client, body, "layer:Walls").walls) == [(0, 0, 32, 16), (6, -3, 22, 13)]


@pytest.mark.parametrize("flips, expected", [
    (0, [(0, -16), (0, -12), (8, -16)]),
    (FLIP_X, [(8, -16), (16, -16), (16, -12)]),
    (FLIP_Y, [(0, 12), (0, 16), (8, 16)]),
    (FLIP_X | FLIP_Y, [(8, 16), (16, 12), (16, 16)]),
    (DIAGONAL, [(0, 0), (0, 8), (4, 0)]),
    (DIAGONAL | FLIP_X, [(28, 0), (32, 0), (32, 8)]),
    (DIAGONAL | FLIP_Y, [(0, 8), (0, 16), (4, 16)]),
    (DIAGONAL | FLIP_X | FLIP_Y, [(28, 16), (32, 8), (32, 16)]),
])
def test_a_tall_tile_flips_and_stands_on_its_cell(client, flips, expected):
    (wall,) = load(client, tmx(tileset(WEDGE, (16, 32)) + tile_layer([[flips | 1]]))).walls
    assert corners(wall) == expected


@pytest.mark.parametrize("extra, inside, expected", [
    ("", '<tileoffset x="3" y="5"/>', (3, -11, 11, -7)),
    ('tilerendersize="grid"', '<tileoffset x="3" y="6"/>', (3, 3, 11, 5)),
    ('tilerendersize="grid" fillmode="preserve-aspect-fit"', "", (4, 0, 8, 2)),
])
def test_a_tileset_moves_and_scales_its_shapes(client, extra, inside, expected):
    body = tmx(tileset(WEDGE, (16, 32), extra, inside) + tile_layer([[1]]))
    assert boxes(load(client, body).walls) == [expected]


@pytest.mark.parametrize("height", [16, 5])
def test_box_shapes_of_neighbouring_tiles_have_no_seams(client, height):
    shape = f'<object width="16" height="{height}"/>'
    (wall,) = load(client, tmx(tileset(shape) + tile_layer([[1, FLIP_X | 1, 1]]))).walls
    assert corners(wall) == [(0, 0), (0, height), (48, 0), (48, height)]


@pytest.mark.parametrize("alignment, left, top", [
    ("unspecified", 0, -8), ("topleft", 0, 0), ("top", -16, 0), ("topright", -32, 0),
    ("left", 0, -4), ("center", -16, -4), ("right", -32, -4),
    ("bottomleft", 0, -8), ("bottom", -16, -8), ("bottomright", -32, -8),
])
def test_a_tile_object_is_flipped_scaled_anchored_and_turned(client, alignment, left, top):
    item = f'<object gid="{FLIP_X | 1}" x="100" y="50" width="32" height="8" rotation="30"/>'
    body = tmx(tileset(WEDGE, extra=f'objectalignment="{alignment}"') + object_layer(item))
    for rule, shape in [("layer:Collision", box(0, 0, 32, 8)),
                        ("shapes", Polygon([(32, 0), (16, 0), (32, 2)]))]:
        turned = affinity.rotate(affinity.translate(shape, left, top), 30, origin=(0, 0))
        assert_covers_exactly(load(client, body, rule).walls, [affinity.translate(turned, 100, 50)])


def test_round_objects_stay_round_when_they_can(client):
    turned = 'x="10" y="20" rotation="90"'
    circle, capsule, ellipse = load(client, tmx(object_layer(
        f'<object {turned} width="6" height="6"><ellipse/></object>'
        f'<object {turned} width="4" height="10"><capsule/></object>'
        f'<object {turned} width="400" height="100"><ellipse/></object>'))).walls
    assert (circle["center"], circle["radius"]) == ([7, 23], 3)
    assert (capsule["a"], capsule["b"], capsule["radius"]) == ([8, 22], [2, 22], 2)
    exact = affinity.scale(Point(-40, 220).buffer(1, 256), 50, 200)
    assert_covers_exactly([ellipse], [exact], 0.05)


def test_a_stretched_capsule_becomes_a_polygon(client):
    body = tmx(tileset('<object width="16" height="8"><capsule/></object>')
               + object_layer('<object gid="1" y="16" width="160" height="16"/>'))
    (wall,) = load(client, body).walls
    assert geometry(wall).bounds == (0, 0, 160, 8)
    assert geometry(wall).area == pytest.approx(10 * (64 + 16 * math.pi), rel=0.002)


def test_markers_are_not_walls_but_a_flat_box_is(client):
    (wall,) = load(client, tmx(object_layer(
        '<object x="5"/><object width="9" height="9"><text>Hi</text></object>'
        '<object><point/></object><object><ellipse/></object><object y="3" width="9"/>'))).walls
    assert (wall["a"], wall["b"]) == ([0, 3], [9, 3])


def test_a_polygon_that_crosses_itself_becomes_its_outline(client):
    loaded = load(client, tmx(object_layer(
        '<object id="7" x="10"><polygon points="0,0 40,0 0,20 40,20"/></object>')))
    assert loaded.walls[0]["type"] == "polyline"
    assert loaded.walls[0]["points"] == [[10, 0], [50, 0], [10, 20], [50, 20], [10, 0]]
    assert 'object "7": the outline crosses itself at (30, 10)' in loaded.warnings


def test_only_a_name_that_is_unique_becomes_an_id(client):
    objects = "".join(f'<object name="{name}" x="{50 * i}" width="9" height="9"/>'
                      for i, name in enumerate(["crate", "door", "crate", "", "1"]))
    body = tmx(tileset(WEDGE + '<object x="9" width="4" height="4"/>')
               + object_layer(objects + '<object name="cart" gid="1" y="99"/>'))
    loaded = load(client, body)
    assert [wall["id"] for wall in loaded.walls] == [0, "door", 2, 3, "1", "cart/0", "cart/1"]
    assert '2 walls are named "crate"' in loaded.warnings


def test_guesses_get_a_warning(client):
    warnings = load(client, tmx('<group parallaxx="0.5">' + object_layer(
        '<object width="9" height="9"><star/></object>') + "</group>")).warnings
    assert "<star> is not a known shape" in warnings and "parallax" in warnings


def test_json_from_before_tiled_1_2(client):
    shapes = {"objectgroup": {"objects": [{"width": 4, "height": 4}]}}
    old = {"firstgid": 1, "tilewidth": 16, "tileheight": 16, "tiles": {"1": shapes},
           "tileproperties": {"0": {"collides": "true"}, "1": {"collides": True},
                              "2": {"collides": "false"}}}
    body = json_map(json_cells(name="Ground", data=[1, 3, 2, 0, 0, 0]), tilesets=[old], version=1)
    assert boxes(load(client, body, "property:collides", "refine").walls) == [
        (0, 0, 16, 16), (32, 0, 36, 4)]


@pytest.mark.parametrize("body, words", [
    (tmx("").replace("orthogonal", "oblique"), 'orientation is "oblique"'),
    (tmx("", 'hexsidelength="20"').replace("orthogonal", "hexagonal"), "hexsidelength is 20"),
    ("<html/>", "starts with <html>"),
    ('<?xml version="1.0"?><!-- <map> --><tileset/>', "tileset or template"),
    ("<map/>", "tilewidth"),
    ("\n<map>\n<layer></map>", "line 3, column 10: mismatched tag"),
    (tmx(tile_layer([[1, "x"]], "Collision")), "cell 1 must be a whole number"),
    (tmx(tile_layer([[1, 2**32]], "Collision")), "cell 1 must be a whole number"),
    (tmx(tile_layer([[1, 1], [1]], "Collision")), "3 cells, but the width and height make 4"),
    (packed_map("AA*A", ""), "base64 is damaged"),
    (packed_map("AAAA", "lzma"), '"lzma" is not known'),
    (tmx(object_layer('<object id="3" x="1,5"/>')), 'object "3": x must be a number'),
    (tmx(object_layer('<object><polygon points="0,0 1 2,2"/></object>')), "points must be"),
    (tmx(object_layer('<object x="1e15" width="1e15" height="1"/>')), "reaches (2e+15, 0)"),
    (json.dumps(json_map(json_cells(data=GIDS)), indent=1)[:-1] + "]", "line 21, column 1"),
    (json.dumps(json_map({"type": "objectgroup", "objects": [{}, {}]})).replace("}, {", "}\n {"),
     "line 2, column 2"),
], ids=lambda value: value[-30:])
def test_a_bad_map_names_the_cause(client, body, words):
    assert words in refusal(client, body)
