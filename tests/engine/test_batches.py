"""Batches: each item is answered as if alone, on any number of threads."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

LOOK = {"observer": [0, 0], "target": [3, 4]}


def irregular_item(pick):
    def vector():
        x, y = pick.uniform(-50, 50), pick.randint(-50, 50)
        return pick.choice([[x, y], {"x": x, "y": y}, {"Y": y, "X": x}])

    observer = {"position": vector(), "id": pick.choice(["a,]", 'b\\"}', "é", 7, None])}
    for name in pick.sample(["fov", "range", "near", "facing", "Angle"], pick.randint(0, 4)):
        observer[name] = pick.choice([10, 60.5, 300, 400, None])
    walls = [[vector() for _ in range(pick.randint(2, 4))] for _ in range(pick.randint(0, 2))]
    item = pick.choice([{"observer": observer, "target": vector(), "walls": walls}] * 9 + ["", 1])
    return json.dumps(item, indent=pick.choice([None, None, 1]), ensure_ascii=pick.random() < 0.5)


def irregular_items(count):
    pick = random.Random(count)
    return [irregular_item(pick) for _ in range(count)]


def test_an_empty_batch_has_an_empty_reply(client):
    assert client.post("/visible", " [ ] ").body == b"[]"


def test_a_bad_item_fails_alone(client):
    results = client.ask("/visible", [LOOK, {"observer": "nobody"}, None, LOOK])
    assert results[0] == results[3] == client.ask("/visible", LOOK)
    assert [(bad["error"]["code"], bad["error"]["path"]) for bad in results[1:3]] == [
        ("not_found", "/1/observer"),
        ("invalid", "/2"),
    ]


def test_nothing_carries_over_from_one_item_to_the_next(client):
    walled = {**LOOK, "walls": [[[0, 2], [9, 2]]], "exposure": True}
    assert client.ask("/visible", [walled, LOOK])[1] == client.ask("/visible", LOOK)


def test_irregular_items_get_the_bytes_that_they_get_alone(client):
    items = irregular_items(400)
    alone = [client.post("/visible", item).body for item in items]
    expected = [body.replace(b'"path":"', b'"path":"/%d' % i) for i, body in enumerate(alone)]
    assert client.post("/visible", f"[{','.join(items)}]").body == b"[%b]" % b",".join(expected)


@pytest.mark.concurrent
def test_large_batches_get_the_same_bytes_on_any_number_of_threads(start_daemon):
    items = irregular_items(4000)
    whole = f"[{' , '.join(items)}]"
    bodies = [
        whole,
        whole[:-1],
        whole + "]",
        whole.replace(items[900], '{"a": "}', 1).replace(items[3000], "{,}"),
        f"[{','.join(items[:3000])},,{','.join(items[3000:])}]",
    ]
    one = start_daemon("--threads", 1).client()
    expected = [one.post("/visible", body) for body in bodies]
    assert [reply.status for reply in expected] == [200, 400, 400, 400, 400]
    assert len(expected[0].json) == len(items)

    many = start_daemon("--threads", 4)
    with ThreadPoolExecutor(2) as pool:
        replies = pool.map(lambda body: many.client().post("/visible", body).body, bodies * 2)
    assert list(replies) == [reply.body for reply in expected] * 2
