"""Every public sample level, against the plain reading of it."""

import json

import pytest
from shapely.geometry import Point
from shapely.ops import unary_union
from shapely.prepared import prep

import reference_levels as plain
from level_harness import assert_covers_exactly, geometry, load, run_import

CURVE_TOLERANCE = 0.06

# What each game means to be solid, beyond the rules that are tried on every map.
INTENDED_RULES = {
    "map1.tmx": [["class:platform", "class:slope"]],
    "platformer.json": [["property:collides"]],
    "level.json": [["property:collides"], ["property:collides", "refine"]],
    "example-city-gzip.tmx": [["property:solid"]],
    "orthogonal.tmx": [["property:solid", "refine"], ["class:Collectable"], ["property:item"]],
    "orthogonal-infinite.tmj": [["property:solid", "refine"]],
    "map_with_ladders.json": [["layer:Platforms", "refine"]],
    "objects.tmx": [["property:collidable"]],
    "sandbox.tmx": [["property:bodyType=static"], ["property:bodyType"], ["class:coin"]],
    "sandbox2.tmx": [["property:bodyType=static"], ["property:bodyType=dynamic"]],
    "platform.tmx": [["class:Wall", "class:Floor"]],
    "test-v1.json": [["property:Aggressive"], ["class:Enemy"]],
}


def files(shared, folder, *extensions):
    found = sorted(p for p in (shared / "data" / folder).rglob("*") if p.suffix in extensions)
    assert found
    return found


def assert_imports_as(path, things, rules, **options):
    expected = plain.choose(things, rules)
    imported = run_import(path, *rules, **options)
    if not expected:
        assert "nothing is solid" in imported.error, (path, rules)
        return
    try:
        assert_covers_exactly(imported.walls, expected, CURVE_TOLERANCE)
    except AssertionError as error:
        pytest.fail(f"{path} with {rules} {options}: {error}")


def test_every_tiled_file(shared):
    compared = 0
    for path in files(shared, "tiled", ".tmx", ".tmj", ".json", ".tsx", ".tx"):
        root = plain.load_tiled(path)
        if "layers" not in root:
            assert "tileset or template" in run_import(path).error
        elif root["orientation"] == "orthogonal":  # test_level_placement.py has the others.
            things = plain.read_tiled(path)
            layers = sorted({rule for t in things for rule in t.rules if rule.startswith("layer:")})
            tried = [[layer] for layer in layers] + [["shapes"]] + INTENDED_RULES.get(path.name, [])
            for rules in tried + [layers + ["refine"]] * any(thing.shapes for thing in things):
                assert_imports_as(path, things, rules)
            compared += 1
    assert compared >= 25


@pytest.mark.parametrize("folder, names", [
    ("phaser-blog/post-5/assets/tilemaps", ["level.tmx", "level.json"]),
    ("excalibur/formats", ["example-city-gzip.tmx", "example-city-zstd.tmx",
                           "example-city-infinite-base64-compressed.tmx"]),
])
def test_one_level_in_several_formats_gives_the_same_walls(shared, folder, names):
    first, *others = [run_import(shared / "data/tiled" / folder / name).walls for name in names]
    assert len(first) > 10 and all(walls == first for walls in others)


def test_every_ldtk_level(shared):
    for path in files(shared, "ldtk", ".ldtk"):
        project = json.loads(path.read_bytes())
        depths = {}
        for level in project["levels"]:
            things = list(plain.read_ldtk_level(path, project, level))
            depths.setdefault(level["worldDepth"], []).extend(things)
            for rule in sorted({rule for thing in things for rule in thing.rules}):
                assert_imports_as(path, things, [rule], level=level["identifier"])
        if project["worldLayout"].startswith("Linear") and len(project["levels"]) > 1:
            assert "linear layout" in run_import(path).error
            continue
        for depth, things in depths.items():
            choice = f"depth:{depth}" if len(depths) > 1 else None
            assert_imports_as(path, things, ["value:1"], level=choice)


def test_every_separate_ldtk_level_alone(shared):
    for path in files(shared, "ldtk", ".ldtkl"):
        project = path.parent.with_suffix(".ldtk")
        within = run_import(project, "layer:IntGrid", level=path.stem)
        assert run_import(path, "layer:IntGrid").walls == within.walls


def test_every_universal_vtt_file(client, shared):
    for path in files(shared, "uvtt", ".dd2vtt"):
        walls = load(client, path.read_bytes()).walls
        lines = [(w.get("points") or [w["a"], w["b"]], w.get("open", False)) for w in walls]
        assert lines == list(plain.read_universal_vtt(path))
        assert all(wall["type"] != "polygon" for wall in walls)


def test_every_moving_ai_map(client, shared):
    for path in files(shared, "grids", ".map"):
        solid = plain.read_moving_ai(path)
        shapes = [geometry(wall) for wall in load(client, path.read_bytes()).walls]
        assert sum(shape.area for shape in shapes) == len(solid)
        region = prep(unary_union(shapes))
        assert all(region.contains(Point(x + 0.5, y + 0.5)) for x, y in solid)
