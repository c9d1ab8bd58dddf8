"""Columns of lines and rays, as JSON and packed."""

import json
import math
import random
import struct

import pytest

PACKED = {"Content-Type": "application/vnd.sightline.packed"}
FORMATS = {"f64": "d", "f32": "f", "u32": "I", "u8": "B"}
WALLS = [[[4, 0], [4, 9]], {"type": "segment", "a": [0, 20], "b": [9, 20], "blocks": ["shots"]}]
LINES = [0, 1, 8, 1, 0, 1, 2, 1, 1, 10, 1, 30]


def pack(document, data=b""):
    text = json.dumps(document).encode()
    return struct.pack("<I", len(text)) + text + bytes(-(4 + len(text)) % 8) + data


def unpack(reply):
    assert (reply.status, reply.headers["Content-Type"]) == (200, PACKED["Content-Type"])
    (length,) = struct.unpack_from("<I", reply.body)
    end = 4 + length
    start = end + -end % 8
    assert reply.body[end:start] == bytes(start - end)
    return json.loads(reply.body[4:end]), reply.body[start:]


def encode(kind, numbers):
    return struct.pack(f"<{len(numbers)}{FORMATS[kind]}", *numbers)


def decode(kind, reference, data):
    offset, count = reference[kind]
    assert offset % 8 == 0
    return list(struct.unpack_from(f"<{count}{FORMATS[kind]}", data, offset))


def test_columns_as_json(client):
    assert client.ask("/visible", {"lines": LINES, "walls": WALLS}) == {"visible": [0, 1, 1]}
    assert client.ask("/cast", {"rays": LINES, "walls": WALLS}) == {"fractions": [0.5, -1, 0.5]}
    by_sight = {"rays": LINES, "walls": WALLS, "channel": "sight"}
    assert client.ask("/cast", by_sight) == {"fractions": [0.5, -1, -1]}
    assert client.ask("/visible", {"lines": []}) == {"visible": []}


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("offset", [0, 3, 16])
def test_packed_columns_of_each_type_at_any_offset(client, kind, offset):
    data = bytes(offset) + encode(kind, LINES)
    column = {kind: [offset, len(LINES)]}
    lines = pack({"lines": column, "walls": WALLS}, data)
    reply, out = unpack(client.post("/visible", lines, PACKED))
    assert decode("u8", reply["visible"], out) == [0, 1, 1]
    reply, out = unpack(client.post("/cast", pack({"rays": column, "walls": WALLS}, data), PACKED))
    assert decode("f64", reply["fractions"], out) == [0.5, -1, 0.5]


def test_a_packed_batch_shares_its_data(client):
    items = [{"lines": {"u8": [4 * i, 4]}, "walls": WALLS} for i in range(4)]
    results, out = unpack(client.post("/visible", pack(items, bytes(LINES)), PACKED))
    assert [decode("u8", result["visible"], out) for result in results[:3]] == [[0], [1], [1]]
    assert results[3]["error"]["path"] == "/3/lines/u8"


def test_any_query_may_be_packed(client):
    body = {"velocity": [3, -4], "normal": 90}
    headers = {"Content-Type": "Application/Vnd.Sightline.Packed; v=1"}
    assert unpack(client.post("/reflect", pack(body), headers)) == ({"velocity": [3, 4]}, b"")


def lines_at(reference, numbers=(0, 0, 1, 1)):
    return pack({"lines": reference}, encode("f64", numbers))


BAD_BODIES = [
    (b"", "", "4-byte length"),
    (b'{"lines": []}', "", "little-endian"),
    (struct.pack("<I", 2**32 - 1) + b"{}", "", "little-endian"),
    (struct.pack("<I", 2) + b"{}\0\1" + bytes(8), "", "padded with zeros"),
    (lines_at({"f64": [0, 8]}), "/lines/f64", "do not fit"),
    (lines_at({"f64": [1, 4]}), "/lines/f64", "do not fit"),
    (lines_at({"f64": [2**53, 4]}), "/lines/f64", "do not fit"),
    (lines_at({"f64": [0, 2**53]}), "/lines/f64", "do not fit"),
    (lines_at({"f64": [0, 2**61]}), "/lines/f64/1", "whole number"),
    (lines_at({"f64": [-8, 4]}), "/lines/f64/0", "whole number"),
    (lines_at({"f64": [0]}), "/lines/f64", "byte offset"),
    (lines_at({"f64": [0, 3]}), "/lines", "four numbers"),
    (lines_at({"f16": [0, 4]}), "/lines/f16", "unknown field"),
    (lines_at({}), "/lines", "exactly one"),
    (lines_at({"f64": [0, 4], "u8": [0, 4]}), "/lines", "exactly one"),
    (lines_at({"f64": [0, 4]}, (0, 0, math.nan, 1)), "/lines", "index 2"),
    (lines_at({"f64": [0, 4]}, (0, -math.inf, 1, 1)), "/lines", "index 1"),
    (lines_at({"f64": [0, 4]}, (0, 0, 1, 2e15)), "/lines", "index 3"),
    (lines_at([0, 0, "1", 1]), "/lines/2", "a number"),
]


@pytest.mark.parametrize("body, path, words", BAD_BODIES, ids=range(len(BAD_BODIES)))
def test_a_bad_packed_body_gets_a_plain_error(client, body, path, words):
    reply = client.post("/visible", body, PACKED)
    assert reply.headers["Content-Type"] == "application/json"
    assert (reply.error["code"], reply.error["path"]) == ("invalid", path)
    assert words in reply.error["message"]


def test_a_reference_needs_a_packed_body(client):
    error = client.post("/visible", {"lines": {"f64": [0, 4]}}).error
    assert PACKED["Content-Type"] in error["message"]


@pytest.mark.concurrent
def test_long_columns_agree_with_single_queries_on_any_number_of_threads(start_daemon):
    pick = random.Random(5)
    corners = [(pick.randrange(200), pick.randrange(200)) for _ in range(100)]
    walls = [[[x, y], [x + pick.randint(-9, 9), y + pick.randint(-9, 9)]] for x, y in corners]
    lines = [[pick.randrange(200) for _ in range(4)] for _ in range(20_001)]
    data = encode("f64", [number for line in lines for number in line])
    column = {"f64": [0, 4 * len(lines)]}
    replies = []
    for threads in 1, 4:
        client = start_daemon("--threads", threads).client()
        client.put("/maps/m", {"walls": walls})
        seen = unpack(client.post("/maps/m/visible", pack({"lines": column}, data), PACKED))
        hit = unpack(client.post("/maps/m/cast", pack({"rays": column}, data), PACKED))
        replies.append((seen, hit))
    assert replies[0] == replies[1]

    sample = lines[::10]
    looks = [{"observer": line[:2], "target": line[2:]} for line in sample]
    visible = [int(result["visible"]) for result in client.ask("/maps/m/visible", looks)]
    assert decode("u8", seen[0]["visible"], seen[1])[::10] == visible
    casts = client.ask("/maps/m/cast", [{"from": line[:2], "to": line[2:]} for line in sample])
    fractions = [result["hit"]["fraction"] if result["hit"] else -1 for result in casts]
    assert decode("f64", hit[0]["fractions"], hit[1])[::10] == pytest.approx(fractions, abs=1e-9)
