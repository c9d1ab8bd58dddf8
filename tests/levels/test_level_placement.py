"""Placement on every orientation, against the pictures that Tiled's own tmxrasterizer draws."""

import json
import os
import random
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy
import pytest
import shapely.vectorized
from shapely import affinity
from shapely.geometry import Polygon
from shapely.ops import unary_union

from harness import TIMEOUT
from level_harness import geometry, object_layer, run_import, tile_layer

pytestmark = pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="needs Debian's tiled")


def grid(orientation, width, height, side=0, axis="y", index="odd"):
    return {"orientation": orientation, "tilewidth": width, "tileheight": height,
            "hexsidelength": side, "staggeraxis": axis, "staggerindex": index,
            "width": 6, "height": 5}


GRIDS = [
    grid("orthogonal", 32, 24), grid("isometric", 64, 32), grid("isometric", 58, 22),
    *(grid(name, 40, 32, side, axis, index) for name, side in (("staggered", 0), ("hexagonal", 14))
      for axis in "xy" for index in ("odd", "even")),
    grid("staggered", 41, 27), grid("hexagonal", 41, 35, 14, "x"), grid("hexagonal", 40, 36, 15),
]
every_grid = pytest.mark.parametrize("header", GRIDS,
                                     ids=lambda header: "-".join(map(str, header.values())))


def pixels_inside(shape, width, height):
    x, y = numpy.meshgrid(numpy.arange(width) + 0.5, numpy.arange(height) + 0.5)
    return shapely.vectorized.contains(shape, x, y)


def tileset(folder, shape, width, height, inside=""):
    """One tile, white within the shape and clear outside it."""
    picture = numpy.repeat(pixels_inside(shape, width, height).astype(numpy.uint8) * 255, 3)
    (folder / "tile.ppm").write_bytes(b"P6 %d %d 255\n" % (width, height) + picture.tobytes())
    return (f'<tileset firstgid="1" name="t" tilewidth="{width}" tileheight="{height}">'
            f'<image source="tile.ppm" trans="000000"/>{inside}</tileset>')


def cell_tileset(folder, header):
    width, height = int(header["tilewidth"]), int(header["tileheight"])
    side = int(header["hexsidelength"]) if header["orientation"] == "hexagonal" else 0
    if header["orientation"] == "orthogonal":
        corners = [(0, 0), (width, 0), (width, height), (0, height)]
    else:
        width, height = width // 2 * 2, height // 2 * 2
        flat = header.get("staggeraxis") == "x"
        along, across = (height, width) if flat else (width, height)
        slope = (across - side) / 2
        corners = [(along / 2, 0), (along, slope), (along, slope + side), (along / 2, across),
                   (0, slope + side), (0, slope)]
        corners = [corner[::-1] for corner in corners] if flat else corners
    return tileset(folder, Polygon(corners).buffer(0.5), width, height)


def arrow_tileset(folder):
    """A tile of another size than the grid, whose picture and collision shape have no symmetry."""
    corners = [(2, 2), (28, 6), (14, 14), (10, 34)]
    points = " ".join(f"{x},{y}" for x, y in corners)
    return tileset(folder, Polygon(corners), 30, 36,
                   '<tileoffset x="3" y="-2"/><tile id="0"><objectgroup><object x="0" y="0">'
                   f'<polygon points="{points}"/></object></objectgroup></tile>')


def write_map(path, header, content):
    attributes = " ".join(f'{name}="{value}"' for name, value in header.items())
    path.write_text(f"<map {attributes}>{content}</map>")
    return path


def draw(path):
    output = path.parent / "drawn.ppm"
    subprocess.run(["tmxrasterizer", "--no-smoothing", path, output], check=True, timeout=TIMEOUT,
                   env={**os.environ, "QT_QPA_PLATFORM": "offscreen"}, capture_output=True)
    data = output.read_bytes()
    width, height = map(int, data.split(maxsplit=3)[1:3])
    picture = numpy.frombuffer(data[-3 * width * height:], numpy.uint8)
    return picture.reshape(height, width, 3).any(axis=2)


def on_screen(walls, header):
    solid = unary_union([geometry(wall) for wall in walls])
    if header["orientation"] != "isometric":
        return solid
    width, height = int(header["tilewidth"]), int(header["tileheight"])
    widening = width / height / 2
    return affinity.affine_transform(
        solid, [widening, -widening, 0.5, 0.5, int(header["height"]) * width / 2, 0])


def assert_matches(drawn, solid, slack=1.5, outline=0, ignored=Polygon()):
    size = drawn.shape[::-1]
    inside = pixels_inside(solid.buffer(-slack, 2), *size)
    assert inside.sum() > 200
    assert not (inside & ~drawn).any(), "solid where nothing is drawn"
    near = pixels_inside(solid.buffer(slack + outline, 2).union(ignored), *size)
    assert not (drawn & ~near).any(), "drawn, but not solid"


