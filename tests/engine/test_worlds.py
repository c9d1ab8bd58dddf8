"""Making, reading, restoring and dropping worlds."""

import time

import pytest

DOOR = {"id": "door", "type": "segment", "a": [5, -1], "b": [5, 1]}
BRICK = {"id": "brick", "type": "box", "min": [-3, -1], "max": [-2, 1]}
POST = {"id": "post", "type": "circle", "center": [0, 9], "radius": 1}
EVERYWHERE = {"shape": {"type": "circle", "center": [0, 0], "radius": 99}}


@pytest.fixture
def name(request):
    return request.node.originalname[-60:]


@pytest.fixture
def path(client, name):
    """The URL of a world that is yet to be made. A map of the same name is there."""
    client.put(f"/maps/{name}", {"walls": [DOOR, BRICK, POST]})
    yield f"/worlds/{name}"
    client.delete(f"/worlds/{name}")


def closed_walls(client, path):
    return client.ask(f"{path}/overlap", EVERYWHERE)["walls"]


def test_put_list_and_delete(client, path, name):
    made = client.put(path, {"map": name, "tick": 7, "time": 1.5, "entities": [[1, 2]]})
    assert (made.status, made.json) == (
        201, {"name": name, "tick": 7, "time": 1.5, "stored": False})
    assert {"name": name, "tick": 7, "time": 1.5, "map": name, "entities": 1,
            "walls": 3} in client.get("/worlds").json["worlds"]
    assert client.put(path, {}).status == 200
    assert client.delete(path).status == 200
    for reply in client.get(path), client.delete(path), client.post(f"{path}/tick", {}):
        assert (reply.status, reply.error["code"]) == (404, "not_found")


def test_get_returns_a_document_that_put_restores(client, path, name):
    entities = [
        {"id": "guard", "position": [0.1, 0], "radius": 0.4, "velocity": [1, 2], "team": "red",
         "layers": ["npc", 3], "facing": 30.5, "fov": 90, "range": 20, "near": 1,
         "watch": {"lose_range": 25, "linger": 1, "exclude_teams": ["red"]},
         "cull": {"margin": 0.5, "range": 30, "layers": []}},
        {"id": 7, "position": [9, 0], "facing": [2, 1], "fov": "quadrant", "angle": 10,
         "shape": {"type": "segment", "a": [0, 0], "b": [1, 0]}, "watch": True,
         "sensor": {"exclude": ["guard"]}},
    ]
    client.put(path, {"map": name, "entities": entities, "epoch": "e", "history": 2, "ttl": 60})
    client.ask(f"{path}/tick", {
        "time": 3, "remove_walls": ["brick", "post"],
        "upsert_walls": [{"id": 0, "type": "point", "at": [7, 7]}, POST,
                         {"id": "door", "restitution": 2}]})
    document = client.get(path).json
    assert document == {
        "epoch": "e", "tick": 1, "time": 3, "history": 2, "ttl": 60, "map": name,
        "remove_walls": ["brick", "post"], "entities": entities,
        "walls": [{**DOOR, "restitution": 2}, {"id": 0, "type": "point", "at": [7, 7]}, POST]}
    assert closed_walls(client, path) == ["door", 0, "post"]
    assert client.put(path, document).status == 200
    assert client.get(path).json == document
    assert closed_walls(client, path) == ["door", 0, "post"]


def test_a_world_keeps_a_map_that_is_replaced_or_deleted(client, path, name):
    client.put(path, {"map": name, "remove_walls": ["brick"]})
    client.put(f"/maps/{name}", {"walls": [DOOR, BRICK, POST]})
    assert client.get(path).json["map"] == name
    for change in client.put, client.delete:
        change(f"/maps/{name}", *([{"walls": [DOOR]}] if change == client.put else []))
        document = client.get(path).json
        assert "map" not in document and document["walls"] == [DOOR, POST]
        assert closed_walls(client, path) == ["door", "post"]


def test_walls_in_a_put_replace_the_maps_in_place_or_follow_them(client, path, name):
    client.put(path, {"map": name, "remove_walls": ["door", "unknown"],
                      "walls": [[[0, 3], [1, 3]], DOOR, {**BRICK, "min": [-9, -1]}]})
    assert closed_walls(client, path) == ["brick", "post", 3, "door"]
    assert client.ask(f"{path}/cast", {"from": [-20, 0], "to": [0, 0]})["hit"]["point"] == [-9, 0]
    assert closed_walls(client, f"/maps/{name}") == ["door", "brick", "post"]


