"""A tick's writes, its clock, its retries and its queries."""

import json
import struct

import pytest

PACKED = {"Content-Type": "application/vnd.sightline.packed"}
DOOR = {"id": "door", "type": "segment", "a": [5, -9], "b": [5, 9]}
EMPTY = {"sight": [], "relevant": [], "sensors": [], "slid": [], "results": []}
WORLD, TICK = "/worlds/ticks", "/worlds/ticks/tick"


def at(name, x, y=0, **fields):
    return {"id": name, "position": [x, y], **fields}


def test_only_the_first_tick_is_a_reset(client):
    client.put(WORLD, {"entities": [at("a", 0, watch=True), at("b", 1)]})
    assert client.ask(TICK, {}) == {**EMPTY, "tick": 1, "reset": True,
                                    "sight": [{"entity": "a", "entered": ["b"], "left": []}]}
    assert client.ask(TICK, b"") == {**EMPTY, "tick": 2}


def test_a_retry_gets_the_same_reply_and_steps_once(client):
    client.put(WORLD, {"entities": [at("a", 0)], "tick": 4})
    step = {"tick": 5, "slide": [{"id": "a", "by": [1, 0]}]}
    first = client.post(TICK, step)
    assert first.json["slid"] == [{"id": "a", "position": [1, 0], "contacts": []}]
    for wrong in {**step, "full": True}, {"tick": 4}, {"tick": 7}:
        refusal = client.post(TICK, wrong)
        assert (refusal.status, refusal.error["tick"], refusal.error["path"]) == (409, 5, "/tick")
    assert client.post(TICK, {"tick": 6, "remove": 1}).status == 400
    assert client.post(TICK, step).body == first.body
    document = client.get(WORLD).json
    assert (document["tick"], document["entities"]) == (5, [at("a", 1)])
    client.put(WORLD, document)
    assert client.post(TICK, step).status == 409


def test_a_tick_without_a_number_ends_the_chance_to_retry(client):
    client.put(WORLD, {})
    client.ask(TICK, {"tick": 1})
    assert client.ask(TICK, {})["tick"] == 2
    assert client.post(TICK, {"tick": 1}).status == 409


def test_a_conflict_speaks_of_retrying_only_when_a_retry_could_work(client):
    client.put(WORLD, {"tick": 3})
    assert "retry" not in client.post(TICK, {"tick": 3}).error["message"]
    client.ask(TICK, {"tick": 4})
    assert "retry" in client.post(TICK, {"tick": 4, "full": True}).error["message"]


def test_an_unknown_field_gets_each_known_one_listed_once(client):
    client.put(WORLD, {})
    refusal = client.post(TICK, {"upsert": [at("a", 0, hitpoints=3)]})
    assert refusal.error["message"].count("sensor") == 1


@pytest.mark.parametrize("own, sent", [("a", "b"), (1, "1"), (None, 1)])
def test_another_epoch_is_a_conflict(client, own, sent):
    client.put(WORLD, {"epoch": own, "tick": 3})
    for path, body in (TICK, {}), (f"{WORLD}/nearest", {"point": [0, 0]}):
        refusal = client.post(path, {**body, "epoch": sent})
        assert (refusal.status, refusal.error["tick"], refusal.error["path"]) == (409, 3, "/epoch")
        client.ask(f"{WORLD}/nearest", {"point": [0, 0], "epoch": own})


def test_a_query_can_insist_on_the_tick(client):
    client.put(WORLD, {"tick": 3})
    results = client.ask(f"{WORLD}/nearest", [{"point": [0, 0], "tick": tick} for tick in (3, 4)])
    assert results[0] == {"nearest": []}
    assert (results[1]["error"]["code"], results[1]["error"]["tick"]) == ("conflict", 3)
    assert client.post("/nearest", {"point": [0, 0], "tick": 3}).error["path"] == "/tick"


