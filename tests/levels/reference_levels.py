"""A second reading of each level format, as plain as can be: a shapely geometry for each thing."""

import base64
import json
import struct
import zlib
from dataclasses import dataclass, field
from xml.etree import ElementTree

import zstandard
from shapely import affinity
from shapely.geometry import LineString, Point, Polygon, box

LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}
TEXT_ATTRIBUTES = {"name", "type", "class", "value", "source", "template"}


@dataclass
class Thing:
    """A cell or an object: its whole extent, its tile's own shapes, and the rules that name it."""

    whole: object
    rules: set
    shapes: list = field(default_factory=list)


def attribute_value(key, text):
    try:
        return text if key in TEXT_ATTRIBUTES else json.loads(text)
    except ValueError:
        return text


def as_json(element):
    """A TMX element in the form that Tiled's JSON has."""
    item = {key: attribute_value(key, text) for key, text in element.attrib.items()}
    for child in element:
        tag, inner = child.tag, as_json(child)
        if tag == "properties":
            item[tag] = [{"value": each.text, **each.attrib} for each in child]
        elif tag in ("polygon", "polyline"):
            pairs = [pair.split(",") for pair in child.get("points").split()]
            item[tag] = [{"x": float(x), "y": float(y)} for x, y in pairs]
        elif tag == "data":
            item.update(inner)
        elif tag == "image" and "width" in inner:
            item.update(imagewidth=inner["width"], imageheight=inner["height"])
        elif tag in LAYER_TYPES and element.tag != "tile":
            item.setdefault("layers", []).append({**inner, "type": LAYER_TYPES[tag]})
        elif tag in ("tileset", "tile", "object", "chunk") and element.tag != "template":
            item.setdefault(tag + "s", []).append(inner)
        else:
            item[tag] = inner or True
    if element.tag in ("data", "chunk"):
        item["data"] = [tile.get("gid", 0) for tile in item.get("tiles", [])] or element.text
    return item


def load_tiled(path):
    text = path.read_bytes()
    return json.loads(text) if text.lstrip()[:1] == b"{" else as_json(ElementTree.fromstring(text))


def labels(item):
    """Properties by name, and the class under the key None."""
    given = item.get("properties", [])
    found = dict(given) if isinstance(given, dict) else {p["name"]: p["value"] for p in given}
    kind = item.get("type") if item.get("type") not in LAYER_TYPES.values() else None
    return {**found, None: item.get("class") or kind} if item.get("class") or kind else found


def rules_for(found):
    rules = {f"class:{found[None]}"} if None in found else set()
    for name, value in found.items():
        rules.add(f"property:{name}={value}")
        if value and value not in ("false", "0"):
            rules.add(f"property:{name}")
    return rules


def load_tilesets(entries, folder):
    return [{**entry, **(load_tiled(folder / entry["source"]) if "source" in entry else {})}
            for entry in entries]


def outline(item):
    """An object's shape, turned and placed; None for a marker."""
    width, height = item.get("width", 0), item.get("height", 0)
    if "polygon" in item:
        shape = Polygon([(point["x"], point["y"]) for point in item["polygon"]])
        shape = shape if shape.is_valid else LineString(shape.exterior.coords)
    elif "polyline" in item:
        shape = LineString([(point["x"], point["y"]) for point in item["polyline"]])
    elif item.get("point") or item.get("text") or width == height == 0:
        return None
    elif item.get("ellipse"):
        shape = affinity.scale(Point(0.5, 0.5).buffer(0.5, 128), width, height, origin=(0, 0))
    elif item.get("capsule"):
        radius = min(width, height) / 2
        shape = LineString([(radius, radius), (width - radius, height - radius)]).buffer(radius, 64)
    else:
        shape = box(0, 0, width, height)
    return place(shape, item)


def place(shape, item):
    turned = affinity.rotate(shape, item.get("rotation", 0), origin=(0, 0))
    return affinity.translate(turned, item.get("x", 0), item.get("y", 0))


def find_tile(tilesets, gid):
    """Its labels, its size once flipped, and its shapes flipped, from the picture's top left."""
    number = gid & 0x0FFFFFFF
    tileset = max((t for t in tilesets if t["firstgid"] <= number), key=lambda t: t["firstgid"])
    listed = [t for t in tileset.get("tiles", []) if t["id"] == number - tileset["firstgid"]]
    tile = listed[0] if listed else {}
    width = tile.get("imagewidth", tileset["tilewidth"])
    height = tile.get("imageheight", tileset["tileheight"])
    shapes = [outline(item) for item in tile.get("objectgroup", {}).get("objects", [])]
    shapes = [shape for shape in shapes if shape]
    if gid & 0x20000000:
        shapes = [affinity.affine_transform(shape, [0, 1, 1, 0, 0, 0]) for shape in shapes]
        width, height = height, width
    flips = (-1 if gid & 0x80000000 else 1, -1 if gid & 0x40000000 else 1)
    shapes = [affinity.scale(shape, *flips, origin=(width / 2, height / 2)) for shape in shapes]
    return labels(tile), (width, height), shapes