@pytest.mark.parametrize("on_map", [True, False])
def test_a_door_opens_and_shuts_in_its_place(client, path, name, on_map):
    client.put(path, {"map": name} if on_map else {"walls": [DOOR, BRICK, POST]})
    before = client.get(path).json["walls"]
    client.ask(f"{path}/tick", {"upsert_walls": [{"id": "door", "open": True}]})
    assert closed_walls(client, path) == ["brick", "post"]
    client.ask(f"{path}/tick", {"upsert_walls": [{"id": "door", "unset": ["open"]}]})
    assert closed_walls(client, path) == ["door", "brick", "post"]
    assert client.get(path).json["walls"] == before


@pytest.mark.parametrize("change, wall", [
    ({"id": "door", "b": [6, 2]}, {**DOOR, "b": [6, 2]}),
    ({"id": "post", "type": "circle", "radius": 2}, {**POST, "radius": 2}),
    ({"id": "brick", "max": [0, 4]}, {**BRICK, "max": [0, 4]}),
    ({"id": "brick", "center": [0.5, 0]}, {**BRICK, "min": [0, -1], "max": [1, 1]}),
    ({**POST, "id": "door"}, {**POST, "id": "door"}),
])
def test_a_change_to_part_of_a_shape_keeps_the_rest(client, path, name, change, wall):
    client.put(path, {"map": name, "walls": [wall]})
    expected = client.get(path).json["walls"]
    client.put(path, {"map": name})
    client.ask(f"{path}/tick", {"upsert_walls": [change]})
    assert client.get(path).json["walls"] == expected != []


@pytest.mark.parametrize("document, status, where", [
    ({"map": "no-such-map"}, 404, "/map"),
    ({"map": "../x"}, 400, "/map"),
    ({"entities": [{"id": 1, "position": [0, 0]}, [1, 1]]}, 400, "/entities/1"),
    ({"walls": [DOOR, DOOR]}, 400, "/walls/1/id"),
    ({"entities": [{"position": [0, 0], "cull": {}}]}, 400, "/entities/0/cull/margin"),
    ({"entities": [{"position": [0, 0], "cull": True}]}, 400, "/entities/0/cull"),
    ({"entities": [{"position": [0, 0], "watch": {"lingr": 1}}]}, 400, "/entities/0/watch/lingr"),
    ({"history": -1}, 400, "/history"),
    ({"ttl": 0}, 400, "/ttl"),
])
def test_a_bad_put_keeps_the_old_world(client, path, document, status, where):
    client.put(path, {"tick": 5})
    reply = client.put(path, document)
    assert (reply.status, reply.error["path"]) == (status, where)
    assert client.get(path).json["tick"] == 5


def test_a_query_cannot_bring_its_own_walls(client, path):
    client.put(path, {})
    reply = client.post(f"{path}/overlap", {**EVERYWHERE, "walls": [DOOR]})
    assert (reply.status, reply.error["path"]) == (400, "/walls")


def test_an_idle_world_is_dropped_after_its_ttl(start_daemon):
    client = start_daemon().client()
    client.put("/worlds/idle", {"ttl": 0.05})
    client.put("/worlds/used", {"ttl": 3})
    deadline = time.monotonic() + 60
    first_use = time.monotonic()
    while b"sightline_worlds 1\n" not in client.get("/metrics").body or (
            time.monotonic() < first_use + 3.2):
        assert time.monotonic() < deadline
        client.ask("/worlds/used/tick", {})
        time.sleep(0.05)
    assert client.get("/worlds/idle").status == 404
    assert [world["name"] for world in client.get("/worlds").json["worlds"]] == ["used"]


def test_limits_on_worlds_and_their_size(start_daemon):
    client = start_daemon("--max-worlds", 1, "--max-entities", 2).client()
    assert client.put("/worlds/one", {"entities": [[0, 0]] * 3}).status == 413
    assert client.put("/worlds/one", {"entities": [[0, 0]] * 2}).status == 201
    assert client.put("/worlds/two", {}).status == 413
    third = {"upsert": [{"id": "third", "position": [0, 0]}]}
    assert client.post("/worlds/one/tick", third).status == 413
    assert client.ask("/worlds/one/tick", {"remove": [0], **third})["tick"] == 1