@pytest.mark.parametrize("fault, status, where", [
    ({"time": 0.5}, 400, "/time"),
    ({"time": None}, 400, "/time"),
    ({"upsert": [at("n", 0), {"id": "m", "radius": 1}]}, 400, "/upsert/1/id"),
    ({"upsert": [{"id": "b", "radius": 1}]}, 400, "/upsert/0/id"),
    ({"upsert": [at("n", 0), at("n", 1)]}, 400, "/upsert/1/id"),
    ({"upsert": [{"position": [0, 0]}]}, 400, "/upsert/0/id"),
    ({"upsert": [at(1.5, 0)]}, 400, "/upsert/0/id"),
    ({"upsert": [{"id": "a", "unset": ["position"]}]}, 400, "/upsert/0/unset/0"),
    ({"upsert_walls": [{"id": "gate", "open": True}]}, 400, "/upsert_walls/0/id"),
    ({"upsert_walls": [{"id": "door", "radius": 1}]}, 400, "/upsert_walls/0/radius"),
    ({"place": {"ids": ["a", "b"], "positions": [1, 1, 2, 2]}}, 404, "/place/ids/1"),
    ({"place": {"ids": ["a"], "positions": [1, 1, 2]}}, 400, "/place/positions"),
    ({"place": {"ids": ["a"], "positions": [1, 1], "facings": []}}, 400, "/place/facings"),
    ({"place": {"ids": ["a"]}}, 400, "/place/positions"),
    ({"slide": [{"id": "a", "by": [1, 0]}, {"id": "b", "by": [1, 0]}]}, 404, "/slide/1/id"),
    ({"slide": [{"id": "a", "by": [0, 1e15]}] * 2}, 422, "/slide/1/id"),
    ({"queries": {}}, 400, "/queries"),
])
def test_one_bad_write_applies_nothing(client, fault, status, where):
    client.put(WORLD, {"walls": [DOOR], "time": 1, "history": 1,
                       "entities": [at("a", 0, watch=True), at("b", 1)]})
    before = client.get(WORLD).body
    refusal = client.post(TICK, {"time": 2, "remove": ["b"], "upsert": [at("c", 2)],
                                 "upsert_walls": [{"id": "door", "open": True}], **fault})
    assert (refusal.status, refusal.error["path"]) == (status, where)
    assert client.get(WORLD).body == before
    assert client.ask(TICK, {"time": 1})["sight"] == [{"entity": "a", "entered": ["b"], "left": []}]


def test_a_wall_may_be_marked_as_a_jump_like_an_entity(client):
    client.put(WORLD, {"walls": [DOOR]})
    client.ask(TICK, {"upsert_walls": [{"id": "door", "b": [7, 7], "teleport": True}]})
    assert client.get(WORLD).json["walls"][0]["b"] == [7, 7]


def test_place_needs_no_positions(client):
    client.put(WORLD, {"entities": [at("a", 3)]})
    client.ask(TICK, {"place": {"ids": ["a"], "facings": [90]}})
    assert client.get(WORLD).json["entities"] == [at("a", 3, facing=90)]


def test_upsert_keeps_what_it_leaves_out(client):
    line = {"type": "segment", "a": [0, 0], "b": [1, 0]}
    client.put(WORLD, {"entities": [at("a", 0, radius=1, team=1, range=5, watch=True), at("b", 3)]})
    client.ask(TICK, {"upsert": [{"id": "a", "shape": line, "unset": ["range", "watch"]}]})
    assert client.get(WORLD).json["entities"] == [at("a", 0, shape=line, team=1), at("b", 3)]
    client.ask(TICK, {"upsert": [{"id": "a", "radius": 2, "team": None}],
                      "place": {"ids": ["b"], "positions": [4, 5], "facings": [90],
                                "velocities": [1, 2]}})
    assert client.get(WORLD).json["entities"] == [
        at("a", 0, radius=2, team=1), at("b", 4, 5, facing=90, velocity=[1, 2])]
    client.ask(TICK, {"remove": ["a", "unknown"], "upsert": [at("a", 7)]})
    assert client.get(WORLD).json["entities"][1] == at("a", 7)


def test_slides_meet_entities_where_earlier_slides_left_them(client):
    crowd = [at(index, 100 + index, 50) for index in range(60)]
    client.put(WORLD, {"walls": [DOOR], "entities": [
        at("a", -40, radius=1, layers=["body"]), at("b", -80, radius=1, layers=["body"]), *crowd]})
    slid = client.ask(TICK, {"slide": [
        {"id": name, "by": [99, 0], "layers": ["body"]} for name in "ab"]})["slid"]
    assert [row["position"][0] for row in slid] == pytest.approx([4, 2])
    assert [row["contacts"] for row in slid] == [
        [{"wall": "door", "normal": [-1, 0]}], [{"entity": "a", "normal": [-1, 0]}]]


def test_a_slide_meets_one_that_was_pushed_far_out_of_a_wall(client):
    block = {"type": "box", "min": [-9, -99], "max": [99, 99]}
    crowd = [at(index, 200 + index, 50) for index in range(60)]
    client.put(WORLD, {"walls": [block], "entities": [
        at("a", -5, radius=1, layers=["body"]), at("b", -11.5, 20, radius=1), *crowd]})
    slid = client.ask(TICK, {"slide": [{"id": "a", "by": [0, 0], "layers": ["body"]},
                                       {"id": "b", "by": [0, -40], "layers": ["body"]}]})["slid"]
    assert slid[0]["position"] == pytest.approx([-10, 0])
    assert slid[1]["contacts"][0]["entity"] == "a"


