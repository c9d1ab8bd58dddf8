"""Storing, reading, listing and querying maps."""

import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import BINARY, TIMEOUT

FENCE = [[5, -9], [5, 9]]
LOOK = {"observer": [0, 0], "target": [9, 0]}
EVERY_KIND = [
    [1, 2],
    FENCE,
    {"type": "polyline", "points": [[0, 0], [1, 0.1], [2, 0]], "one_way": True},
    {"type": "circle", "center": [0.1, 0.2], "radius": 1 / 3, "id": "pillar", "restitution": 0},
    {"type": "capsule", "a": [0, 0], "b": [1, 1], "radius": 0.5, "blocks": ["motion", "shots"]},
    {"type": "box", "center": [7, 7], "size": [2, 1], "angle": 33, "id": 'd"oor', "open": True},
    {"type": "box", "min": [0, 3], "max": [4, 3], "blocks": []},
    {"type": "segment", "a": [8, 8], "b": [8, 8], "one_way": True},
    {
        "type": "polygon",
        "points": [[0, 0], [0, 9], [9, 9], [9, 0]],
        "holes": [[[0, 4], [3, 3], [3, 5]], [[5, 5], [7, 5], [7, 7]]],
    },
]


def blocker(client, name, start, end):
    reply = client.ask(f"/maps/{name}/visible", {"observer": start, "target": end})
    return reply.get("blocked_by")


def test_a_map_is_made_replaced_listed_and_deleted(start_daemon):
    client = start_daemon().client()
    assert client.get("/maps").json == {"maps": []}
    made = client.put("/maps/b", {"walls": [FENCE]})
    summary = {"name": "b", "walls": 1, "bounds": {"min": [5, -9], "max": [5, 9]}}
    assert (made.status, made.json) == (201, {**summary, "warnings": [], "stored": False})
    assert client.put("/maps/a", {"walls": [FENCE]}).status == 201
    assert client.put("/maps/a", {"walls": []}).status == 200
    assert client.ask("/maps/a/visible", LOOK)["visible"]
    empty = {"name": "a", "walls": 0, "bounds": None}
    assert client.get("/maps").json == {"maps": [empty, summary]}

    assert client.delete("/maps/a").json == {"name": "a", "deleted": True}
    assert client.get("/maps").json == {"maps": [summary]}
    for reply in client.get("/maps/a"), client.delete("/maps/a"):
        assert (reply.status, reply.error["code"]) == (404, "not_found")


def test_head_is_get_without_the_body(client):
    client.put("/maps/head", {"walls": [FENCE]})
    reply = client.request("HEAD", "/maps/head")
    assert (reply.status, reply.body) == (200, b"")
    assert int(reply.headers["Content-Length"]) == len(client.get("/maps/head").body)


def random_grid(seed, merge):
    pick = random.Random(seed).choice
    return {"grid": {"rows": ["".join(pick("#.") for _ in range(40)) for _ in range(40)]}} | merge


@pytest.mark.parametrize(
    "body", [{"walls": EVERY_KIND}, random_grid(1, {}), random_grid(2, {"merge": False})]
)
def test_what_get_returns_put_takes_back_unchanged(client, body):
    assert client.put("/maps/first", body).status in (200, 201)
    document = client.get("/maps/first").body
    assert client.put("/maps/second", document).status in (200, 201)
    assert client.get("/maps/second").body == document


def test_get_keeps_every_field(client):
    client.put("/maps/kinds", {"walls": EVERY_KIND})
    walls = client.get("/maps/kinds").json["walls"]
    assert [wall["id"] for wall in walls] == [0, 1, 2, "pillar", 4, 'd"oor', 6, 7, 8]
    assert walls[2:5] == [{"id": 2, **EVERY_KIND[2]}, EVERY_KIND[3], {"id": 4, **EVERY_KIND[4]}]
    assert (walls[5]["open"], walls[6]["blocks"], len(walls[8]["holes"])) == (True, [], 2)


def test_a_query_adds_walls_to_a_map_without_changing_it(client):
    client.put("/maps/added", {"walls": [FENCE, [99, 99]]})
    nearer = {**LOOK, "walls": [[[2, -9], [2, 9]]]}
    assert client.ask("/maps/added/visible", nearer)["blocked_by"] == 2
    assert client.ask("/maps/added/visible", LOOK)["blocked_by"] == 0
    clash = {**LOOK, "walls": [{"id": 1, "type": "point", "at": [0, 0]}]}
    assert client.post("/maps/added/visible", clash).error["path"] == "/walls/0/id"


def test_a_grid_has_a_cell_size_an_origin_and_its_own_solid_characters(client):
    grid = {"rows": ["é█.", "..X"], "solid": "X█", "cell": [2, 3], "origin": [10, 20]}
    reply = client.put("/maps/grid", {"grid": {**grid, "merge": False}}).json
    assert (reply["walls"], reply["bounds"]) == (2, {"min": [12, 20], "max": [16, 26]})
    assert blocker(client, "grid", [0, 21], [99, 21]) == "1,0"
    assert blocker(client, "grid", [0, 25], [99, 25]) == "2,1"


