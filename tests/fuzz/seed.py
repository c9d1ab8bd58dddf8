"""Writes seeds for the targets, and a dictionary, into the folder given."""

import json
import re
import struct
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORDS = ["null", "true", "1e15", "1e-300", "\\u0000", "\\ud83d\\ude00", "\n---\n", "PACKED "]


def cases():
    for file in sorted((ROOT / "tests" / "cases").glob("*.jsonl")):
        yield from map(json.loads, file.read_text().splitlines())


def packed(path, document, data):
    text = json.dumps(document).encode()
    frame = struct.pack("<I", len(text)) + text + bytes(-(4 + len(text)) % 8)
    return f"PACKED {path}\n".encode() + frame + data


def searches():
    """The forms that search a scene, which few of the cases use."""
    square = {"type": "box", "center": [0, 0], "size": [2, 2]}
    scene = {
        "entities": [
            {"id": "a", "position": [0, 0], "radius": 1, "team": 1, "range": 9, "fov": 200},
            {"position": [1.5, 0], "shape": square, "angle": 30, "layers": ["x"]},
            {"position": [6, 2], "velocity": [-1, 0], "layers": ["x"], "sensor": True},
        ],
        "walls": [{"type": "segment", "a": [4, -3], "b": [4, 1], "one_way": True}],
    }
    for query, fields in [
        ("visible", {"observer": "a", "exclude": [2], "exclude_teams": [2]}),
        ("visible", {"observer": "a", "targets": [1, 2], "exposure": True}),
        ("reflect", {"position": "a", "velocity": [9, 1], "dt": 1, "layers": ["x"], "skin": 0.1}),
        ("nearest", {"point": "a", "k": 2, "visible": True, "of": "walls"}),
        ("overlap", {"shape": 1}),
        ("overlap", {"pairs": True}),
        ("cast", {"from": "a", "to": 2, "shape": square, "all": True}),
        ("move", {"position": 1, "by": [9, 1], "layers": ["x"]}),
        ("path", {"from": "a", "to": [9, 1], "radius": 0.4, "partial": True, "range": 50}),
        ("path", {"from": [1, 1], "range": 20, "channel": "sight"}),
        ("fog", {"observers": ["a", [1, 1]], "grid": {"size": [9, 5], "cell": 2}, "any": True}),
        ("view", {"observer": "a", "tolerance": 0.5}),
    ]:
        yield f"POST /{query}\n{json.dumps({**fields, **scene})}".encode()


def match():
    """A world from its PUT to its DELETE, with every field of a tick."""
    walls = [{"id": "door", "type": "segment", "a": [5, -9], "b": [5, 9]},
             {"type": "box", "min": [-4, -1], "max": [-3, 1]},
             {"type": "capsule", "a": [0, 4], "b": [2, 5], "radius": 1}]
    entities = [
        {"id": "a", "position": [0, 0], "radius": 0.5, "team": 1, "range": 20,
         "watch": {"lose_range": 30, "linger": 1}, "cull": {"margin": 1}},
        {"position": [9, 0], "shape": [[0, 0], [1, 1]], "layers": ["x"]},
        {"position": [1, 9], "radius": 2, "sensor": {"layers": ["x"]}}]
    place = {"ids": [1], "positions": [-4, 12], "facings": [90], "velocities": [1, 0]}
    objects = [{"id": "exit", "name": "n", "class": "c", "layer": "l", "position": [1, 2],
                "shape": walls[1], "wall": 1, "walls": [1, "door"], "properties": {"a": [{}, 1]}}]
    steps = [
        ("PUT /maps/m", {"walls": walls, "objects": objects}), ("GET /maps/m", {}),
        ("PUT /worlds/w", {"map": "m", "epoch": "e", "history": 2, "remove_walls": [9],
                           "walls": [[[0, -3], [3, -3], [3, -6]]], "entities": entities}),
        ("POST /worlds/w/tick", {"epoch": "e", "tick": 1, "time": 1, "place": place, "full": True,
                                 "slide": [{"id": "a", "by": [9, 1], "layers": ["x"]}]}),
        ("POST /worlds/w/tick", {
            "time": 2, "remove": [2], "remove_walls": [2],
            "upsert": [{"id": "a", "unset": ["team"], "teleport": True}, {**entities[2], "id": 2}],
            "upsert_walls": [{"id": "door", "open": True}, {"id": 1, "max": [0, 2]}],
            "queries": [{"cast": {"from": "a", "to": 1, "at": 0.5}}]}),
        ("POST /worlds/w/visible", [{"observer": "a", "at": 1.5}, {"observer": "a", "tick": 2}]),
        ("GET /worlds/w", {}), ("GET /worlds", {}), ("DELETE /worlds/w", {})]
    texts = [f"{line}\n{json.dumps(body)}".encode() for line, body in steps]
    yield b"\n---\n".join(texts)
    columns = {"place": {"ids": {"u32": [0, 1]}, "positions": {"f32": [4, 2]}}, "time": 1}
    tick = packed("/worlds/w/tick", columns, struct.pack("<I2f", 1, 3, 0))
    yield b"\n---\n".join([*texts[:2], tick])


