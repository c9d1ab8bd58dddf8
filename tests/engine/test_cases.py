"""The worked cases in tests/cases, in every way that they can be sent."""

import json

import pytest
from harness import ROOT, assert_contains

CASES = [
    json.loads(line)
    for file in sorted((ROOT / "tests" / "cases").glob("*.jsonl"))
    for line in file.read_text().splitlines()
]
each_case = pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])


def test_there_are_cases():
    assert len(CASES) >= 60


@each_case
def test_alone(client, case):
    reply = client.post(case["path"], case["request"])
    assert reply.status == (400 if "error" in case["expect"] else 200)
    assert_contains(reply.json, case["expect"])


@each_case
def test_in_a_batch(client, case):
    alone = client.post(case["path"], case["request"]).json
    results = client.ask(case["path"], [case["request"]] * 3)
    if "error" in alone:
        error = alone["error"]
        assert results == [{"error": {**error, "path": f"/{i}{error['path']}"}} for i in range(3)]
    else:
        assert results == [alone] * 3


@each_case
def test_with_its_walls_in_a_map(client, case):
    request = dict(case["request"])
    assert client.put("/maps/case", {"walls": request.pop("walls", [])}).status in (200, 201)
    on_map = client.post("/maps/case" + case["path"], request)
    assert on_map.body == client.post(case["path"], case["request"]).body


def test_the_portable_kernels_give_the_same_bytes(client, start_daemon):
    portable = start_daemon("--no-simd").client()
    for case in CASES:
        expected = client.post(case["path"], case["request"]).body
        assert portable.post(case["path"], case["request"]).body == expected, case["name"]