def decode_gids(layer, data):
    if isinstance(data, list):
        return data
    if layer["encoding"] == "csv":
        return [int(gid) for gid in data.split(",")]
    raw = base64.b64decode(data)
    if layer.get("compression") == "zstd":
        raw = zstandard.ZstdDecompressor().decompressobj().decompress(raw)
    elif layer.get("compression"):
        raw = zlib.decompress(raw, wbits=47)
    return struct.unpack(f"<{len(raw) // 4}I", raw)


def cells(layer, tilesets, width, height):
    tiles = {}
    for block in layer.get("chunks", [layer]):
        for index, gid in enumerate(decode_gids(layer, block["data"])):
            if gid:
                tiles[gid] = tiles.get(gid) or find_tile(tilesets, gid)
                found, size, shapes = tiles[gid]
                x = (block.get("x", 0) + index % block["width"]) * width
                y = (block.get("y", 0) + index // block["width"]) * height
                moved = [affinity.translate(shape, x, y + height - size[1]) for shape in shapes]
                yield Thing(box(x, y, x + width, y + height), rules_for(found), moved)


def tiled_object(item, tilesets, folder):
    found = labels(item)
    if "template" in item:
        template = load_tiled(folder / item["template"])
        if "tileset" in template and "gid" not in item:
            tilesets = load_tilesets([template["tileset"]], (folder / item["template"]).parent)
        found = {**labels(template["object"]), **found}
        item = {**template["object"], **item}
    if "gid" not in item:
        return Thing(outline(item), rules_for(found))
    inherited, size, shapes = find_tile(tilesets, item["gid"])
    width, height = item.get("width") or size[0], item.get("height") or size[1]
    width, height = (height, width) if item["gid"] & 0x20000000 else (width, height)
    scaled = [affinity.scale(shape, width / size[0], height / size[1], origin=(0, 0))
              for shape in [box(0, 0, *size), *shapes]]
    placed = [place(affinity.translate(shape, 0, -height), item) for shape in scaled]
    return Thing(placed[0], rules_for({**inherited, **found}), placed[1:])


def read_tiled(path):
    root = load_tiled(path)
    tilesets = load_tilesets(root.get("tilesets", []), path.parent)

    def read_layer(layer):
        things = [thing for inner in layer.get("layers", []) for thing in read_layer(inner)]
        things += [tiled_object(item, tilesets, path.parent) for item in layer.get("objects", [])]
        if layer["type"] == "tilelayer":
            things += cells(layer, tilesets, root["tilewidth"], root["tileheight"])
        things = [thing for thing in things if thing.whole]
        offset = layer.get("offsetx", 0), layer.get("offsety", 0)
        for thing in things:
            thing.rules |= {f"layer:{layer['name']}"} | rules_for(labels(layer))
            if any(offset):
                thing.whole = affinity.translate(thing.whole, *offset)
                thing.shapes = [affinity.translate(shape, *offset) for shape in thing.shapes]
        return things

    return [thing for layer in root["layers"] for thing in read_layer(layer)]


def choose(things, rules):
    """The geometry that these rules make solid."""
    refine = "shapes" in rules or "refine" in rules
    taken = [t for t in things if t.rules & set(rules) or (t.shapes and "shapes" in rules)]
    return [shape for t in taken for shape in (t.shapes if refine and t.shapes else [t.whole])]


def read_ldtk_level(path, project, level):
    linear = project["worldLayout"].startswith("Linear")
    left, top = (0, 0) if linear else (level["worldX"], level["worldY"])
    if level["externalRelPath"]:
        level = json.loads((path.parent / level["externalRelPath"]).read_bytes())
    for layer in level["layerInstances"]:
        name, size = f"layer:{layer['__identifier']}", layer["__gridSize"]
        x0, y0 = left + layer["__pxTotalOffsetX"], top + layer["__pxTotalOffsetY"]
        for index, value in enumerate(layer["intGridCsv"]):
            x, y = x0 + index % layer["__cWid"] * size, y0 + index // layer["__cWid"] * size
            if value:
                yield Thing(box(x, y, x + size, y + size), {name, f"value:{value}"})
        for entity in layer["entityInstances"]:
            x = x0 + entity["px"][0] - entity["__pivot"][0] * entity["width"]
            y = y0 + entity["px"][1] - entity["__pivot"][1] * entity["height"]
            whole = box(x, y, x + entity["width"], y + entity["height"])
            yield Thing(whole, {name, f"class:{entity['__identifier']}"})


def read_universal_vtt(path):
    """Its lines without repeated points, each with whether it is open."""
    root = json.loads(path.read_bytes())
    walls = root["line_of_sight"] + root.get("objects_line_of_sight", [])
    lines = [(line, False) for line in walls]
    lines += [(portal["bounds"], not portal["closed"]) for portal in root["portals"]]
    for line, is_open in lines:
        points = [[p["x"], p["y"]] for p, before in zip(line, [None] + line) if p != before]
        if len(points) > 1:
            yield points, is_open


def read_moving_ai(path):
    rows = path.read_text().splitlines()[4:]
    return {(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell in "@OT"}