def requests():
    yield from searches()
    yield from match()
    for case in cases():
        path, body = case["path"], case["request"]
        yield f"POST {path}\n{json.dumps([body, body])}".encode()
        walls = json.dumps({"walls": body.pop("walls", [])})
        yield f"PUT /maps/m\n{walls}\n---\nPOST /maps/m{path}\n{json.dumps(body)}".encode()
    grid = json.dumps({"grid": {"rows": ["#.#", ".##"], "cell": 2, "merge": True}})
    steps = [f"PUT /maps/g\n{grid}", "GET /maps/g", "GET /maps", "DELETE /maps/g"]
    yield "\n---\n".join(steps).encode()
    walls = [[[4, 0], [4, 9]]]
    for kind, code in ("f64", "d"), ("f32", "f"), ("u32", "I"), ("u8", "B"):
        data = struct.pack(f"<8{code}", 0, 1, 8, 1, 0, 1, 2, 1)
        yield packed("/visible", {"lines": {kind: [0, 8]}, "walls": walls}, data)
        yield packed("/cast", [{"rays": {kind: [0, 4]}, "walls": walls}] * 2, data)


def levels(*patterns):
    folder = ROOT / "tests" / "cases" / "levels"
    return [file.read_bytes() for pattern in patterns for file in sorted(folder.glob(pattern))]


def stored_files():
    files = sorted((ROOT / "tests" / "daemon").glob("format-*/*/*"))
    return [file.read_bytes() for file in files if file.is_file()]


def field_names():
    """Every lower-case word that the decoders have in quotes."""
    for folder in "queries", "routes", "schema":
        for file in (ROOT / "server" / "engine" / folder).glob("*.c"):
            yield from re.findall(r'"[a-z_0-9]{1,20}"', file.read_text())


def worlds():
    """Each is a world, two maps, a tileset, a template and types, for fuzz_tiled_world.c."""
    world = {"maps": [{"fileName": "1", "x": 0, "y": 0}, {"fileName": "2", "x": 64, "y": -16}],
             "patterns": [{"regexp": "2", "multiplierX": 32, "offsetY": 8}]}
    room = (b'<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">'
            b'<tileset firstgid="1" source="3"/><layer name="Collision" width="2" height="1">'
            b'<data encoding="csv">1,2</data></layer><objectgroup name="Things">'
            b'<object id="1" template="4" x="8" y="8"/></objectgroup></map>')
    tileset = (b'<tileset tilewidth="16" tileheight="16"><tile id="0" type="Ledge"><properties>'
               b'<property name="one_way" type="bool" value="true"/></properties></tile></tileset>')
    template = (b'<template><tileset firstgid="1" source="3"/><object gid="1"><properties>'
                b'<property name="to" type="object" value="1"/></properties></object></template>')
    rooms = [room.replace(b"orthogonal", b"isometric"), room]
    pairs = [(each, each) for each in rooms] + [(room, each) for each in levels("*.tmx")]
    type_lists = [b'[{"name": "Ledge", "members": [{"name": "solid", "value": true}]}]',
                  b'<objecttypes><objecttype name="Ledge"><property name="blocks" default="shots"/>'
                  b"</objecttype></objecttypes>"]
    return [b"\0".join([json.dumps(world).encode(), *pair, tileset, template, types])
            for pair in pairs for types in type_lists]


def write(folder, seeds):
    folder.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(seeds):
        (folder / f"seed-{index}").write_bytes(seed)


def main(folder):
    write(folder / "request", requests())
    write(folder / "reader", (json.dumps(case, indent=1).encode() for case in cases()))
    write(folder / "tiled", levels("*.tmx", "*.tmj") + [
        level.replace(b"orthogonal", orientation) for level in levels("keep.*")
        for orientation in (b"isometric", b"staggered")])
    write(folder / "tiled_world", worlds())
    write(folder / "level_json", levels("*.tmj", "*.ldtk", "*.dd2vtt"))
    write(folder / "ldtk", levels("*.ldtk"))
    write(folder / "universal_vtt", levels("*.dd2vtt"))
    write(folder / "foundry", levels("hut.json"))
    write(folder / "moving_ai", levels("*.map") + ["type octile\n".encode("utf-16")])
    write(folder / "rules_file", levels("*.rules"))
    write(folder / "stored_file", stored_files())
    words = sorted({*WORDS, *field_names()})
    entries = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words)
    (folder / "json.dict").write_text("".join(f'"{entry}"\n' for entry in entries))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
