"""Merged cells, and Moving AI maps."""

import random

import pytest
from shapely.geometry import box
from shapely.ops import unary_union

from level_harness import LEVELS, boxes, geometry, load, refusal

YARD = (LEVELS / "yard.map").read_text()


def turns(ring):
    for a, b, c in zip(ring, ring[1:] + ring[:1], ring[2:] + ring[:2]):
        yield (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


@pytest.mark.parametrize("density", [0.3, 0.5, 0.65, 0.8, 0.95])
def test_cells_merge_into_the_regions_that_shapely_finds(client, density):
    chance = random.Random(density)
    for _ in range(25):
        columns, height = chance.randint(1, 14), chance.randint(1, 14)
        rows = ["".join(".#"[chance.random() < density] for _ in range(columns))
                for _ in range(height)] + ["." * columns, "#" * columns]
        walls = load(client, {"grid": {"rows": rows, "cell": 2, "origin": [-3, 5]}}).walls
        expected = unary_union([box(2 * x - 3, 2 * y + 5, 2 * x - 1, 2 * y + 7)
                                for y, row in enumerate(rows) for x in range(columns)
                                if row[x] == "#"])
        assert len(walls) == len(expected.geoms if expected.geom_type != "Polygon" else [expected])
        assert unary_union([geometry(wall) for wall in walls]).equals(expected), rows
        for wall in walls:
            assert geometry(wall).is_valid, rows
            assert all(all(turns(ring)) for ring in [wall["points"], *wall.get("holes", [])]), rows
        # Outlines are built without the polygon check, so it must have nothing to add or turn.
        assert load(client, {"walls": walls}).walls == walls


def test_bricks_are_named_for_their_cells(client):
    walls = load(client, {"grid": {"rows": [".##", "#.."], "merge": False}}).walls
    assert [(wall["id"], geometry(wall).bounds) for wall in walls] == [
        ("1,0", (1, 0, 2, 1)), ("2,0", (2, 0, 3, 1)), ("0,1", (0, 1, 1, 2))]


def test_a_grid_of_a_million_cells(client):
    chance = random.Random(1)
    rows = ["".join(chance.choices("@.", (6, 1), k=1500)) for _ in range(700)]
    walls = load(client, "\n".join(["type octile", "height 700", "width 1500", "map", *rows])).walls
    assert sum(geometry(wall).area for wall in walls) == "".join(rows).count("@") > 890_000


def test_too_many_edges_are_refused(start_daemon):
    client = start_daemon("--max-edges", 16).client()
    assert len(load(client, {"grid": {"rows": ["#.#.", ".#.#"]}}).walls) == 4
    for merge in (True, False):
        reply = client.put("/maps/more", {"grid": {"rows": ["#.#.#", ".#.#."], "merge": merge}})
        assert reply.error["code"] == "too_large" and "is 16" in reply.error["message"]


@pytest.mark.parametrize("grid, words", [
    ({"cell": 1e-9, "origin": [1e12, 0]}, "told apart"),
    ({"cell": 1e15}, "reaches 2e+15"),
])
def test_cells_that_doubles_cannot_hold_are_refused(client, grid, words):
    assert words in refusal(client, {"grid": {"rows": ["##"], **grid}})


def test_moving_ai_solids(client):
    walls = load(client, YARD).walls
    assert boxes(walls) == [(0, 0, 3, 3), (4, 0, 5, 1)]
    assert geometry(walls[0]).area == 8


@pytest.mark.parametrize("text", [
    YARD.replace("\n", "\r"),
    YARD.replace("\n", " \r\n\r\n"),
    YARD.upper().strip(),
    YARD.replace("height 3\nwidth 5", "width\t5\nheight  3"),
])
def test_moving_ai_as_people_edit_it(client, text):
    assert load(client, text).walls == load(client, YARD).walls


@pytest.mark.parametrize("old, new, words", [
    ("height 3", "height 2000000000", "3 rows, but the header gives a height of 2000000000"),
    ("height 3", "height 2", "3 rows"),
    ("height 3", "height -3", "line 2: the height"),
    ("width 5\n", "", "line 3: a Moving AI map starts"),
    ("@.OGS", "@.OG", "line 6 has 4 cells"),
    ("@.OGS", "@.#GS", 'line 6, column 3: "#"'),
])
def test_a_bad_moving_ai_map_says_where(client, old, new, words):
    assert words in refusal(client, YARD.replace(old, new))


def test_an_open_moving_ai_map_is_not_silent(client):
    assert "no cell is solid" in load(client, "type octile\nheight 1\nwidth 1\nmap\n.").warnings
