"""What is solid, and the warnings about it."""

import pytest

from level_harness import boxes, load, object_layer, properties, refusal, tile_layer, tmx

SHAPED = '<objectgroup><object width="4" height="4"/></objectgroup>'
TILESET = f"""<tileset firstgid="1" tilewidth="16" tileheight="16">
    <tile id="1" class="Rock">{properties(hard="true")}</tile>
    <tile id="2">{properties(hard="false", kind="ice")}</tile>
    <tile id="3">{SHAPED}</tile>
</tileset>"""

# Each thing stands apart in a column of its own: the tiles in 0 to 8, the objects in 10 to 16.
MAP = tmx(
    TILESET
    + '<group name="World" class="Terrain">' + tile_layer([[1, 0, 2, 0, 3, 0, 4]], "Ground")
    + "</group>"
    + tile_layer([[0] * 8 + [4]], "Decor", inside=properties(leafy=1))
    + object_layer('<object x="160" width="16" height="16" type="Door"/>'
                   f'<object x="192" width="16" height="16">{properties(hard=1)}</object>'
                   '<object x="224" y="16" gid="2"/>'
                   f'<object x="256" y="16" gid="2" type="Ghost">{properties(hard=0)}</object>',
                   "Things"))


def columns(loaded):
    """The column of each wall, negated where it is a tile's own small shape."""
    return [left / 16 * (1 if right - left == 16 else -1)
            for left, _, right, _ in boxes(loaded.walls)]


@pytest.mark.parametrize("rules, expected", [
    (["layer:Ground"], [0, 2, 4, 6]),
    (["layer:World"], [0, 2, 4, 6]),
    (["layer:Things"], [10, 12, 14, 16]),
    (["layer:Ground", "value:1", "value:4"], [0, 6]),
    (["layer:Ground", "value:1", "layer:Things"], [0, 10, 12, 14, 16]),
    (["layer:Ground", "value:1", "class:Rock"], [0, 2, 14]),
    (["value:4"], [6, 8]),
    (["property:hard"], [2, 12, 14]),
    (["property:hard=false"], [4]),
    (["property:kind=ice", "property:leafy"], [4, 8]),
    (["class:Door", "class:Ghost"], [10, 16]),
    (["class:Terrain"], [0, 2, 4, 6]),
    (["shapes"], [-6, -8]),
    (["layer:Ground", "shapes"], [0, 2, 4, -6, -8]),
    (["layer:Ground", "refine"], [0, 2, 4, -6]),
])
def test_rules(client, rules, expected):
    loaded = load(client, MAP, *rules)
    assert columns(loaded) == expected
    assert all("taken as solid" in line for line in loaded.warnings.splitlines())
    takes_a_mixed_layer = not {"layer:World", "class:Terrain", "layer:Things"}.isdisjoint(rules)
    takes_a_mixed_layer |= "layer:Ground" in rules and "value:1" not in rules
    assert bool(loaded.warnings) == takes_a_mixed_layer


@pytest.mark.parametrize("layer, applied", [
    (tile_layer([[1]], "COLLISIONS"), "layer:COLLISIONS"),
    (tile_layer([[1]], "North colliders", 'visible="0"'), "layer:North colliders"),
    (tile_layer([[1]], "Volcano_collision"), "layer:Volcano_collision"),
    (tile_layer([[1]], inside=properties(Solid="true")), "property:solid"),
    (tile_layer([[1]], inside=properties(collides=1)), "property:collides"),
    (tile_layer([[4]]), "shapes"),
])
def test_conventions_are_reported(client, layer, applied):
    loaded = load(client, tmx(TILESET + layer))
    assert len(loaded.walls) == 1 and loaded.warnings.endswith(f'conventions applied: "{applied}"')


@pytest.mark.parametrize("layer", [
    tile_layer([[1]], "Trees (no collision)"),
    tile_layer([[1]], "TreesNonCollidable"),
    tile_layer([[0]], "Collision"),
    tile_layer([[4]], inside=properties(solid="false")),
    f'<group>{properties(solid=1)}{tile_layer([[1]], inside=properties(solid=0))}</group>',
    object_layer("<object><point/></object>"),
])
def test_conventions_that_find_nothing_fail(client, layer):
    assert "nothing is solid by the usual conventions" in refusal(client, tmx(TILESET + layer))


def test_a_failure_lists_what_the_file_has(client):
    message = refusal(client, MAP, "layer:ground")
    assert 'the rule "layer:ground"' in message
    assert 'Layers: "World", "Ground", "Decor", "Things".' in message
    assert 'Classes: "Terrain", "Door", "Rock", "Ghost".' in message
    assert 'Properties: "leafy", "hard", "kind".' in message


def test_long_lists_of_odd_names_stay_short_and_printable(client):
    names = [f"&#10;&#155;{'é' * 30}{index}" for index in range(500)]
    message = refusal(client, tmx("".join(object_layer("", name) for name in names)))
    assert message.isprintable() and "\ufffd" not in message
    assert message.endswith(", .... Classes: none. Properties: none.")


def test_a_rule_that_takes_nothing_gets_a_warning(client):
    assert 'the rule "class:Dor"' in load(client, MAP, "layer:Ground", "class:Dor").warnings


@pytest.mark.parametrize("rule", ["Ground", "layer:", "layer", "shapes:all", "tile:3"])
def test_a_bad_rule_lists_the_good_ones(client, rule):
    assert f'"{rule}" is not a solid rule; use layer:NAME' in refusal(client, MAP, rule)


def line(points):
    return f'<object><polyline points="{points}"/></object>'


@pytest.mark.parametrize("things, gap", [
    (line("0,0 50,0") + line("50.25,0 99,0"), "0.25 between (50, 0) and (50.25, 0)"),
    (line("0,0 50,0") + line("20,0.5 20,40"), "0.5 between (20, 0.5) and (20, 0)"),
    (line("0,0 50,0 50,50 0,0.125"), "0.125 between (0, 0) and (0, 0.125)"),
    (line("0,200 99.5,200"), "0.5 between (99.5, 200) and (100, 200)"),
    ('<object width="9" height="9"/><object x="9.5" width="9" height="1"/>', "0.5 between (9, 0)"),
    (line("0,0 50,0") + line("50,0 99,0"), None),
    (line("0,0 50,0") + line("58,0 99,0"), None),
    (line("0,0 50,0") + line("20,-0.5 20,40"), None),
    (line("0,0 50,0") + line("50,0 50.25,0") + line("50.25,0 99,0"), None),
    (line("0,0 50,0 50,50 0,0"), None),
    (line("0,200 100.5,200"), None),
    ('<object width="9" height="9"/><object x="8.5" y="-0.5" width="9" height="9"/>', None),
])
def test_hairline_gaps_are_found_and_joints_are_not(client, things, gap):
    cell = tile_layer([[1]], "Collision", 'offsetx="100" offsety="192"')
    warnings = load(client, tmx(object_layer(things) + cell), "layer:Collision").warnings
    assert warnings.startswith(f"a gap of {gap}") if gap else not warnings


def test_a_flood_of_gaps_is_cut_short(client):
    dashes = "".join(line(f"{10 * i},0 {10 * i + 9.5},0") for i in range(100))
    warnings = load(client, tmx(object_layer(dashes))).warnings
    assert warnings.count("a gap of") == 10 and "there may be more" in warnings