def test_cells_that_meet_at_a_corner_are_sealed(client):
    client.put("/maps/corner", {"grid": {"rows": ["#.", ".#"]}})
    assert blocker(client, "corner", [1.5, 0.5], [0.5, 1.5]) is not None


def test_a_grid_and_walls_go_together(client):
    client.put("/maps/both", {"grid": {"rows": ["#"]}, "walls": [FENCE], "merge": False})
    assert [wall["id"] for wall in client.get("/maps/both").json["walls"]] == [0, "0,0"]


@pytest.mark.parametrize("rows, words", [(["##", "#"], "length"), (["X."], "no cell is solid")])
def test_a_doubtful_grid_gets_a_warning(client, rows, words):
    (warning,) = client.put("/maps/doubtful", {"grid": {"rows": rows}}).json["warnings"]
    assert words in warning


@pytest.mark.parametrize(
    "body, code, path",
    [
        ({}, "invalid", "/walls"),
        ([FENCE], "invalid", ""),
        ({"wals": []}, "invalid", "/wals"),
        ({"walls": [FENCE, {"id": 0, "type": "point", "at": [0, 0]}]}, "invalid", "/walls/1/id"),
        ({"grid": {}}, "invalid", "/grid/rows"),
        ({"grid": {"rows": ["#", 5]}}, "invalid", "/grid/rows/1"),
        ({"grid": {"rows": ["#"], "cell": 0}}, "invalid", "/grid/cell"),
        ('{"walls": [', "syntax", ""),
    ],
)
def test_a_bad_upload_leaves_the_old_map(client, body, code, path):
    client.put("/maps/kept", {"walls": [FENCE]})
    before = client.get("/maps/kept").body
    error = client.put("/maps/kept", body).error
    assert (error["code"], error["path"]) == (code, path)
    assert client.get("/maps/kept").body == before


@pytest.mark.parametrize("name", [".hidden", "..", "a%2Fb", "a%00", "a%20b", "%C3%A9", "n" * 65])
def test_a_bad_name_is_refused(client, name):
    error = client.put(f"/maps/{name}", {"walls": []}).error
    assert (error["code"], "1 to 64" in error["message"]) == ("invalid", True)


def test_the_longest_name_is_taken(client):
    name = "Az09_.-".ljust(64, "n")
    assert client.put(f"/maps/{name}", {"walls": []}).json["name"] == name


def test_a_folder_of_maps_is_loaded_read_only(start_daemon, tmp_path):
    (tmp_path / "yard.json").write_text('{"walls": [[[5, -9], [5, 9]]]}')
    (tmp_path / "cave.map").write_text("type octile\nheight 1\nwidth 2\nmap\n.@\n")
    (tmp_path / "notes.txt").write_text("not a map")
    client = start_daemon("--maps", tmp_path).client()
    assert [entry["name"] for entry in client.get("/maps").json["maps"]] == ["cave", "yard"]
    for reply in client.put("/maps/yard", {"walls": []}), client.delete("/maps/yard"):
        assert (reply.status, reply.error["code"]) == (409, "conflict")
    assert not client.ask("/maps/yard/visible", LOOK)["visible"]


def test_a_bad_file_in_the_folder_stops_the_start_and_is_named(tmp_path):
    (tmp_path / "yard.json").write_text('{"walls": [5]}')
    command = [BINARY, "--port", "0", "--maps", tmp_path]
    run = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    assert run.returncode == 1
    assert "yard.json" in run.stderr and "/walls/0" in run.stderr


@pytest.mark.concurrent
def test_a_batch_sees_one_whole_map_while_it_is_replaced(start_daemon):
    daemon = start_daemon("--threads", 3)
    versions = [
        {"walls": [{"id": id, "type": "polyline", "points": FENCE}]} for id in ("old", "new")
    ]
    daemon.client().put("/maps/m", versions[0])

    def replace(client):
        for turn in range(60):
            assert client.put("/maps/m", versions[turn % 2]).status == 200

    def query(client):
        for _ in range(60):
            results = client.ask("/maps/m/visible", [LOOK] * 50)
            assert len({result["blocked_by"] for result in results}) == 1

    with ThreadPoolExecutor(4) as pool:
        for job in [pool.submit(work, daemon.client()) for work in (replace, query) * 2]:
            job.result()


def test_berlin_blocks_sight_from_exactly_its_solid_cells(client, shared):
    text = (shared / "data" / "grids" / "Berlin_1_256.map").read_bytes()
    assert client.put("/maps/berlin", text).status in (200, 201)
    rows = text.decode().splitlines()[4:]
    cells = [(x, y) for y in range(256) for x in range(256)]
    lines = [number for x, y in cells for number in (x + 0.25, y + 0.25, x + 0.75, y + 0.5)]
    visible = client.ask("/maps/berlin/visible", {"lines": lines})["visible"]
    assert visible == [int(rows[y][x] not in "@OT") for x, y in cells]