@every_grid
def test_cells_merge_where_they_are_drawn(tmp_path, header):
    dice = random.Random(4)
    rows = [[int(dice.random() < 0.6) for _ in range(6)] for _ in range(5)]
    moved = tile_layer([[1, 1], [0, 1]], "Moved", 'x="1" y="1" offsetx="9" offsety="5"')
    path = write_map(tmp_path / "map.tmx", header,
                     cell_tileset(tmp_path, header) + tile_layer(rows) + moved)
    assert_matches(draw(path), on_screen(run_import(path, "layer:Walls", "layer:Moved").walls,
                                         header))
    merged = [geometry(wall) for wall in run_import(path, "layer:Walls").walls]
    assert all(a.intersection(b).length == 0 for i, a in enumerate(merged) for b in merged[:i])


@every_grid
def test_flipped_and_turned_tiles(tmp_path, header):
    flags = range(16) if header["orientation"] == "hexagonal" else range(0, 16, 2)
    rows = [[0] * 13 for _ in range(13)]
    for place, bits in enumerate(flags):
        rows[2 + place // 4 * 3][1 + place % 4 * 3] = 1 | bits << 28
    header = {**header, "width": 13, "height": 13}
    path = write_map(tmp_path / "map.tmx", header, arrow_tileset(tmp_path) + tile_layer(rows))
    assert_matches(draw(path), on_screen(run_import(path, "shapes").walls, header))


@pytest.mark.parametrize("header", GRIDS[:4], ids=lambda header: header["orientation"])
def test_objects(tmp_path, header):
    objects = ('<object x="20" y="30" width="40" height="20"/>'
               '<object x="100" y="20" width="50" height="24" rotation="30"/>'
               '<object x="120" y="100" rotation="70"><polygon points="0,0 40,5 10,40"/></object>'
               '<object gid="1" x="200" y="80" width="45" height="54"/>'
               '<object gid="2147483649" x="190" y="170" width="60" height="36" rotation="40"/>')
    if header["orientation"] != "isometric":  # There Tiled draws an ellipse's box as well.
        objects += '<object x="30" y="99" width="50" height="30" rotation="-9"><ellipse/></object>'
    header = {**header, "width": 14, "height": 16}
    layer = object_layer(objects).replace(">", ' offsetx="12" offsety="7">', 1)
    path = write_map(tmp_path / "map.tmx", header, arrow_tileset(tmp_path) + layer)
    imported = run_import(path)
    # Tiled outlines a shape, and puts a dot on a polygon's first point. On an isometric map, it
    # draws both 2 pixels too high, above their shadow.
    first_point = json.loads(imported.output)["objects"][2]["position"]
    dot = on_screen([{"type": "circle", "center": first_point, "radius": 0.1}], header).buffer(7)
    assert_matches(draw(path), on_screen(imported.walls, header), outline=3, ignored=dot)


@pytest.mark.parametrize("header", [GRIDS[0], GRIDS[1], GRIDS[-1]],
                         ids=lambda header: header["orientation"])
def test_a_world(tmp_path, header):
    tiles = cell_tileset(tmp_path, header)
    write_map(tmp_path / "a.tmx", header, tiles + tile_layer([[1, 0, 1, 1, 0, 0]] * 5))
    write_map(tmp_path / "b.tmx", {**header, "height": 2}, tiles + tile_layer([[0, 1] * 3] * 2))
    world = tmp_path / "both.world"
    world.write_text(json.dumps({"maps": [{"fileName": "a.tmx", "x": 0, "y": 0},
                                          {"fileName": "b.tmx", "x": 300, "y": 70}]}))
    assert_matches(draw(world), on_screen(run_import(world, "layer:Walls").walls, header))


def test_every_public_map_that_is_not_orthogonal(shared, tmp_path):
    """Their pictures are not at hand, so each tile is drawn as its whole cell."""
    compared = 0
    for path in sorted((shared / "data/tiled").rglob("*.tmx")):
        root = ElementTree.parse(path).getroot()
        if root.get("orientation") == "orthogonal":
            continue
        for layer in root.findall("layer"):
            data = layer.find("data")
            if data.get("encoding") != "csv":
                continue
            for block in data.findall("chunk") or [data]:
                block.text = re.sub(r"[1-9]\d*", "1", block.text)
            copy = write_map(tmp_path / "map.tmx", root.attrib, cell_tileset(tmp_path, root.attrib)
                             + ElementTree.tostring(layer, encoding="unicode"))
            solid = on_screen(run_import(path, f"layer:{layer.get('name')}").walls, root.attrib)
            drawn = draw(copy)
            if root.get("infinite") == "1":  # The picture starts at the first chunk.
                rows, columns = drawn.nonzero()
                solid = affinity.translate(solid, columns.min() - solid.bounds[0],
                                           rows.min() - solid.bounds[1])
            assert_matches(drawn, solid, slack=2)
            compared += 1
    assert compared >= 3