def test_queries_see_the_writes_and_fail_alone(client):
    client.put(WORLD, {"walls": [DOOR], "entities": [at("a", 0)]})
    reply = client.ask(TICK, {
        "upsert": [at("b", 9)], "upsert_walls": [{"id": "door", "open": True}],
        "queries": [{"visible": {"observer": "a", "target": "ghost"}}, {"cats": {}}, {}, 3,
                    {"visible": {"observer": "a"}}]})
    assert [result["error"]["path"] for result in reply["results"][:4]] == [
        "/queries/0/visible/target", "/queries/1/cats", "/queries/2", "/queries/3"]
    assert "cast" in reply["results"][1]["error"]["message"]
    assert reply["results"][4] == {"seen": ["b"]}


def test_a_runaway_query_fails_alone_and_a_runaway_tick_applies_nothing(start_daemon):
    client = start_daemon("--max-work", 2_000_000).client()
    client.put(WORLD, {"entities": [at(index, 0, radius=1) for index in range(2000)]})
    results = client.ask(TICK, {"queries": [{"overlap": {"pairs": True}},
                                            {"nearest": {"point": [0, 0]}}]})["results"]
    assert results[0]["error"]["code"] == "too_expensive" and results[1]["nearest"][0]["id"] == 0
    refusal = client.post(TICK, {"upsert": [{"id": index, "watch": True} for index in range(2000)]})
    assert refusal.status == 422
    assert client.ask(TICK, {}) == {**EMPTY, "tick": 2}


def pack(document, data):
    text = json.dumps(document).encode()
    head = struct.pack("<I", len(text)) + text
    return head + bytes(-len(head) % 8) + data


def unpack(body):
    (length,) = struct.unpack_from("<I", body)
    data = body[(4 + length + 7) // 8 * 8:]

    def resolve(value):
        if "f64" not in value:
            return value
        offset, count = value["f64"]
        return list(struct.unpack_from(f"<{count}d", data, offset))

    return json.loads(body[4:4 + length], object_hook=resolve)


def test_a_packed_tick_puts_numeric_pairs_in_columns(client):
    client.put(WORLD, {"entities": [at(1, 0, range=5, watch=True, team="red"), at(2, 9),
                                    at("x", 1, range=1, watch=True), at(4, 2)]})
    body = pack({"tick": 1, "place": {"ids": {"u32": [8, 1]}, "positions": {"f32": [0, 2]}},
                 "queries": [{"cast": {"rays": [0, 0, 1, 1]}}]}, struct.pack("<2fI", 3, 0, 2))
    reply = client.post(TICK, body, PACKED)
    nothing = {"entered": [], "left": [], "rows": []}
    assert unpack(reply.body) == {
        "tick": 1, "reset": True, "relevant": nothing, "sensors": nothing, "slid": [],
        "results": [{"fractions": [-1]}],
        "sight": {"entered": [1, 2, 1, 4], "left": [], "rows": [
            {"entity": 1, "entered": ["x"], "left": []},
            {"entity": "x", "entered": [1, 4], "left": []},
            {"team": "red", "entered": [2, "x", 4], "left": []}]}}
    assert client.post(TICK, body, PACKED).body == reply.body
    reply = client.post(TICK, pack({"remove": [2], "full": True}, b""), PACKED)
    sight = unpack(reply.body)["sight"]
    assert sight["left"] == [1, 2]
    assert sight["rows"][0] == {"entity": 1, "entered": [], "left": [], "seen": ["x", 4]}


def test_large_ticks_give_the_same_bytes_on_any_number_of_threads(start_daemon):
    entities = [at(index, index * 37 % 101, index * 53 % 103, range=6, team=index % 3, radius=0.1,
                   watch=True, sensor=index % 7 == 0) for index in range(4000)]
    step = {"place": {"ids": list(range(4000)),
                      "positions": [index * 29 % 107 for index in range(8000)]}}
    replies = []
    for threads in 1, 4:
        client = start_daemon("--threads", threads).client()
        client.put(WORLD, {"walls": [DOOR], "entities": entities})
        replies.append([client.post(TICK, body).body for body in ({}, step)])
    assert replies[0] == replies[1] and len(json.loads(replies[0][1])["sight"]) > 3000
